"""A run's curves over its epochs, and its path in the plane of KL and risk."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from pbcore.figures import parts, risk_against_kl
from pbcore.figures.parts import FIRST, GREY, INK, SECOND, Axis, Figure, Trace
from pbcore.theory.catalogue import Bound
from pbcore.validation import Array


class RisingAxis(NamedTuple):
    """A y axis from 0 to the first of these round tops that holds the curves so far."""

    title: str
    tops: Sequence[float]


RISK_AXIS = RisingAxis("Risk", (0.1, 0.2, 0.4, 0.6, 0.8, 1.08))
KL_AXIS = RisingAxis(
    "KL, in nats", [m * 10.0**power for power in range(1, 13) for m in (1, 2.5, 5)]
)
#: For runs that are drawn together. No bound has any of these styles.
RUN_STYLES: Sequence[dict[str, Any]] = (
    {"colour": FIRST, "dash": "solid"},
    {"colour": SECOND, "dash": "longdash"},
    {"colour": INK, "dash": "dot"},
    {"colour": GREY, "dash": "dashdot"},
)


@dataclass(frozen=True)
class History:
    """A run's epochs so far. `series` has the fields of `Progress`, and a curve for each bound."""

    series: Mapping[str, Array]
    epochs: int
    phases: Sequence[tuple[str, int]]

    def curve(self, of: str, *, uid: str = "", **style: Any) -> Trace:
        values = self.series[of]
        return parts.line(uid or of, np.arange(len(values), dtype=float), values, **style)

    def path(self, uid: str, **style: Any) -> Trace:
        """Empirical risk against all the nats that the bound charges for."""
        nats = np.maximum(self.series["kl"] + self.series["penalty"], 0.1)
        risk = np.where(np.isnan(nats), np.nan, self.series["train_gibbs"])
        return parts.line(uid, nats, risk, **style)


def over_epochs(
    title: str, y: RisingAxis, epochs: int, lines: Sequence[Trace], *more: Trace
) -> Figure:
    """Curves that grow with the epochs, on a y axis that rises to round tops as they do."""
    tops = np.array(y.tops)
    highest = np.zeros(max((len(line["y"]) for line in lines), default=1))
    for line in lines:
        own = highest[: len(line["y"])]
        np.fmax(own, line["y"], out=own)
    reached = tops[np.searchsorted(tops[:-1], np.maximum.accumulate(highest))]
    x, up = Axis("Epoch", 0, 1.03 * epochs), Axis(y.title, 0, reached[-1])
    growing = [parts.with_meta(line, grows=True) for line in lines]
    return parts.figure(title, x, up, [*growing, *more], labelled=True, tops=reached)


def _phase_ends(history: History) -> list[Trace]:
    style: dict[str, Any] = {"width": 1, "dash": "dash"}
    return [
        parts.line(f"phase{at}", [at] * 2, [0, 1.1], name=f"{before} ends", **style)
        for (before, _), (_, at) in pairwise(history.phases)
    ]


def bounds(history: History, shown: Sequence[Bound], own: Bound) -> Figure:
    """The bounds beside the train and test error. `own` is the certificate's, and is stressed."""
    lines = [
        history.curve(
            b.id,
            name=b.name,
            colour=b.colour,
            dash=b.dash,
            width=4 if b is own else 2,
            opacity=1 if b is own else 0.75,
        )
        for b in sorted(shown, key=lambda bound: bound is own)
    ]
    lines += [
        history.curve("train_gibbs", name="Train error", colour=FIRST, dash="dot"),
        history.curve("test_gibbs", name="Test error", colour=SECOND),
    ]
    mark = parts.points("certificate", [], [], name="Certificate", symbol="diamond", size=13)
    more = [parts.vacuous_line(Axis("", 0, 2 * history.epochs)), *_phase_ends(history)]
    title = "Bound over epochs: provisional until certified"
    return over_epochs(
        title, RISK_AXIS, history.epochs, lines, *more, parts.with_meta(mark, label="Certificate")
    )


def loss(history: History) -> Figure:
    lines = [
        history.curve("data_term", name="Data", colour=FIRST, dash="dot"),
        history.curve("complexity_term", name="Complexity", colour=GREY, dash="dash"),
        history.curve("objective", name="Sum", colour=INK),
    ]
    return over_epochs(
        "Loss components", RisingAxis("Loss", (0.2, 0.5, 0.8, 1.1, 2, 3, 5)), history.epochs, lines
    )


def kl(history: History) -> Figure:
    lines = [history.curve("kl", name="KL", colour=INK, width=2.5, legend=False)]
    return over_epochs("KL from the prior", KL_AXIS, history.epochs, lines)


def accuracy(history: History) -> Figure:
    lines = [
        history.curve("train_accuracy", name="Train", colour=FIRST, dash="dot"),
        history.curve("test_accuracy", name="Test", colour=SECOND),
    ]
    title = "Accuracy of the mean net, which no certificate here covers"
    y = RisingAxis("Accuracy", (1.03,))
    return over_epochs(title, y, history.epochs, lines)


def plane(bound: Bound, n: float, paths: Sequence[Trace], *others: Trace) -> Figure:
    """Paths in the plane of KL and risk, over `others`."""
    nats, risk = (max(np.nanmax(path[axis], initial=0.5) for path in paths) for axis in "xy")
    x, y = risk_against_kl.axes(n, 0.1, nats, risk)
    return risk_against_kl.figure(bound, x, y, [*others, *paths])
