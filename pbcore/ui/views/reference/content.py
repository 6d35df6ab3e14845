"""Reference: one bound beside Maurer's."""

from pbcore.figures.comparison import BoundCurves, evaluate
from pbcore.rounding import confidence, exact, round_up
from pbcore.theory.catalogue import BOUNDS
from pbcore.ui import formulas, snippets
from pbcore.ui.content import Card, PageContent, Readout
from pbcore.ui.settings.common import inputs_of
from pbcore.ui.settings.kinds import Values
from pbcore.ui.views import phrases


def content(values: Values) -> PageContent:
    bound, inputs = BOUNDS[values["bound"]], inputs_of(values)
    bounds = list(dict.fromkeys([BOUNDS["maurer"], bound]))
    cards = [Card(each.name, Readout(value=round_up(evaluate(each, inputs)))) for each in bounds]
    value = evaluate(bound, inputs)
    note = f"{bound.reading} {bound.source}. Conditions: {bound.conditions}".strip()
    readout = Readout(value=round_up(value), note=note)
    return PageContent(
        sentence=f"With {confidence(inputs['delta'])} confidence, {bound.name} puts the true Gibbs "
        f"risk at {round_up(value)} or less for these inputs.{phrases.caveat(value)}",
        cards=[Card(bound.name, readout, bound.colour, bound.id, formulas.mathml(bound))],
        figures={"bound": BoundCurves(bounds, inputs, "n").panel(bound)},
        numbers={name: exact(each) for name, each in inputs.items()} if values["numbers"] else None,
        caption=phrases.bounds_caption(cards, inputs, bounds),
        code=snippets.bound_calls([bound], inputs),
    )
