"""The pieces that every figure is made of."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from pbcore.theory.catalogue import Bound
from pbcore.validation import Array

Figure: TypeAlias = dict[str, Any]
Trace: TypeAlias = dict[str, Any]

#: The colour of text. The browser swaps it for the theme's own.
INK = "#31333f"
#: Readable on both themes, and used by no bound.
GREY = "#85888f"
FIRST, SECOND = "#B07AA1", "#C29200"


@dataclass(frozen=True)
class Axis:
    """An axis whose range is always stated, so that nothing rescales by itself."""

    title: str
    low: float
    high: float
    log: bool = False

    def points(self, count: int) -> Array:
        return (np.geomspace if self.log else np.linspace)(self.low, self.high, count)

    def layout(self) -> dict[str, Any]:
        ends = [math.log10(end) if self.log else end for end in (self.low, self.high)]
        short = self.log and ends[1] - ends[0] < 2.5
        return {
            "title": {"text": self.title, "standoff": 4},
            "type": "log" if self.log else "linear",
            "range": ends,
            "exponentformat": "none" if short else "power",
            "minorloglabels": "complete" if short else "none",
            "tickangle": 0,
            "zeroline": False,
            "automargin": True,
        }


def _trace(uid: str, x: ArrayLike, y: ArrayLike, name: str, legend: bool) -> Trace:
    return {"type": "scatter", "uid": uid, "x": x, "y": y, "name": name, "showlegend": legend}


def line(
    uid: str,
    x: ArrayLike,
    y: ArrayLike,
    *,
    name: str,
    colour: str = GREY,
    dash: str = "solid",
    width: float = 2,
    opacity: float = 1,
    legend: bool = True,
) -> Trace:
    """A curve. `uid` is unique within its figure, and lets the browser move it."""
    style = {"color": colour, "dash": dash, "width": width, "simplify": False}
    return _trace(uid, x, y, name, legend) | {"mode": "lines", "line": style, "opacity": opacity}


def points(
    uid: str,
    x: ArrayLike,
    y: ArrayLike,
    *,
    name: str,
    colour: str = INK,
    symbol: str = "circle",
    size: float = 11,
    opacity: float = 1,
    legend: bool = False,
) -> Trace:
    marker = {"color": colour, "symbol": symbol, "size": size}
    style = {"mode": "markers", "marker": marker, "opacity": opacity}
    return _trace(uid, np.atleast_1d(x), np.atleast_1d(y), name, legend) | style


def bound_line(bound: Bound, x: ArrayLike, y: ArrayLike, *, faint: bool = False) -> Trace:
    """A bound's curve, in the colour and dash that it has everywhere."""
    width, opacity = (1.5, 0.45) if faint else (3, 1)
    style: dict[str, Any] = {"colour": bound.colour, "dash": bound.dash}
    return line(bound.id, x, y, name=bound.name, width=width, opacity=opacity, **style)


def bound_point(bound: Bound, x: ArrayLike, y: ArrayLike) -> Trace:
    return points(f"{bound.id}_now", x, y, name=f"{bound.name}, now", colour=bound.colour)


def vacuous_line(x: Axis, y: Axis) -> Trace:
    name = "Vacuous (1)" if y.high >= 1 else "Vacuous (1) is above the top"
    return line("vacuous", [x.low, x.high], [1, 1], name=name, colour=INK, width=1, opacity=0.7)


def risk_axis(largest: float, *, room: float | None = None) -> Axis:
    """A risk axis that reaches `room` times `largest`, but not far past the vacuous level.

    Without `room` it reaches that level, unless the values would get lost on it.
    """
    room = room or (4 if largest < 0.06 else 20)
    whole = min(max(1.08, round(1.1 * largest, 1)), 3)
    return Axis("Bound on true risk", 0, min(float(f"{room * max(largest, 1e-15):.1e}"), whole))


def figure(title: str, x: Axis, y: Axis, traces: Iterable[Trace]) -> Figure:
    layout = {"title": {"text": title}, "xaxis": x.layout(), "yaxis": y.layout()}
    return {"data": list(traces), "layout": layout}
