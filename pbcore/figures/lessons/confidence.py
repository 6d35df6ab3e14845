"""How often a bound fails, over many samples."""

from collections.abc import Sequence

import numpy as np

from pbcore.figures import parts
from pbcore.figures.frames import numbers
from pbcore.figures.lessons.series import FAILED, Series
from pbcore.figures.parts import GREY, INK, Axis, Figure, Trace
from pbcore.theory.validation import Value

_ROWS = 20
_HELD = "#7FA8CC"
#: Where a sorted curve has points, as shares of its length. They crowd at its steep ends.
_SHARES = np.sin(np.linspace(0, np.pi / 2, 40)) ** 2


def failures(above_truth: Series) -> Value:
    """On how many samples a bound lies under the truth. One that is not drawn yet has NaN."""
    return (above_truth.values < 0).sum(axis=-1, keepdims=True)


def _squares(uid: str, name: str, colour: str, filled: np.ndarray, opacity: float) -> Trace:
    """A square for each cell that is `filled`."""
    # A drag sends booleans, a byte each, and the browser leaves the false ones empty.
    cells = filled if filled.ndim > 2 else np.where(filled, 1, np.array(None)).tolist()
    place = {"x": _ROWS * (np.arange(filled.shape[-1]) + 0.5), "y": np.arange(_ROWS) + 0.5}
    style = {"zmin": 0, "zmax": 1, "colorscale": [[0, colour], [1, colour]], "opacity": opacity}
    gaps = {"xgap": 1, "ygap": 1, "showscale": False}
    return {"type": "heatmap", "uid": uid, "name": name, "z": cells, **place, **style, **gaps}


def tally(subject: str, failed: Value, drawn: Value, total: int, delta: Value) -> Figure:
    """One square a sample. Failures stack from the left, and the others from the right."""
    # The squares fill column by column, so that x counts them.
    order = np.arange(total).reshape(-1, _ROWS).T
    failed, drawn = np.expand_dims(failed, -1), np.expand_dims(drawn, -1)
    held = order >= total - (drawn - failed)
    kinds = [
        ("failed", "Failed", FAILED, order < failed, 1),
        ("held", "Held", _HELD, held, 1),
        ("waiting", "Not drawn yet", GREY, (order >= failed) & ~held, 0.25),
    ]
    traces = []
    for uid, name, colour, filled, opacity in kinds:
        key = parts.points(
            f"{uid}_key", np.nan, np.nan, name=name, colour=colour, symbol="square", legend=True
        )
        traces += [_squares(uid, name, colour, filled, opacity), key]
    allowed = numbers(delta * total, delta * total), [0, _ROWS]
    traces.append(parts.line("allowed", *allowed, name="What δ allows", colour=INK, width=3))
    x, y = Axis("Samples, with the failures first", 0, total), Axis("", 0, _ROWS)
    figure = parts.figure(f"{subject}: one square for each sample", x, y, traces)
    figure["layout"]["yaxis"] |= {"tickvals": [], "ticktext": []}
    return figure


def margins(above_truth: Sequence[Series], drawn: Value, total: int, delta: Value) -> Figure:
    """Each bound minus the true error, sorted, so that it crosses 0 at its number of failures."""
    x, y = Axis("Samples, worst first", 0, total), Axis("Value − true error", -0.25, 0.5)
    allowed = numbers(delta * total, delta * total), [y.low, y.high]
    traces = [
        parts.line("zero", [0, total], [0, 0], name="Fails below this", colour=FAILED),
        parts.line("allowed", *allowed, name="δ of the samples", dash="dot"),
    ]
    failed = np.concatenate([failures(each) for each in above_truth], axis=-1)
    spaced = np.broadcast_to(np.ceil(_SHARES * drawn), (*failed.shape[:-1], len(_SHARES)))
    # With a point on either side of each crossing, the curves cross 0 just where they should.
    ranks = np.sort(np.hstack([spaced, failed, failed + 1])).clip(1, np.maximum(drawn, 1))
    for i, each in enumerate(above_truth):
        # Single precision is enough to draw, and sorts twice as fast.
        ordered = np.sort(each.values.astype(np.float32))
        heights = np.take_along_axis(ordered, ranks.astype(int) - 1, axis=-1)
        traces.append(each.line(f"bound{i}", ranks, heights))
    return parts.figure("How far above the truth", x, y, traces, labelled=True)
