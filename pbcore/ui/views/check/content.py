"""Check: one published row against its inputs, or the summary of a table of them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pbcore.checking.checks import check_variants
from pbcore.checking.fields import LABELS
from pbcore.checking.findings import RowInputs, RowResult
from pbcore.checking.results import Checked
from pbcore.checking.verdicts import VERDICTS
from pbcore.figures import checking
from pbcore.figures.comparison import BoundCurves
from pbcore.figures.frames import Text, column_of, format_each, format_text, text
from pbcore.figures.parts import Figure
from pbcore.rounding import exact, is_vacuous, readable, round_down, round_up
from pbcore.tables.table import TableError
from pbcore.theory.bounds import Bound
from pbcore.theory.catalogue import BOUNDS, FURTHER_INPUTS
from pbcore.theory.formulas.formula import NOT_PROVEN
from pbcore.theory.inputs import COMMON, DELTA, RISK, Input
from pbcore.theory.loss_range import LossRange
from pbcore.ui import formulas, snippets
from pbcore.ui.content import Actions, Card, PageContent, Readout
from pbcore.ui.limits import LIMITS
from pbcore.ui.settings.inputs import inputs_of
from pbcore.ui.settings.kinds import Values, loss_of
from pbcore.ui.views import links, phrases
from pbcore.ui.views.check.settings import CHECK

_FIELDS = ("bound", "claimed", "draws", "delta_mc")
_MOST_POINTS = 1000
#: What follows a count of one, and of several, where that is not the verdict itself.
_COUNTED = {
    "matches": ("match", "matches"),
    "error": ("error", "errors"),
    "": ("without a claim", "without a claim"),
}
INVITATION = PageContent(
    sentence=f"{'Paste or upload' if LIMITS.uploads else 'Paste'} a table from a paper, or your "
    "own training log.",
    remark="It needs the training error, KL (or KL/n), the number of examples n and the failure "
    "chance δ. It may also give the claimed bound, a name, which bound it is, Catoni's λ, and the "
    "number of models drawn with their δ′. A log has epochs or steps, and no claims.",
)


def bound_of(values: Values) -> Bound:
    bound: Bound = values["formula"].row if values["formula"] else BOUNDS[values["bound"]]
    return bound


def _with_used_inputs(bound: Bound) -> Bound:
    """The bound with only the inputs that play a part, for naming them."""
    return replace(bound, inputs=tuple(each for each in bound.inputs if bound.uses(each)))


def typed_inputs(values: Values, inputs: Iterable[Input]) -> dict[str, str]:
    """The text in the boxes of these inputs, by their names in the library."""
    return {each.name: CHECK.settings[each.key].to_text(values[each.key]) for each in inputs}


def _results(values: Values) -> list[RowResult]:
    """The result in each frame."""
    used = _with_used_inputs(bound_of(values))
    keys = {each.name: each.key for each in (*FURTHER_INPUTS, *used.inputs)}
    cells, varied = {}, {}
    for field, key in (keys | dict(zip(_FIELDS, _FIELDS, strict=True))).items():
        if isinstance(values[key], np.ndarray):
            varied[field] = format_each(exact, values[key])
        else:
            cells[field] = CHECK.settings[key].to_text(values[key])
    given = {"exact": not values["rounded"], "formula": values["formula"], "loss": loss_of(values)}
    try:
        return check_variants(cells, varied, **given)
    except TableError as error:
        return [RowResult("error", str(error))]


def _inputs(given: RowInputs, bound: Bound) -> dict[str, float]:
    """What the bound was computed from, named as in a link."""
    inputs = {"risk": given.empirical_risk, "kl": given.kl, "n": given.n, "delta": given.delta}
    further = {each.key: given.further[each.name] for each in bound.further_inputs}
    return inputs | {"lam": given.n} | further


class _Words(NamedTuple):
    sentence: Text
    remark: Text = ""
    verdict: Text = "error"
    value: Text = "none"
    detail: Text = ""


def _words(result: RowResult, bound: Bound, loss: LossRange) -> _Words:
    given, low, high = result.inputs, result.low, result.high
    if given is None or result.recomputed is None or low is None or high is None:
        return _Words(result.note)
    value = round_up(result.recomputed)
    # A question must not be missed, so with one the whole note stays in the sentence.
    headline = result.note if result.questions else VERDICTS.get(result.verdict, result.note)
    remarks = [result.note.removeprefix(headline).strip(), loss.remark]
    if loss.counts_mistakes and result.recomputed >= 0.5 and not is_vacuous(result.recomputed):
        remarks.append(phrases.PROMISES_LITTLE)
    if given.delta_mc:
        raised = round_up(given.empirical_risk)
        remarks.append(f"The sampling allowance raises the training error to {raised}.")
    at_delta = f" at δ = {readable(given.delta)}" if bound.uses(DELTA) else ""
    return _Words(
        f"{phrases.title_of(bound)} gives {value} for these inputs{at_delta}. {headline}",
        phrases.sentences(*remarks),
        result.verdict or "no claim",
        value,
        f"rounded inputs allow {round_down(low)} to {round_up(high)}"
        if low < high
        else "recomputed",
    )


def _figure(results: Sequence[RowResult], bound: Bound, loss: LossRange) -> Figure:
    """A frame that could not be checked has the figure of the first one that could."""
    checked = next(result for result in results if result.inputs)
    rows = [result if result.inputs else checked for result in results]
    given = [_inputs(row.inputs, bound) for row in rows if row.inputs]
    inputs = {key: column_of([each[key] for each in given]) for key in given[0]}
    inputs = inputs_of(inputs | {"loss_range": loss})
    claims = [] if checked.claimed is None else [column_of([row.claimed for row in rows])]
    curves = BoundCurves(
        [bound], inputs, "kl", including=list(map(loss.to_unit, claims)), loss=loss
    )
    figure = curves.overlay(f"{bound.name} against KL")
    if not bound.uses(RISK):
        figure["data"] = [trace for trace in figure["data"] if trace["uid"] != "risk"]
    for claimed in claims:
        figure = checking.with_claim(figure, np.maximum(inputs["kl"], curves.x.low), claimed)
    return figure


def row(values: Values) -> PageContent:
    if values["draws"] and not values["delta_mc"]:
        return PageContent(sentence=f"Now give the {LABELS['delta_mc']} that goes with the draws.")
    results, bound, loss = _results(values), bound_of(values), loss_of(values)
    each_frame = (_words(result, bound, loss) for result in results)
    words = _Words(*(text(list(texts)) for texts in zip(*each_frame, strict=True)))
    verdict = Card("Verdict", Readout(value=words.verdict))
    if not any(result.inputs for result in results):
        return PageContent(sentence=words.sentence, cards=[verdict])

    recomputed = Readout(value=words.value, detail=words.detail, note=phrases.reading(bound))
    if not bound.proven:
        recomputed["badge"] = NOT_PROVEN
    claimed = values["claimed"]
    claimed = format_text(exact, claimed) if isinstance(claimed, np.ndarray) else claimed
    return PageContent(
        sentence=words.sentence,
        remark=words.remark,
        cards=[
            verdict,
            Card("Claimed", Readout(value=claimed or "none")),
            Card(
                phrases.title_of(bound), recomputed, bound.colour, bound.id, formulas.mathml(bound)
            ),
        ],
        figures={"claim": _figure(results, bound, loss)},
    )


def row_actions(values: Values, shown: PageContent) -> Actions:
    # Only the inputs are needed, and without a claim no cause is searched for.
    (result,), loss = _results({**values, "claimed": ""}), loss_of(values)
    if not shown.figures or result.inputs is None:
        return Actions()
    bound = bound_of(values)
    inputs = _inputs(result.inputs, bound) | {"formula": values["formula"], "loss_range": loss}
    caption = phrases.bounds_caption(shown.cards, inputs, [_with_used_inputs(bound)])
    carried = bound.id if bound.proven else "maurer"
    hand_over = links.hand_over("check", inputs, carried, delta_mc=result.inputs.delta_mc)
    return Actions(
        # The other pages need all four, and the tandem bound or a formula may do without one.
        hand_over=hand_over if all(bound.uses(each) for each in COMMON) else None,
        caption=phrases.sentences(shown.sentence, shown.remark, caption),
        code=snippets.bound_calls([bound], inputs_of(inputs), loss),
    )


def summary(source: str, checked: Checked) -> PageContent:
    counts = (
        f"{count:,} {_COUNTED.get(name, (name, name))[count > 1]}"
        for name, count in checked.counts.items()
    )
    explained = [[name, VERDICTS[name]] for name in checked.counts if name]
    too_low = f"Too low for any bound of r, KL, n and δ: {checked.too_low:,}."
    rows = "row" if len(checked) == 1 else "rows"
    return PageContent(
        sentence=f"{source}, {len(checked):,} {rows} checked: {', '.join(counts)}.",
        warning=too_low if checked.too_low else "",
        table=[["Verdict", "What it means"], *explained] if explained else (),
    )


def chart(checked: Checked) -> PageContent:
    shown = min(len(checked), _MOST_POINTS)
    title = "Claims against recomputed bounds"
    if shown < len(checked):
        title += f", first {shown:,} rows"
    figures = {}
    if checked.counts.keys() - {"", "error"}:
        figures["claims"] = checking.claims(
            title, map(checked.result, range(shown)), checked.loss_range
        )
    return PageContent(sentence="", figures=figures)
