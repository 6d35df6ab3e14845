"""The settings of Plan. Names, options and their meanings are public: links hold them."""

from dataclasses import dataclass, replace
from typing import Self

from pbcore.planning.unknowns import UNKNOWNS
from pbcore.theory.loss_range import LossRange
from pbcore.ui.settings.common import (
    ALSO,
    DELTA,
    INPUTS_IN_UNITS,
    LABELS,
    MAIN_BOUNDS,
    TUNE,
    AxisInput,
    N,
)
from pbcore.ui.settings.formula import FORMULA, OWN_INPUTS
from pbcore.ui.settings.inputs import GRADED, LOSS_RANGE, OTHER_RANGE
from pbcore.ui.settings.kinds import Choice, Number, Values
from pbcore.ui.settings.page import PageSettings

_UNKNOWNS = {name: LABELS[name] for name in UNKNOWNS}
_EXAMPLE = {"risk": 0.02, "kl": 100.0, "n": 10_000, "lam": 10_000.0}
_SIGMA = Number(name="", label="", default=None, limits=(1e-12, 1e12), slider=(0.001, 10))
#: On the view of an experiment, what the inputs that all views share are called.
_IN_AN_EXPERIMENT = {"risk": "Guess of the error", "kl": "Guess of KL", "delta": "Total δ"}


@dataclass(frozen=True, kw_only=True)
class _Input(Number):
    def on_screen(self, values: Values) -> Self:
        if values.get("view") != "experiment":
            return self.within(values)
        label = _IN_AN_EXPERIMENT[self.name]
        return replace(self.within(values), label=label, hint="", explained=False)


def _with_example(each: Number) -> Number:
    each = replace(each, default=_EXAMPLE.get(each.name, each.default))
    return each.as_kind(_Input) if each.name in _IN_AN_EXPERIMENT else each


PLAN = PageSettings(
    "plan",
    LOSS_RANGE,
    GRADED,
    Choice(name="unknown", label="Solve for", default="n", options=_UNKNOWNS),
    Number(
        name="target",
        label="Target",
        hint="the bound that you want to reach",
        default=0.05,
        limits=(1e-12, 0.999999),
        slider=(0.001, 0.95),
        remedy=OTHER_RANGE,
        in_units=LossRange.from_unit,
    ),
    *map(_with_example, INPUTS_IN_UNITS),
    FORMULA,
    *OWN_INPUTS,
    TUNE,
    MAIN_BOUNDS,
    ALSO,
    AxisInput(name="x", label="Across the map", default="n", options=LABELS),
    AxisInput(name="y", label="Up the map", default="kl", options=LABELS),
    Choice(
        name="model",
        label="What I know of the model",
        default="gaussian",
        options={"gaussian": "Its weights' spread", "compressed": "Its file size"},
        buttons=True,
    ),
    replace(N, name="dim", label="Number of weights", help="", default=10_000, slider=(1, 1e8)),
    Number(
        name="distance",
        label="Distance moved",
        hint="from the prior's centre to the posterior's",
        help="The Euclidean distance from the prior's mean to the posterior's.",
        default=1.0,
        limits=(0, 1e12),
        slider=(0.01, 1000),
    ),
    replace(_SIGMA, name="sigma_q", label="Posterior's spread σ", default=0.09),
    replace(_SIGMA, name="sigma_p", label="Prior's spread σ", default=0.1),
    Number(name="size", label="Compressed size", default=1.0, limits=(0, 1e12), slider=(0.01, 1e6)),
    Choice(name="unit", label="Unit", default="kB", options={"bits": "bits", "kB": "kB"}),
    Number(
        name="slack",
        label="Sampling allowance",
        hint="the most that may be added to the error",
        explained=True,
        default=0.002,
        limits=(1e-6, 0.5),
        slider=(1e-5, 0.1),
        in_units=lambda loss, slack: loss.width * slack,
    ),
    replace(
        DELTA,
        name="delta_mc",
        label="Its failure chance δ′",
        hint="spent on top of the bound's δ",
        default=0.01,
    ),
    replace(N, name="rows", label="Rows in all", help="", default=60_000, limits=(1, 1e10)),
    Number(
        name="prior_fraction",
        label="The prior's share",
        help="These rows train the prior, and the others certify.",
        default=0.5,
        limits=(0, 0.999),
        slider=(0, 0.95),
        step=0.01,
    ),
    replace(N, name="priors", label="Priors to try", help="", default=10, slider=(1, 1e4)),
    Number(
        name="draws",
        label="Models to draw",
        help="Independent evaluations that estimate the training error. 0 if it is exact.",
        default=1000,
        limits=(0, 1e15),
        slider=(10, 1e8),
        whole=True,
    ),
)
