"""A training log on Check: its best row, and its bounds over the epochs."""

from dataclasses import replace

import numpy as np

from pbcore.checking import log_rows
from pbcore.checking.logs import CheckedLog
from pbcore.figures import parts
from pbcore.figures.epochs import ON_TEST, ON_TRAINING, with_subtitle
from pbcore.figures.parts import Axis, Figure, Trace
from pbcore.rounding import readable, round_up
from pbcore.tables.numbers import quote
from pbcore.theory.catalogue import BOUNDS
from pbcore.ui.content import PageContent
from pbcore.ui.views import phrases

#: They hold together, so either may be read off. Catoni's would need a δ of its own.
_BESIDE = (BOUNDS["mcallester"], BOUNDS["maurer"])


def _test_curve(log: CheckedLog) -> tuple[list[Trace], str]:
    """The curve of any test error, and a sentence on where it is from, or why there is none."""
    if not log.test_column or log.counter not in log.joined.header:
        return [], ""
    try:
        curve = log_rows.test_curve(log.joined, log.counter, log.test_column, log.loss_range)
    except ValueError as error:
        return [], f"The test error is not drawn. {error}"
    line = parts.line("test", *curve, name="test error", **ON_TEST)
    if len(curve[0]) == 1:
        line = parts.points("test", *curve, name="test error", size=7, legend=True)
    return [line], f"The test error is from {quote(log.test_column)}."


def _figure(log: CheckedLog, tested: list[Trace]) -> Figure:
    drawn, loss = log.sample(), log.loss_range
    order = log.steps[drawn.row].argsort(kind="stable")
    steps, values = log.steps[drawn.row][order], drawn.values()[order]
    best = (drawn.row[order] == log.best).argmax()
    own = drawn.bounds[drawn.bound[order][best]]
    lines = [parts.line("risk", steps, drawn.risk[order], name="training error", **ON_TRAINING)]
    lines += tested
    for other in _BESIDE:
        if other != own and own in _BESIDE:
            its = replace(drawn, bound=np.full(len(steps), drawn.bounds.index(other))).values()
            lines.append(parts.bound_line(other, steps, its[order]))
    lines.append(parts.bound_line(own, steps, values))
    symbol = "circle-open" if log.doubt else "diamond"
    # In the colour of text, since a long log's curve is thick enough to hide one of its own colour.
    mark = parts.points("best", steps[best], values[best], name="Best", symbol=symbol, size=14)
    mark["marker"]["line"] = {"width": 2}
    label = f"best: {round_up(loss.from_unit(values[best]))}"

    margin = 0.02 * (steps[-1] - steps[0] or 1)
    x = Axis(log.counter_word.capitalize(), steps[0] - margin, steps[-1] + margin)
    # The first epochs of a run are far above its best, and would flatten the part that matters.
    y = parts.round_axis("Error", 0, min(1.05 * values.max(), 4 * values[best], 1.08))
    traces = [*lines, parts.with_meta(parts.keep_in_view(mark, x, y), label=label)]
    title = f"{'Estimates' if log.doubt else 'Bounds'} over {log.counter_word}s"
    figure = parts.figure(title, x, y.in_units(loss), traces, labelled="ends", quiet=True)
    remarks = ["not proven bounds"] if log.doubt else []
    if len(steps) < log.counts[""]:
        remarks.append(f"{len(steps):,} of {len(log):,} rows, the best among them")
    return with_subtitle(figure, "; ".join(remarks))


def content(log: CheckedLog) -> PageContent:
    if log.best is None:
        return PageContent(sentence="No row of this log could be read.", warning=log.first_error)
    tested, source = _test_curve(log)
    conditions = "" if log.doubt else log.caveat
    return PageContent(
        sentence=log.headline,
        remark=phrases.sentences(log.breakdown, source, conditions, log.loss_range.remark),
        warning=log.doubt,
        figures={"log": _figure(log, tested)},
    )


def caption(log: CheckedLog) -> str:
    """For under a downloaded figure."""
    if log.best is None or not (given := log.result(log.best).inputs):
        return ""
    risk = "r after the draws" if given.delta_mc else "r"
    inputs = {risk: given.empirical_risk, "KL": given.kl, "n": given.n, "δ": given.delta}
    inputs |= given.further
    listed = (f"{name}\xa0=\xa0{readable(value)}" for name, value in inputs.items())
    return f"{log.headline} There, {', '.join(listed)}. {log.caveat}"
