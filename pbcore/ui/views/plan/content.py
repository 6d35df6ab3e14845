"""Plan: solving for an input, the map, the KL helper, and draws."""

import math
from collections.abc import Callable
from dataclasses import replace

from pbcore.figures import planning
from pbcore.figures.comparison import BoundCurves, arguments, input_axis
from pbcore.planning import UNKNOWNS, draws_needed, holdout_size
from pbcore.rounding import confidence, exact, round_up
from pbcore.theory.catalogue import BOUNDS
from pbcore.theory.divergences import gaussian_kl_isotropic
from pbcore.ui import snippets
from pbcore.ui.content import Card, Link, PageContent, Readout
from pbcore.ui.settings.common import SYMBOLS, chosen_bounds, inputs_of
from pbcore.ui.settings.kinds import Values
from pbcore.ui.views import links, phrases
from pbcore.ui.views.compare.texts import Results
from pbcore.ui.views.plan.settings import PLAN

_CLAUSES = {
    "n": "needs {} samples",
    "kl": "allows a KL of up to {} nats",
    "risk": "allows an empirical risk of up to {}",
    "delta": "needs δ of at least {}",
}
_BITS = {"bits": 1, "kB": 8000}


def _count_card(title: str, detail: str, count: Callable[[], int]) -> Card:
    try:
        return Card(title, Readout(value=f"{count():,}", detail=detail))
    except ValueError as error:
        return Card(title, Readout(value="Out of reach", note=str(error)))


def _holdout(values: Values) -> tuple[Card, str]:
    given = {"empirical_risk": values["risk"], "target": values["target"], "delta": values["delta"]}
    detail = "unseen examples, for one fixed classifier"
    card = _count_card("A plain test set", detail, lambda: holdout_size(**given))
    return card, "" if "note" in card.readout else f"print({snippets.call('holdout_size', given)})"


def _solve(values: Values) -> PageContent:
    name, target, inputs = values["unknown"], values["target"], inputs_of(values)
    unknown, bounds = UNKNOWNS[name], chosen_bounds(values)
    found: dict[str, float] = {}
    cards, code = [], []
    for bound in bounds:
        given = arguments(inputs, bound) | {"target": target}
        del given[unknown.argument]
        try:
            found[bound.id] = unknown.solve(bound.id, **given)
        except ValueError as error:
            readout = Readout(value="Out of reach", note=str(error))
        else:
            note = bound.conditions if bound.further_inputs else ""
            readout = Readout(value=unknown.show(found[bound.id]), detail=unknown.label, note=note)
            code.append(f"print({snippets.call(unknown.function.__name__, given, bound.id)})")
        cards.append(Card(bound.name, readout, bound.colour))

    maurer = cards[bounds.index(BOUNDS["maurer"])].readout
    if "maurer" in found:
        held = ", ".join(f"{SYMBOLS[k]}\xa0=\xa0{exact(inputs[k])}" for k in _CLAUSES if k != name)
        sentence = (
            f"To certify a true risk of {exact(target)} or less at {held}, Maurer's bound "
            f"{_CLAUSES[name].format(maurer['value'])}.{phrases.caveat(target)}"
        )
        if name == "delta" and found["maurer"] < 1e-300:
            sentence = f"At {held}, Maurer's bound reaches {exact(target)} for any practical δ."
        inputs[name] = float(maurer["value"].replace(",", ""))
    else:
        sentence = maurer["note"]
    test_set, holdout_code = _holdout(values)
    remark = (
        f"A plain test set of {test_set.readout['value']} examples, with the same error rate, "
        "would give one fixed classifier the same guarantee."
    )
    return PageContent(
        sentence=sentence,
        remark=remark if holdout_code and name == "n" else "",
        cards=cards,
        figures={"answers": planning.answers(bounds, inputs, unknown, name, target, found)},
        notes=[
            "The other inputs are held as they are; in practice the risk and KL move with n. "
            "Sample sizes and δ are rounded up, and allowances down.",
            phrases.ASSUMPTIONS,
        ],
        links={
            "Take Maurer's answer to": links.hand_over("plan", {**values, **inputs})
            * ("maurer" in found)
        },
        caption=f"{unknown.label} for a bound of {exact(target)} on the Gibbs risk, at "
        f"{phrases.restated(inputs, bounds, without=name)}. {phrases.card_values(cards)}.",
        code="\n".join(code),
    )


def _at(values: Values, inputs: dict[str, float]) -> PageContent:
    """The bounds at `inputs`, for the views that solve for nothing."""
    bounds = chosen_bounds(values)
    results = Results(bounds, inputs)
    cards = [Card(b.name, results.readout(at), b.colour) for at, b in enumerate(bounds)]
    for card, bound in zip(cards, bounds, strict=True):
        card.readout["note"] = bound.conditions * bool(bound.further_inputs)
    return PageContent(
        sentence=results.verdict(),
        cards=cards,
        notes=[phrases.TIGHTEST, phrases.ASSUMPTIONS],
        links={"Take these numbers to": links.hand_over("plan", {**values, **inputs})},
        caption=phrases.bounds_caption(cards, inputs, bounds),
        code=snippets.bound_calls(bounds, inputs),
    )


def _map(values: Values) -> PageContent:
    inputs, across, up = inputs_of(values), values["x"], values["y"]
    shown, remark = (
        _at(values, inputs),
        "Maurer is never above McAllester, so McAllester has no region.",
    )
    if across == up:
        up = "kl" if across == "n" else "n"
        remark = (
            f"Across and up are both {SYMBOLS[across]}, so the map shows {SYMBOLS[up]} upwards."
        )
    x, y = (input_axis(name, [inputs[name]]) for name in (across, up))
    figure = planning.tightest_map(chosen_bounds(values), inputs, (across, up), x, y)
    sentence = f"At your inputs, the diamond, {shown.sentence}"
    return replace(shown, sentence=sentence, remark=remark, figures={"map": figure})


def _kl(values: Values) -> PageContent:
    if values["model"] == "gaussian":
        given = {"dim": values["dim"], "sq_dist": values["distance"] ** 2}
        given |= {"var_q": values["sigma_q"] ** 2, "var_p": values["sigma_p"] ** 2}
        kl, source = gaussian_kl_isotropic(**given), snippets.call("gaussian_kl_isotropic", given)
        subject = f"This Gaussian posterior on {values['dim']:,} weights"
        remark = "The prior's mean and σ must be fixed without the sample."
    else:
        bits = values["size"] * _BITS[values["unit"]]
        kl, source = bits * math.log(2), f"{bits!r} * {math.log(2)!r}"
        subject = f"A model that fits in {exact(values['size'])} {values['unit']}"
        remark = "A bit costs log 2 nats; a kB is 8,000 bits. The prefix code is fixed beforehand."
    inputs = inputs_of(values) | {"kl": kl}
    shown, bounds = _at(values, inputs), chosen_bounds(values)
    unknown = "n" if values["unknown"] == "kl" else values["unknown"]
    use = PLAN.to_query({"kl": kl, "view": "solve", "unknown": unknown})
    onward = [Link(label="Solve with this KL", sets=use)]
    return replace(
        shown,
        sentence=f"{subject} has a KL of {round_up(kl)} nats. There, {shown.sentence}",
        remark=remark,
        figures={"kl": BoundCurves(bounds, inputs, "kl").overlay("The bounds against KL")},
        links={"Next": onward if PLAN.accepts({"kl": kl}) else [], **shown.links},
        caption=f"{subject}. {shown.caption}",
        code=f"print({source})\n{shown.code}",
    )


def _draws(values: Values) -> PageContent:
    risk, slack, delta_mc = values["risk"], values["slack"], values["delta_mc"]
    given = {"empirical_risk": risk, "slack": slack, "delta_mc": delta_mc}
    draws = draws_needed(**given)
    passes = -(-draws // values["n"])
    test_set, holdout_code = _holdout(values)
    return PageContent(
        sentence=f"{draws:,} independent draws keep the Monte Carlo slack on a measured risk of "
        f"{exact(risk)} under {exact(slack)}, with {confidence(delta_mc)} confidence.",
        cards=[
            Card(
                "Weight draws", Readout(value=f"{draws:,}", detail="if all examples share a draw")
            ),
            Card(
                "Passes over the data",
                Readout(
                    value=f"{passes:,}", detail=f"if each of {values['n']:,} gets its own draw"
                ),
            ),
            test_set,
        ],
        figures={"slack": planning.slack(risk, delta_mc, slack, draws)},
        notes=[
            "δ′ is spent on top of the bound's own δ. The test set is the smallest whose "
            f"Clopper-Pearson bound reaches the target {exact(values['target'])} at this error "
            "rate; it needs no prior and no draws, but its examples cannot be trained on."
        ],
        caption=f"{draws:,} draws keep the slack under {exact(slack)}, at a measured risk of "
        f"{exact(risk)} and δ′\xa0=\xa0{exact(delta_mc)}.",
        code=f"print({snippets.call('draws_needed', given)})\n{holdout_code}",
    )


def content(values: Values) -> PageContent:
    return {"solve": _solve, "map": _map, "kl": _kl, "draws": _draws}[values["view"]](values)
