"""A Gaussian prior and posterior over two weights, and the bound as more weights are added."""

from typing import NamedTuple

import numpy as np

from pbcore.figures import parts
from pbcore.figures.lessons.series import vacuous_line
from pbcore.figures.parts import FIRST, GREY, Axis, Figure, Trace
from pbcore.theory.catalogue import BOUNDS
from pbcore.theory.validation import Array, Value

_ANGLES = np.linspace(0, 2 * np.pi, 61)
#: How many σ out an ellipse is drawn. At one, its handles would cover each other.
_SIGMAS = 2


class Gaussian(NamedTuple):
    """A cloud over two weights. Each pair has an entry for each weight."""

    mean: tuple[Value, Value] = (0, 0)
    spread: tuple[Value, Value] = (1, 1)
    correlation: Value = 0

    def ring(self, sigmas: float, angles: Value = _ANGLES) -> tuple[Array, Array]:
        """Points `sigmas` out. The angle 0 gives the one furthest along the first weight."""
        x = self.spread[0] * np.cos(angles)
        y = self.spread[1] * np.cos(angles - np.arccos(self.correlation))
        return self.mean[0] + sigmas * x, self.mean[1] + sigmas * y


def prior_and_posterior(
    prior: Gaussian, posterior: Gaussian, sigmas: float, drag: dict[str, str]
) -> list[Trace]:
    """Rings `sigmas` out round both. The posterior's centre is a handle."""
    name = "Posterior's centre"
    centre = parts.points("centre", *posterior.mean, name=name, colour=FIRST, size=13)
    return [
        parts.line("prior", *prior.ring(sigmas), name="Prior", dash="dash", width=3),
        parts.points("origin", *prior.mean, name="Prior's centre", colour=GREY, size=7),
        parts.line("posterior", *posterior.ring(sigmas), name="Posterior", colour=FIRST, width=4),
        parts.with_meta(centre, drag=drag, follow=True),
    ]


def ellipse(prior: Gaussian, posterior: Gaussian) -> Figure:
    """The posterior has a handle at its centre, and one for each σ where it reaches furthest."""
    edges, axes = [], []
    furthest = 0, np.arccos(posterior.correlation)
    for i, (axis, least_reach) in enumerate([("x", 4), ("y", 3)]):
        mean, place = posterior.mean[i], posterior.ring(_SIGMAS, furthest[i])
        edge = parts.points(
            f"edge{i + 1}", *place, name=f"Edge along weight {i + 1}", colour=FIRST, symbol="square"
        )
        measure = {"from": mean, "unit": _SIGMAS}
        edges.append(
            parts.with_meta(edge, drag={axis: f"sigma{i + 1}"}, measure=measure, follow=True)
        )
        reach = np.ceil(np.abs(mean) + _SIGMAS * posterior.spread[i] + 0.3).clip(min=least_reach)
        axes.append(Axis(f"Weight {i + 1}", -reach, reach))
    x, y = axes
    rings = prior_and_posterior(prior, posterior, _SIGMAS, {"x": "shift", "y": "shift2"})
    title = f"Two of the weights, with rings at {_SIGMAS}σ"
    return parts.to_scale(parts.figure(title, x, y, [*edges, *rings], labelled=True))


def against_weights(dims: Array, bounds: Array, dim: Value, now: Value, risk: float) -> Figure:
    """The bound for each number of weights, with a marker to drag at `dim`."""
    x = Axis("Number of weights", dims[0] / 1.5, dims[-1] * 1.5, log=True)
    y = Axis("Error", 0, 1.12)
    maurer = BOUNDS["maurer"]
    marker = parts.kept_in_view(parts.bound_point(maurer, dim, now), x, y)
    traces = [
        vacuous_line(x),
        parts.line("risk", [x.low, x.high], [risk] * 2, name="Training error", dash="dot"),
        parts.bound_line(maurer, dims, bounds) | {"name": "Bound"},
        parts.with_meta(marker, drag={"x": "dim"}),
    ]
    return parts.figure("Every weight adds its own KL", x, y, traces, labelled=True)
