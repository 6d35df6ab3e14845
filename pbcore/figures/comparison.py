"""Bounds against one input, with the others held.

Any one input may be a column of shape (frames, 1). Every curve that depends on it then has a row
for each frame, which is how a whole slider drag is computed at once.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from pbcore.figures import parts
from pbcore.figures.parts import Axis, Figure, Trace
from pbcore.rounding import exact
from pbcore.theory.bounds import catoni_best_lambda, catoni_envelope
from pbcore.theory.catalogue import BOUNDS, INPUTS, Bound
from pbcore.theory.inputs import COMMON
from pbcore.validation import Array, Value

_POINTS = 64


def arguments(inputs: Mapping[str, Value], bound: Bound | None = None) -> dict[str, Value]:
    """Inputs named as in a link, as keywords for `bound`, or those that every bound takes."""
    return {each.name: inputs[each.key] for each in (bound.inputs if bound else COMMON)}


def evaluate(bound: Bound, inputs: Mapping[str, Value]) -> Value:
    """`bound` at inputs named as in a link."""
    return bound.function(**arguments(inputs, bound))


def input_axis(name: str, including: Iterable[float] = ()) -> Axis:
    """The usual range of an input, stretched to show typed values beyond it."""
    each = INPUTS[name]
    low, high = each.usual
    for value in including:
        # An input that may be 0, as KL may, would stretch a log axis without end.
        low, high = (min(low, value) if each.limits[0] else low), max(high, value)
    return Axis(each.label, low, high, log=each.step is None)


def grid(name: str, axis: Axis, count: int = _POINTS) -> Array:
    """Values of the input `name` along `axis`."""
    return np.round(axis.points(count)) if INPUTS[name].domain.whole else axis.points(count)


@dataclass(frozen=True)
class Sweep:
    """`bounds` as the input `name` runs along `x`."""

    bounds: Sequence[Bound]
    inputs: Mapping[str, Value]
    name: str
    x: Axis
    y: Axis
    #: Earlier inputs, whose curves are drawn for contrast.
    pinned: Mapping[str, float] | None = None

    @cached_property
    def _grid(self) -> Array:
        return grid(self.name, self.x)

    def _curve(self, bound: Bound, inputs: Mapping[str, Value]) -> Array:
        curve: Array = evaluate(bound, {**inputs, self.name: self._grid})
        return curve if INPUTS[self.name] in bound.inputs else curve * np.ones(_POINTS)

    @cached_property
    def _curves(self) -> dict[str, Array]:
        return {bound.id: self._curve(bound, self.inputs) for bound in self.bounds}

    def _levels(self) -> list[Trace]:
        ends = np.array([self.x.low, self.x.high])
        risk = ends if self.name == "risk" else self.inputs["risk"] * np.ones(2)
        return [
            parts.vacuous_line(self.x, self.y),
            parts.line("risk", ends, risk, name="Empirical risk", dash="dot"),
        ]

    def _marker(self, bound: Bound) -> Trace:
        # A log axis has no place for KL = 0, so the marker waits at its left end.
        here = np.maximum(self.inputs[self.name], self.x.low)
        return parts.bound_point(bound, here, evaluate(bound, self.inputs))

    def _pinned(self, bound: Bound) -> list[Trace]:
        if not self.pinned:
            return []
        curve = self._curve(bound, self.pinned)
        style: dict[str, Any] = {"colour": bound.colour, "width": 8, "opacity": 0.22}
        name = f"{bound.name}, pinned"
        return [parts.line(f"{bound.id}_pinned", self._grid, curve, name=name, **style)]

    def _featured(self, bound: Bound) -> list[Trace]:
        traces = self._pinned(bound)
        traces += [parts.bound_line(bound, self._grid, self._curves[bound.id]), self._marker(bound)]
        if bound is BOUNDS["catoni"] and self.name == "lam":
            given = arguments(self.inputs)
            best = np.minimum(catoni_best_lambda(**given), self.x.high)
            name = "Best λ in hindsight: not a proven bound"
            style: dict[str, Any] = {"symbol": "x", "size": 9, "legend": True}
            traces += [
                parts.points("hindsight", best, catoni_envelope(**given), name=name, **style)
            ]
        return traces

    def panel(self, featured: Bound) -> Figure:
        """One bound, with the others drawn faintly."""
        others = [
            parts.bound_line(bound, self._grid, self._curves[bound.id], faint=True)
            for bound in self.bounds
            if bound is not featured
        ]
        traces = [*self._levels(), *others, *self._featured(featured)]
        return parts.figure(featured.name, self.x, self.y, traces)

    def overlay(self, title: str) -> Figure:
        featured = [trace for bound in self.bounds for trace in self._featured(bound)]
        return parts.figure(title, self.x, self.y, [*self._levels(), *featured])

    def family(self, title: str, member: str, symbol: str, members: Sequence[float]) -> Figure:
        """The first bound, once for each value of the input `member`; larger values are thicker."""
        bound = self.bounds[0]
        traces = [*self._levels(), *self._pinned(bound)]
        for i, value in enumerate(sorted(members)):
            traces.append(
                parts.line(
                    f"member{i}",
                    self._grid,
                    self._curve(bound, {**self.inputs, member: value}),
                    name=f"{symbol} = {exact(value)}",
                    colour=bound.colour,
                    dash=bound.dash,
                    width=1 + 3.5 * i / max(len(members) - 1, 1),
                )
            )
        marker = self._marker(bound) | {"showlegend": True}
        return parts.figure(title, self.x, self.y, [*traces, marker])
