"""Compare's view "Try to break it": the search for a counterexample to the visitor's formula."""

from functools import lru_cache

from pbcore.figures.counterexample import failing_values
from pbcore.rounding import readable
from pbcore.theory.counterexamples import Counterexample, find_counterexample, none_found
from pbcore.theory.formula import NOT_PROVEN, Formula
from pbcore.ui import formulas, snippets
from pbcore.ui.content import Actions, Card, Link, PageContent, Readout
from pbcore.ui.settings.common import further_controls
from pbcore.ui.settings.formula import own_bound
from pbcore.ui.settings.kinds import Values
from pbcore.ui.view import Controls, View
from pbcore.ui.views import links

_EXAMPLE = Formula("r + (KL + log(1/δ)) / n")

_search = lru_cache(maxsize=64)(find_counterexample)


def _tried(values: Values) -> tuple[Formula, dict[str, float], Counterexample | None]:
    """The formula, the further inputs that are held, and what the search found."""
    formula = values["formula"] or _EXAMPLE
    held = {each.name: values[each.key] for each in formula.row.further_inputs}
    return formula, held, _search(formula, **held)


def _content(values: Values) -> PageContent:
    formula, held, found = _tried(values)
    bound = formula.row
    readout = Readout(value="survived", badge=NOT_PROVEN)
    if found:
        readout = Readout(value="fails" if held else "is no bound")
    if held:
        fixed = (f"{each.symbol} = {readable(held[each.name])}" for each in bound.further_inputs)
        readout["detail"] = f"with {', '.join(fixed)}"
    return PageContent(
        sentence=str(found or none_found(formula, **held)),
        cards=[Card(bound.name, readout, bound.colour, bound.id, formulas.mathml(bound))],
        figures={"failures": failing_values(found, bound.colour)} if found else {},
        remark="" if values["formula"] else "This formula is an example. Type your own in the box.",
    )


def _actions(values: Values, shown: PageContent) -> Actions:
    formula, held, found = _tried(values)
    buttons = []
    if found:
        inputs = {"risk": found.empirical_risk, "kl": found.kl, "n": found.n, "delta": found.delta}
        sets = links.rescaled_inputs(values, inputs | {"formula": formula}) | {"view": "panels"}
        buttons.append(Link(label="Compare at these inputs", sets=sets))
    return Actions(
        buttons=buttons,
        caption=f"{shown.sentence} The formula is {formula.text}.",
        code=f"print({snippets.call('find_counterexample', held, formula)})",
    )


VIEW = View(
    name="refute",
    title="Try to break a formula",
    content=_content,
    controls=lambda values: Controls(main=["formula", *further_controls(*own_bound(values))]),
    actions=_actions,
    is_tab=False,
    conditions="A bound must hold in every world, on all but a share δ of samples.",
    notes=(
        "In the worlds that are tried, every rule has the same true error and errs independently "
        "of the others. The shares of samples are calculated exactly.",
        "Further inputs are held fixed. A formula that needs one of them measured on the sample, "
        "such as a variance, may fail here and still be a bound.",
    ),
    follows_drags=False,
    is_slow=True,
    why_not_saved=lambda values: "The search for a counterexample cannot be saved as a web page.",
)
