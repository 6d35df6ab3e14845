"""The data with classifiers drawn from a posterior, and the plane of their two weights."""

from collections.abc import Mapping

import numpy as np

from pbcore.figures import parts
from pbcore.figures.lessons.gaussians import Gaussian, prior_and_posterior
from pbcore.figures.parts import FIRST, INK, SECOND, Axis, Figure
from pbcore.theory.catalogue import BOUNDS
from pbcore.theory.validation import Array, Value

#: Longer than any screen is wide, in units of the data.
_LINE = np.array([-20, 20, np.nan])
#: Points of the plane are complex numbers here, so that a product turns them.
_ARROW = np.array([0, 3, 2.5 + 0.3j, 3, 2.5 - 0.3j])


def _direction(point: Value) -> Value:
    return point / np.maximum(np.abs(point), 1e-300)


def data(x: Array, y: Array, mean: tuple[Value, Value], noise: Array) -> Figure:
    """The examples, the boundary of `mean` plus each row of `noise`, and where `mean` points."""
    centre = mean[0] + 1j * mean[1]
    lines = np.kron(1j * _direction(centre + noise @ [1, 1j]), _LINE)
    arrow = _direction(centre) * _ARROW
    name = "A line from the posterior"
    traces = [
        parts.line(
            "drawn", lines.real, lines.imag, name=name, colour=FIRST, width=1.5, opacity=0.7
        ),
        parts.points("yes", *x[y > 0].T, name="Yes", colour=SECOND, size=7, legend=True),
        parts.points("no", *x[y < 0].T, name="No", colour=INK, symbol="x", size=6, legend=True),
        parts.line("arrow", arrow.real, arrow.imag, name="Toward “yes”", colour=FIRST, width=4),
    ]
    reach = np.maximum(np.abs(x).max(axis=0) + 0.2, 3.2)
    axes = (Axis(f"Feature {i + 1}", -reach[i], reach[i]) for i in (0, 1))
    title = f"The examples, and {len(noise)} lines drawn"
    return parts.to_scale(parts.figure(title, next(axes), next(axes), traces))


def plane(
    mean: tuple[Value, Value], curves: Mapping[float, Array], low: float, high: float
) -> Figure:
    """The prior, the posterior to drag, and the bound's level `curves`, by their level."""
    maurer, traces = BOUNDS["maurer"], []
    for i, (level, curve) in enumerate(curves.items()):
        line = parts.line(
            f"level{i}", *curve.T, name=f"Bound = {level}", colour=maurer.colour, width=1.5
        )
        traces.append(parts.with_meta(line, label=str(level)))
    x, y = (Axis(f"Weight {i}", low - 0.5, high + 0.5) for i in (1, 2))
    traces += prior_and_posterior(Gaussian(), Gaussian(mean), 1, drag={"x": "w1", "y": "w2"})
    title = "The weights, and curves of equal bound" if curves else "The weights"
    return parts.to_scale(parts.figure(title, x, y, traces, labelled=True))
