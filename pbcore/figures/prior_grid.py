"""The prior's variance on Dziugaite and Roy's grid: the way it has come, and a close-up."""

import numpy as np

from pbcore.figures import parts
from pbcore.figures.epochs import KL_COLOUR, with_subtitle
from pbcore.figures.parts import Axis, Figure
from pbcore.theory.monte_carlo import GRID_DENSITY, GRID_TOP, grid_penalty
from pbcore.theory.validation import Array

#: The heights of the two rows, and how many grid points the close-up reaches to each side.
_WHOLE, _CLOSE, _REACH = 0.1, 0.58, 3


def figure(start: float, variance: float, j: int, *, lands: bool) -> Figure:
    """With `lands`, the grid point j that a certificate takes is marked, and priced."""
    lowest = parts.decade_axis("", min(start, variance, 0.01), GRID_TOP).low
    x = Axis("", lowest / 1.4, 1.3 * GRID_TOP, log=True)
    exact_j = GRID_DENSITY * np.log(GRID_TOP / variance)

    def in_close_up(index: Array) -> Array:
        share = 0.5 + 0.4 * (exact_j - index) / _REACH
        return np.asarray(x.low * (x.high / x.low) ** share)

    near = np.arange(max(1, np.ceil(exact_j - _REACH)), exact_j + _REACH)
    ticks = in_close_up(near).repeat(3), np.tile([_CLOSE - 0.1, _CLOSE + 0.1, np.nan], len(near))
    left, middle, right = in_close_up(exact_j + np.array([_REACH, 0, -_REACH]))
    lens = [left, left, variance, right, right], [0.72, 0.44, _WHOLE, 0.44, 0.72]
    now = parts.points("now", [variance, middle], [_WHOLE, _CLOSE], name="As trained", size=9)
    traces = [
        parts.shade(parts.line("lens", *lens, name="Close-up", width=0, legend=False), 0.15),
        parts.line("grid", *ticks, name="Grid", width=1.5, legend=False),
        parts.line("way", [start, variance], [_WHOLE] * 2, name="Its way", legend=False),
        parts.with_meta(parts.points("start", start, _WHOLE, name="Start", size=5), label="start"),
    ]
    subtitle = f"{variance:.3g}, held for now"
    if lands:
        at = in_close_up(np.array(j)), _CLOSE
        mark = parts.points(
            "chosen", *at, name="Rounded", colour=KL_COLOUR, symbol="diamond", size=14
        )
        traces.append(parts.with_meta(mark, label=f"j = {j}"))
        subtitle = f"{variance:.4g}; grid point ◆ costs {grid_penalty(j):.1f} nats"
    drawn = parts.figure("Prior variance", x, Axis("", 0, 1), [*traces, now])
    drawn["layout"]["yaxis"] |= {"tickvals": [_WHOLE, _CLOSE], "ticktext": ["whole", "close-up"]}
    return with_subtitle(drawn, subtitle)
