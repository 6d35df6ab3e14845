"""A run's curves over its epochs."""

import math
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from pbcore.figures import parts
from pbcore.figures.parts import FIRST, GREY, INK, SECOND, Axis, Figure, Trace
from pbcore.theory.catalogue import Bound
from pbcore.validation import Array

_TALLEST = 5


def curves(
    series: Mapping[str, Array], bound: Bound, epochs: int, phases: Sequence[tuple[str, int]]
) -> dict[str, Figure]:
    """The bound, the loss components and the accuracy, from the series named as in `Progress`."""
    x, so_far = Axis("Epoch", 0, 1.02 * epochs), np.arange(len(series["kl"]), dtype=float)

    def curve(uid: str, name: str, colour: str, **style: Any) -> Trace:
        """`meta` tells the browser to draw it only up to the epoch on screen."""
        line = parts.line(uid, so_far, series[uid], name=name, colour=colour, **style)
        return line | {"meta": {"grows": True}}

    def figure(title: str, y: str, top: float, lines: list[Trace], *more: Trace) -> Figure:
        highest = max(np.nanmax(line["y"], initial=0) for line in lines)
        top = top if highest <= top else math.ceil(min(highest, _TALLEST))
        return parts.figure(title, x, Axis(y, 0, top), [*lines, *more])

    ends = [
        parts.line(f"phase{at}", [at] * 2, [0, 100], name=f"{before} ends", width=1, dash="dash")
        for (before, _), (_, at) in pairwise(phases)
    ]
    unnamed = [end | {"showlegend": False} for end in ends]
    risks = [
        curve(bound.id, f"{bound.name}, provisional", bound.colour, dash=bound.dash, width=3),
        curve("train_gibbs", "Train Gibbs error", FIRST, dash="dot"),
        curve("test_gibbs", "Test Gibbs error", SECOND),
    ]
    marks = [
        parts.points("certificate", [], [], name="Certificate", symbol="diamond", legend=True),
        parts.vacuous_line(x, Axis("", 0, 1)),
    ]
    losses = [
        curve("data_term", "Data", FIRST, dash="dot"),
        curve("complexity_term", "Complexity", GREY, dash="dash"),
        curve("objective", "Sum: the objective", INK),
    ]
    accuracies = [
        curve("train_accuracy", "Train", FIRST, dash="dot"),
        curve("test_accuracy", "Test", SECOND),
    ]
    title = "Bound over epochs: provisional until certified"
    return {
        "bound": figure(title, "Risk", 1.15, risks, *marks, *ends),
        "loss": figure("Loss components", "Loss", 1, losses, *unnamed),
        "accuracy": figure("Accuracy of the mean net", "Accuracy", 1.03, accuracies, *unnamed),
    }
