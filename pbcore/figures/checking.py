"""Claimed bounds beside recomputed ones."""

from collections.abc import Iterable

from pbcore.checking.findings import RowResult
from pbcore.figures import parts
from pbcore.figures.parts import Axis, Figure
from pbcore.theory.loss_range import LossRange
from pbcore.theory.validation import Value

_MARKS = {
    "matches": (parts.GREY, "circle"),
    "inconclusive": (parts.SECOND, "diamond"),
    "looser": (parts.FIRST, "triangle-up"),
    "unsupported": (parts.INK, "x"),
}


def with_claim(figure: Figure, kl: Value, claimed: Value) -> Figure:
    """A figure of a bound against KL, with the claimed value marked on it."""
    claim = parts.points("claim", kl, claimed, name="Claimed", symbol="x", size=9, legend=True)
    return figure | {"data": [*figure["data"], parts.with_meta(claim, label="Claimed")]}


def claims(title: str, results: Iterable[RowResult], loss: LossRange) -> Figure:
    """One point a row. A claim below the diagonal is tighter than its inputs give."""
    rows = [(r.verdict, r.recomputed, r.claimed) for r in results if r.recomputed and r.claimed]
    most = loss.to_unit(max((max(x, y) for _, x, y in rows), default=loss.high))
    ends = loss.low, loss.from_unit(min(3, 1.1 * most))
    traces = [parts.line("equal", ends, ends, name="Claim equals bound", width=1)]
    for verdict, (colour, symbol) in _MARKS.items():
        if chosen := [(x, y) for each, x, y in rows if each == verdict]:
            x, y = zip(*chosen, strict=True)
            marks = parts.points(verdict, x, y, name=verdict, colour=colour, symbol=symbol, size=9)
            traces.append(marks | {"showlegend": True})
    across, up = Axis("Bound from the stated inputs", *ends), Axis("Claimed bound", *ends)
    return parts.figure(title, across, up, traces, plane=True)
