"""The figures of any link, as Plotly objects, with no server."""

import base64
import json
from urllib.parse import parse_qsl, urlsplit

import numpy as np
from plotly import graph_objects as go

from pbcore.figures.parts import Figure
from pbcore.ui.scenes.pages import SCENES
from pbcore.ui.settings.kinds import Values
from pbcore.ui.settings.train import TRAIN

__all__ = ["figures"]


def _trained(values: Values) -> dict[str, Figure]:
    """The Train page's figures after the last epoch."""
    from pbcore.ui.runs.film import Film  # Deferred: it loads torch.

    if values["data"] == "upload":
        raise ValueError("link names an upload, which a link does not hold. Use pbcore.train.")
    film = Film(values)
    while not film.finished:
        film.advance()
    if film.failure:
        raise ValueError(film.failure)
    setup, frames = json.loads(film.setup), [json.loads(frame) for frame in film.frames]
    curve = setup["bound"] if values["curve"] == "own" else values["curve"]
    unwanted = {*setup["bounds"], "previous", *["sampled"] * (not values["samples"])} - {curve}
    drawn: dict[str, Figure] = setup["figures"]
    drawn["boundary"]["layout"]["images"][0]["source"] = frames[-1]["shading"]
    for figure in drawn.values():
        figure["data"] = [trace for trace in figure["data"] if trace["uid"] not in unwanted]
        for trace in figure["data"]:
            uid = trace["uid"]
            if uid in frames[-1]["series"]:
                trace |= {
                    "x": list(range(len(frames))),
                    "y": [f["series"].get(uid) for f in frames],
                }
            elif uid in ("mean", "sampled"):
                segments = np.frombuffer(base64.b64decode(frames[-1][uid]), "<u2") / 65535
                trace |= film.plane.path(segments.reshape(-1, 2, 2))
            elif uid == "certificate":
                trace |= {"x": [setup["epochs"]], "y": [film.receipt(setup["epochs"])["value"]]}
    return drawn


def figures(link: str) -> dict[str, go.Figure]:
    """The figures that the app shows at `link`, by name.

    >>> list(figures("/?risk=0.1&kl=5&n=1000"))
    ['mcallester', 'catoni', 'maurer']
    """
    address = urlsplit(link)
    name = address.path.rpartition("/")[2] or "compare"
    query = dict(parse_qsl(address.query, keep_blank_values=True))
    if name == "train":
        drawn = _trained(TRAIN.read_strictly(query))
    elif name in SCENES:
        page, scene = SCENES[name]
        drawn = scene(page.read_strictly(query)).figures
    else:
        raise ValueError(
            f"link must name a page of the app, got {name!r}. Use its Copy link button."
        )
    return {
        name: go.Figure(figure, layout_template="plotly_white") for name, figure in drawn.items()
    }
