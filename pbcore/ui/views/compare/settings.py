"""The settings of Compare. Names, options and their meanings are public: links hold them."""

from dataclasses import replace

from pbcore.ui.settings.common import (
    ALSO,
    BOUND,
    HINTED_INPUTS,
    INPUTS,
    KL,
    NUMBERS,
    SYMBOLS,
    TUNE,
    N,
)
from pbcore.ui.settings.kinds import Choice, Flag, Number, Numbers
from pbcore.ui.settings.page import Page

_VIEWS = {
    "panels": "Side by side",
    "chart": "One chart",
    "plane": "Risk and KL",
    "sanity": "Sanity check",
    "sweeps": "Four sweeps",
    "families": "Families",
}


def _family(name: str, label: str, each: Number, default: tuple[float, ...]) -> Numbers:
    return Numbers(
        name=name,
        label=label,
        default=default,
        each=(each,) * 6,
        counts=lambda count: 1 <= count <= 6,
        expected="one to six numbers with spaces between them",
    )


COMPARE = Page(
    "compare",
    "pbcore",
    *HINTED_INPUTS,
    Choice(name="view", label="View", default="panels", options=_VIEWS),
    Choice(name="x", label="Plot against", default="n", options=SYMBOLS),
    TUNE,
    ALSO,
    Flag(name="zoom", label="Axes", sides=("Zoomed", "Full range"), default=True),
    Flag(
        name="gap",
        label="Gap on a log axis",
        help="Plot each bound less the empirical risk.",
        default=False,
    ),
    NUMBERS,
    replace(BOUND, name="family"),
    _family("kls", "A curve for each KL", KL, (0.1, 1, 5, 10)),
    _family("ns", "A curve for each n", N, (100, 500, 1000, 5000)),
    Numbers(
        name="pin",
        label="Pinned curves",
        default=(),
        each=tuple(INPUTS.values()),
        counts=lambda count: count == 0 or 5 <= count <= len(INPUTS),
        expected="five numbers: risk, KL, n, δ and λ",
    ),
    Flag(name="pin_tune", label="The pinned λ was tuned", default=lambda values: values["tune"]),
)
