"""Reference: one bound beside Maurer's."""

from pbcore.figures.comparison import Sweep, evaluate, input_axis
from pbcore.figures.parts import risk_axis
from pbcore.rounding import confidence, round_up
from pbcore.theory.catalogue import BOUNDS
from pbcore.ui import snippets
from pbcore.ui.content import Card, PageContent, Readout
from pbcore.ui.settings.common import inputs_of
from pbcore.ui.settings.kinds import Values
from pbcore.ui.views import phrases


def content(values: Values) -> PageContent:
    bound, inputs = BOUNDS[values["bound"]], inputs_of(values)
    bounds = list(dict.fromkeys([bound, BOUNDS["maurer"]]))
    value = evaluate(bound, inputs)
    sweep = Sweep(bounds, inputs, "n", input_axis("n", [inputs["n"]]), risk_axis(value))
    readout = Readout(
        value=round_up(value), detail=f"{bound.source}. Conditions: {bound.conditions}"
    )
    return PageContent(
        sentence=f"With {confidence(inputs['delta'])} confidence, {bound.name} puts the true Gibbs "
        f"risk at {round_up(value)} or less for these inputs.{phrases.caveat(value)}",
        cards=[Card(bound.name, readout, bound.colour, bound=bound.id)],
        figures={"bound": sweep.overlay(f"{bound.name} against n")},
        notes=[phrases.SHORTHAND],
        code=snippets.bound_calls([bound], inputs),
    )
