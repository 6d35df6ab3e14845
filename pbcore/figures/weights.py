"""Each weight's posterior against its prior."""

from collections.abc import Sequence

import numpy as np

from pbcore.figures import parts
from pbcore.figures.parts import FIRST, SECOND, Axis, Figure
from pbcore.training.results import LayerWeights

_MOST_PER_LAYER = 80
COLOURS = {"hidden": SECOND, "output": FIRST}


def against_prior(layers: Sequence[LayerWeights]) -> Figure:
    """A stroke from mean − σ to mean + σ for each weight, over the prior's band from −1 to 1."""
    traces, start, reach = [], 0, 3.0
    for layer in layers:
        chosen = np.linspace(0, len(layer.mean) - 1, min(len(layer.mean), _MOST_PER_LAYER)).astype(
            int
        )
        mean, std, at = layer.mean[chosen], layer.std[chosen], start + 1.0 + np.arange(len(chosen))
        ends = np.column_stack([mean - std, mean + std, np.full(len(at), np.nan)]).ravel()
        count = f", {len(at)} of {len(layer.mean):,}" * (len(at) < len(layer.mean))
        name, colour = f"{layer.name.capitalize()} layer{count}", COLOURS[layer.name]
        traces.append(
            parts.line(
                f"{layer.name}_spread", at.repeat(3), ends, name=name, colour=colour, width=1.5
            )
        )
        traces.append(
            parts.points(
                f"{layer.name}_mean", at, mean, name=f"{name}: mean", colour=colour, size=4
            )
        )
        start, reach = start + len(at) + 2, max(reach, np.nanmax(np.abs(ends)))
    band = parts.line("band", [0, start, start, 0], [-1, -1, 1, 1], name="Prior, ±1 σ", width=0)
    band |= {"fill": "toself", "fillcolor": "rgba(133,136,143,0.25)", "showlegend": False}
    key = parts.points(
        "key", np.nan, np.nan, name="Prior", colour=parts.GREY, symbol="square", legend=True
    )
    top = 3 * 2 ** np.ceil(np.log2(reach / 3))
    x, y = Axis("", 0, start - 1), Axis("In the prior's σ", -top, top)
    return parts.figure(
        "Each weight's mean ± σ, one after another, against its prior", x, y, [band, key, *traces]
    )
