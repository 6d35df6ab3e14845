"""Each bound as the place where a distance from the training error uses up a budget.

One input may be a column: see `frames`.
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from pbcore.figures import parts
from pbcore.figures.comparison import arguments, evaluate
from pbcore.figures.parts import INK, Figure
from pbcore.theory.bounds.catoni import best_grid_point, grid_size
from pbcore.theory.bounds.maurer import kl_budget
from pbcore.theory.catalogue import BOUNDS
from pbcore.theory.divergences import bernoulli_kl
from pbcore.theory.loss_range import UNIT, LossRange
from pbcore.theory.validation import Array, Value

#: Where the curves have points, in widths of the x axis. A drag may hold the axis as they move.
_ALONG = np.linspace(0, 2, 70) ** 2
_BOTH_ENDS = np.array([0.0, 1.0])


@np.errstate(over="ignore")
def distances(inputs: Mapping[str, Value], loss: LossRange = UNIT, *, tuned: bool) -> Figure:
    """The three main bounds. If λ is `tuned`, Catoni's curve is the one that wins on its grid."""
    r, kl, n, delta = (np.asarray(inputs[key], dtype=float) for key in ("risk", "kl", "n", "delta"))
    mcallester, maurer = BOUNDS["mcallester"], BOUNDS["maurer"]
    catoni = BOUNDS["catoni_grid" if tuned else "catoni"]
    lam = best_grid_point(**arguments(inputs)) if tuned else inputs["lam"]
    budget = kl_budget(kl, n, delta)
    own_budget = (kl + np.log(grid_size(n) if tuned else 1) - np.log(delta)) / n
    values = {bound: evaluate(bound, inputs) for bound in (mcallester, catoni, maurer)}

    # A poor λ sends Catoni's bound far off. Its marker then waits at the edge.
    gap = values[mcallester] - r
    reach = 1.2 * np.clip(values[catoni] - r, gap, 3 * gap)
    x = parts.round_axis("A possible true error", np.minimum(r, 0.95), np.minimum(r + reach, 1))
    y = parts.round_axis("Distance from the training error", 0, 1.6 * budget)
    p = np.minimum(r + np.minimum(reach, 1) * _ALONG, 1 - 1e-12)

    def catoni_distance(p: Value) -> Array:
        return np.asarray(-np.log1p(p * np.expm1(-lam / n)) - r * lam / n)

    def level(uid: str, height: Value, name: str, colour: str) -> parts.Trace:
        heights = height * np.ones(2)
        return parts.line(uid, _BOTH_ENDS, heights, name=name, colour=colour, width=1, dash="dot")

    traces = [
        level("budget", budget, "Budget of McAllester and Maurer", INK),
        level("own_budget", own_budget, "Catoni's budget", catoni.colour),
    ]
    for bound, name, curve, height in (
        (mcallester, "McAllester: a parabola", 2 * (p - r) ** 2, budget),
        (catoni, "Catoni", catoni_distance(p), own_budget),
        (maurer, "Maurer: kl", bernoulli_kl(r, p), budget),
    ):
        value = values[bound]
        down = value * np.ones(2), height * _BOTH_ENDS
        drop = parts.line(f"{bound.id}_drop", *down, name=f"{bound.name}, down", legend=False)
        traces += [
            drop | {"line": drop["line"] | {"color": bound.colour, "width": 1}},
            parts.bound_line(replace(bound, name=name), p, curve),
            parts.keep_in_view(parts.bound_point(bound, value, height), x, y),
        ]
    touches = np.minimum(r / np.maximum(r + (1 - r) * np.exp(-lam / n), 1e-300), 1 - 1e-12)
    name = "Catoni touches kl"
    touch = parts.points("touch", touches, bernoulli_kl(r, touches), name=name, size=9)
    touch["marker"] |= {"symbol": "circle-open", "line": {"width": 2}}
    traces.append(parts.with_meta(touch, label=name))
    title = "Each bound lies where its distance uses up its budget"
    return parts.figure(title, x.in_units(loss), y, traces, labelled=True)
