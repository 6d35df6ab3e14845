"""What a link to Train gives: its settings, tries, receipt and traces."""

from urllib.parse import parse_qsl

import numpy as np

from pbcore.ui.notebook import figures
from pbcore.ui.server.uploads import Upload
from pbcore.ui.views.train import (
    preparing,
)
from pbcore.ui.views.train.receipt import receipt
from pbcore.ui.views.train.runs import train_now
from pbcore.ui.views.train.views import PAGE


def at(link):
    return PAGE.read_strictly(dict(parse_qsl(link)))


def measurements(seed=0, rows=300):
    """Three columns of numbers, of which the first two decide the label."""
    points = np.random.default_rng(seed).normal(size=(rows, 3)).round(3).tolist()
    return "a,b,c,kind\n" + "".join(f"{a},{b},{c},{'xy'[a > b]}\n" for a, b, c in points)


def uploaded(text=None):
    return Upload("mine.csv", (text or measurements()).encode())


def on_upload(upload, link=""):
    """The page's values for a link about this upload."""
    values = at(f"data=upload&{link}")
    values["table"] = upload.source(values)
    return values | {"upload": preparing.prepare(upload, values)}


def tries_of(values):
    return PAGE.view(values).training.describe(values)["tries"]


def receipt_at(link):
    recorded = train_now(values := at(link))
    return receipt(recorded.runs[-1], recorded.data, values)


def traces(link):
    return {
        (name, trace.uid): trace for name, figure in figures(link).items() for trace in figure.data
    }


def after(values, button):
    return PAGE.read_strictly(PAGE.to_query(values) | button["sets"])
