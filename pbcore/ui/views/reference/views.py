"""Reference's one view: a bound's theorem, and then its value beside Maurer's."""

from dataclasses import replace
from urllib.parse import urlencode

from pbcore.figures.comparison import BoundCurves
from pbcore.theory.catalogue import BOUNDS, FURTHER_INPUTS, MAIN, YARDSTICKS, Bound
from pbcore.theory.inputs import RISK
from pbcore.theory.loss_range import UNIT
from pbcore.ui import snippets
from pbcore.ui.content import Actions, Card, Link, PageContent, Readout
from pbcore.ui.settings.common import input_controls
from pbcore.ui.settings.inputs import inputs_of
from pbcore.ui.settings.kinds import Values
from pbcore.ui.view import Controls, Page, View
from pbcore.ui.views import phrases
from pbcore.ui.views.reference.advice import WHEN_TO_CHOOSE
from pbcore.ui.views.reference.settings import REFERENCE
from pbcore.ui.views.results import Results

_COMMON = "Independent examples, a loss from 0 to 1, and a prior fixed without those examples."


def _drawn(values: Values) -> list[Bound]:
    bound = BOUNDS[values["bound"]]
    return list(dict.fromkeys([YARDSTICKS[bound.covers], bound]))


def _words(title: str, words: str) -> Card:
    return Card(title, Readout(value="", detail=words))


def _content(values: Values) -> PageContent:
    bound, inputs = BOUNDS[values["bound"]], inputs_of(values)
    results = Results([bound], inputs)
    card = results.card(bound, formula=True, numbers=values["numbers"])
    source = card.readout | {"value": "", "badge": "", "detail": f"Source: {bound.source}"}
    own = "" if bound.conditions == Bound.conditions else bound.conditions
    if bound.measures_more:
        # Its formula has symbols of its own.
        source |= {"detail": f"{bound.reading} Source: {bound.source}", "note": ""}
    cards = [
        replace(card, readout=source, bound=""),
        _words("Conditions", phrases.sentences(_COMMON, own)),
    ]
    if bound.id in WHEN_TO_CHOOSE:
        cards.append(_words("When to choose it", WHEN_TO_CHOOSE[bound.id]))
    result = card.readout | {"detail": results.sentence(), "note": ""}
    cards.append(Card("With your numbers", result, bound=bound.id))
    figure = BoundCurves(_drawn(values), inputs, "n").overlay(f"{bound.name} against n")
    return PageContent(
        sentence="With probability at least 1 − δ over n examples, for every posterior at once, "
        f"{bound.covers.value} is at most:",
        cards=cards,
        figures={"bound": figure},
        remark=results.caveat(),
        warning=phrases.sentences(results.conflicts(), phrases.slips(inputs)),
    )


def _controls(values: Values) -> Controls:
    return Controls(main=["bound", *input_controls(BOUNDS[values["bound"]])], options=["numbers"])


def _actions(values: Values, shown: PageContent) -> Actions:
    bound, results = BOUNDS[values["bound"]], Results(_drawn(values), inputs_of(values))
    # Compare keeps the visitor's other choices, but none that would change or hide this number.
    given = {each.key: "" for each in FURTHER_INPUTS if each.measured}
    given |= REFERENCE.to_query({each.key: values[each.key] for each in (RISK, *bound.inputs)})
    given |= {"loss_range": str(UNIT), "view": "panels"}
    if bound.tuned:
        given["tune"] = "0"
    to_compare = Link(
        label=f"Open {bound.name} in Compare",
        href=f"?{urlencode(given)}",
        adds={} if bound.id in MAIN else {"also": bound.id},
    )
    cards = map(results.card, results.bounds)
    return Actions(
        buttons=[to_compare],
        caption=phrases.bounds_caption(cards, values, results.bounds),
        code=snippets.bound_calls([bound], inputs_of(values)),
    )


_VIEW = View(
    name="bound",
    title="One bound",
    content=_content,
    controls=_controls,
    actions=_actions,
    layout="theorem",
    conditions="The Gibbs risk is the true error of a model drawn at random from the posterior.",
    notes=(phrases.ASSUMPTIONS,),
    why_not_saved=lambda values: "Reference cannot be saved as a web page.",
)
PAGE = Page(REFERENCE, [_VIEW], introduction="What each bound says, and which one to pick.")
