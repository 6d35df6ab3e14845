"""Two methods' average bounds and true errors, against the number of labels."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pbcore.figures import parts
from pbcore.figures.parts import Axis, Figure
from pbcore.theory.race import Average
from pbcore.theory.validation import Array, Value

#: Where a strip marks the numbers of labels at which a method leads. No average comes so high.
_STRIP = 1.25


class Method(NamedTuple):
    name: str
    colour: str
    dash: str
    #: At each number of labels, with whether it leads there, and at the number on screen.
    along: Average
    leads: Value
    now: Average


def against_labels(sizes: Array, n: Value, methods: Sequence[Method]) -> Figure:
    x = Axis("Labels n", sizes[0] / 1.1, sizes[-1] * 1.1, log=True)
    y = Axis("Error", 0.04, 1.65, log=True)
    between = np.sqrt(sizes[:-1] * sizes[1:])
    edges = np.concatenate([sizes[:1], between.repeat(2), sizes[-1:]])
    traces = []
    for i, (name, colour, dash, along, leads, now) in enumerate(methods):
        strip = np.where(leads, _STRIP, np.nan).repeat(2, axis=-1)
        wins = parts.line(f"leads{i}", edges, strip, name=f"{name} wins", colour=colour, width=5)
        bound = parts.line(
            f"bound{i}", sizes, along.bound, name=f"{name}: bound", colour=colour, width=3
        )
        bound["line"]["dash"] = dash
        true = f"{name}: true error"
        marker = parts.points(f"now{i}", n, now.bound, name=f"{name}, now", colour=colour, size=13)
        traces += [
            parts.with_meta(wins, label=wins["name"]),
            parts.line(
                f"true{i}", sizes, along.true_risk, name=true, colour=colour, dash="dot", width=1.5
            ),
            bound,
            parts.with_meta(marker, drag={"x": "labels"}),
        ]
    title = "Bounds and true errors, averaged over simulated samples"
    return parts.figure(title, x, y, traces, labelled=True)
