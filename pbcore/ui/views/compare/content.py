"""What Compare shows. One input may be a column, for a whole drag: see `figures.frames`."""

from dataclasses import replace

from pbcore.figures import risk_against_kl
from pbcore.figures.comparison import BoundCurves, Pin
from pbcore.figures.frames import text, written
from pbcore.figures.parts import Figure
from pbcore.rounding import exact
from pbcore.theory.catalogue import BOUNDS, MAIN, Bound
from pbcore.ui import formulas, snippets
from pbcore.ui.content import Card, Link, PageContent
from pbcore.ui.settings.common import INPUTS, SYMBOLS, inputs_of
from pbcore.ui.settings.kinds import Values
from pbcore.ui.views import links, phrases
from pbcore.ui.views.compare import sanity
from pbcore.ui.views.compare.presets import PRESETS
from pbcore.ui.views.compare.settings import COMPARE
from pbcore.ui.views.compare.texts import Results
from pbcore.ui.views.learn.settings import LEARN

INTRODUCTION = (
    "A PAC-Bayes bound promises a limit on a model's true risk, its error on new data, with no "
    "test set.",
    Link(label="Start with lesson 1", href=LEARN.link({})),
)
#: The views that are about the one bound in the setting `family`.
_ONE_BOUND = ("plane", "families")


def _form(bound: str, tune: bool) -> Bound:
    return BOUNDS[(tune and BOUNDS[bound].tuned) or bound]


def bounds_asked_for(values: Values) -> list[Bound]:
    """The bounds on the page, before any λ is tuned."""
    chosen = [values["family"]] * (values["view"] in _ONE_BOUND)
    return [BOUNDS[each] for each in dict.fromkeys([*MAIN, *chosen, *values["also"]])]


def _shown(values: Values) -> dict[Bound, Bound]:
    """Each bound on the page, with the form that it had when the curves were pinned."""
    shown: dict[Bound, Bound] = {}
    for bound in bounds_asked_for(values):
        shown.setdefault(_form(bound.id, values["tune"]), _form(bound.id, values["pin_tune"]))
    return shown


def _pin(values: Values) -> Pin | None:
    if not values["pin"]:
        return None
    inputs = {name: each.default for name, each in INPUTS.items()}
    inputs |= dict(zip(INPUTS, values["pin"], strict=False))
    return Pin(inputs, {shown.id: then for shown, then in _shown(values).items()})


def _figures(values: Values, pin: Pin | None) -> dict[str, Figure]:
    view, bounds, inputs = values["view"], list(_shown(values)), inputs_of(values)
    curves = BoundCurves(bounds, inputs, values["x"], zoom=values["zoom"], pin=pin)
    one = _form(values["family"], values["tune"])
    if view == "panels":
        return {bound.id: curves.panel(bound) for bound in bounds}
    if view == "chart":
        title = f"{'The gaps' if values['gap'] else 'The bounds'} against {SYMBOLS[values['x']]}"
        return {"chart": replace(curves, gap=values["gap"]).overlay(title)}
    if view == "plane":
        return {"plane": risk_against_kl.with_point(one, inputs, pin)}
    if view == "sweeps":
        names = ("n", "kl", "delta", "lam")
        return {
            name: replace(curves, name=name).overlay(f"Against {SYMBOLS[name]}") for name in names
        }
    if view == "families":
        return {
            name: replace(curves, bounds=[one], name=name).family(
                f"{one.name} against {SYMBOLS[name]}", member, values[f"{member}s"]
            )
            for name, member in (("n", "kl"), ("kl", "n"))
        }
    return {}


def _card_links(bound: Bound, values: Values) -> list[Link]:
    if bound.id == "catoni":
        return [Link(label="Tune λ honestly", sets={"tune": "1"})]
    if bound.id == "catoni_grid" and values["tune"]:
        return [Link(label="Back to one fixed λ", sets={"tune": "0"})]
    return []


def _results(values: Values, pin: Pin | None) -> Results:
    chosen = _form(values["family"], values["tune"]) if values["view"] in _ONE_BOUND else None
    return Results(list(_shown(values)), inputs_of(values), pin, chosen)


def moving_content(values: Values) -> PageContent:
    """All that changes during a drag."""
    pin, inputs, view = _pin(values), inputs_of(values), values["view"]
    results, drawn = _results(values, pin), _figures(values, pin)
    cards = [
        Card(
            title=bound.name,
            readout=results.readout(at),
            colour=bound.colour,
            bound=bound.id,
            formula=formulas.mathml(bound),
            figure=bound.id if bound.id in drawn else "",
            links=_card_links(bound, values),
        )
        for at, bound in enumerate(results.bounds)
    ]
    printed = {
        name: text(written(exact, value)) for name, value in inputs.items() if values["numbers"]
    }
    return PageContent(
        sentence=results.sentence(about_lam=values["x"] == "lam" and view in ("panels", "chart")),
        cards=cards,
        figures=drawn,
        ruler=results.ruler(values["zoom"]),
        table=sanity.table(results.bounds, inputs) if view == "sanity" else (),
        remark=f"Pinned: {phrases.restated(pin.inputs, pin.bounds.values())}." if pin else "",
        warning=sanity.warning(results, inputs),
        numbers=printed or None,
        stressed=results.bounds[results.stressed[0]].id,
    )


def content(values: Values) -> PageContent:
    moving, bounds, inputs = moving_content(values), list(_shown(values)), inputs_of(values)
    notices = [f"{p.name}: {p.notice}" for p in PRESETS if p.inputs.items() <= inputs.items()]
    if values["view"] == "sanity" and not moving.warning:
        notices.append("No input looks like a slip.")
    pin = COMPARE.to_query({"pin": tuple(inputs.values()), "pin_tune": values["tune"]})
    unpin = [Link(label="Unpin", sets={"pin": ""})] * bool(values["pin"])
    drawn = [_form(values["family"], values["tune"])] if values["view"] in _ONE_BOUND else bounds
    cards = [card for card in moving.cards if BOUNDS[card.bound] in drawn]
    return replace(
        moving,
        remark=" ".join([*notices, moving.remark]).strip(),
        notes=[
            "The price of n and δ is what a bound would add to the empirical risk at KL = 0, and "
            f"the price of KL is the rest. {phrases.TIGHTEST}",
            phrases.ASSUMPTIONS,
        ],
        links={
            "Presets": [Link(label=p.name, sets=COMPARE.to_query(p.inputs)) for p in PRESETS],
            "Take these numbers to": links.hand_over("compare", values),
        },
        actions=[Link(label="Pin", sets=pin), *unpin],
        caption=f"{phrases.bounds_caption(cards, inputs, drawn)} {moving.remark}".strip(),
        code=snippets.bound_calls(bounds, inputs),
    )
