"""Plan's views that show the bounds themselves: on a map, and at a KL estimated from a model."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pbcore.figures import planning, trade_offs
from pbcore.figures.comparison import BoundCurves, evaluate
from pbcore.figures.frames import Text, format_text
from pbcore.figures.parts import Figure
from pbcore.rounding import confidence, readable, round_down, round_up_each
from pbcore.theory.bounds import Predictor
from pbcore.theory.catalogue import BOUNDS, by_predictor
from pbcore.theory.divergences import gaussian_kl_isotropic
from pbcore.theory.prices import last_within
from pbcore.theory.validation import Array, Mask, Value
from pbcore.ui import snippets
from pbcore.ui.content import Actions, Link, PageContent
from pbcore.ui.settings.common import SYMBOLS, chosen_bounds
from pbcore.ui.settings.inputs import inputs_of
from pbcore.ui.settings.kinds import Values, loss_of
from pbcore.ui.views import links, phrases
from pbcore.ui.views.plan.settings import PLAN
from pbcore.ui.views.results import Results

_BITS = {"bits": 1, "kB": 8000}
_MAPS = {Predictor.GIBBS: "map", Predictor.VOTE: "votes"}


def _content(values: Values, figures: dict[str, Figure], remark: Text) -> PageContent:
    results = Results(chosen_bounds(values), inputs_of(values), loss=loss_of(values))
    return PageContent(
        sentence=results.sentence(),
        cards=[results.card(bound) for bound in results.bounds],
        figures=figures,
        remark=phrases.sentences(results.zone(), results.caveat(), remark, phrases.scope(values)),
        warning=phrases.sentences(results.conflicts(), phrases.slips(values)),
    )


def actions(values: Values, shown: PageContent) -> Actions:
    bounds = chosen_bounds(values)
    return Actions(
        hand_over=links.hand_over("plan", values),
        caption=phrases.bounds_caption(shown.cards, values, bounds),
        code=snippets.bound_calls(bounds, inputs_of(values), loss_of(values)),
    )


def tightest_map(values: Values) -> PageContent:
    inputs, across, up = inputs_of(values), values["x"], values["y"]
    remark = ""
    if {"maurer", "mcallester"} <= set(values["main"]):
        remark = "Maurer is never above McAllester, so McAllester has no region of the map."
    if across == up:
        up = "kl" if across == "n" else "n"
        remark = f"Across and up are both {SYMBOLS[across]}, so the map has {SYMBOLS[up]} upwards."
    # Bounds on different predictors are not ranked together, so each kind has its own map.
    figures = {
        _MAPS[predictor]: planning.tightest_map(bounds, inputs, (across, up), loss_of(values))
        for predictor, bounds in by_predictor(chosen_bounds(values)).items()
    }
    return _content(values, figures, remark)


class _Estimate(NamedTuple):
    kl: Value
    #: What writes Python for that KL, the model in words, and what the estimate assumes.
    source: Callable[[], str]
    subject: Text
    condition: str


def _estimate(values: Values) -> _Estimate:
    if values["model"] == "gaussian":
        given = {"dim": values["dim"], "sq_dist": values["distance"] ** 2}
        given |= {"var_q": values["sigma_q"] ** 2, "var_p": values["sigma_p"] ** 2}
        return _Estimate(
            gaussian_kl_isotropic(**given),
            lambda: snippets.call("gaussian_kl_isotropic", given),
            format_text("This Gaussian posterior on {:,.0f} weights", values["dim"]),
            "The prior's centre and spread must be fixed without the examples.",
        )
    bits = values["size"] * _BITS[values["unit"]]
    return _Estimate(
        bits * math.log(2),
        lambda: f"{bits!r} * {math.log(2)!r}",
        format_text(
            "A model that fits in {} {}", format_text(readable, values["size"]), values["unit"]
        ),
        "Each bit adds log 2 to KL, and a kB is 8,000 bits. The prefix code is fixed beforehand.",
    )


def _price_of_noise(values: Values) -> tuple[Figure, Text]:
    """What the target asks of the noisy net, as both σ grow or shrink together."""
    loss, inputs = loss_of(values), inputs_of(values)
    target, maurer = loss.to_unit(values["target"]), BOUNDS["maurer"]
    # A bound that measures more than the error would need a guess of that too.
    shown = by_predictor(chosen_bounds(values)).get(Predictor.GIBBS, ())
    plain = [each for each in shown if each.proven and not each.measures_more]
    bound = plain[0] if plain and maurer not in plain else maurer

    def allowed(factor: Value) -> Array:
        spreads = {name: factor * values[name] for name in ("sigma_q", "sigma_p")}
        at = inputs | {"kl": _estimate({**values, **spreads}).kl}

        def exceeds(risk: Value) -> Mask:
            return np.asarray(evaluate(bound, at | {"risk": risk}) > target)

        return np.where(exceeds(0), np.nan, last_within(exceeds, np.zeros(()), target, 18))

    def limit(risk: float) -> str:
        return "none" if math.isnan(risk) else f"at most {round_down(risk)}"

    remark = format_text(
        "More noise lowers KL but raises that error. At this σ, a target of {} allows {}.",
        format_text(readable, values["target"]),
        format_text(limit, loss.from_unit(allowed(1))),
    )
    title = f"The error that each σ allows: {bound.name}"
    present = values["sigma_q"], inputs["risk"]
    figure = trade_offs.allowed_error(title, "Posterior's σ", allowed, present, loss, bound.colour)
    return figure, remark


def estimated_kl(values: Values) -> PageContent:
    estimate = _estimate(values)
    at = {**values, "kl": estimate.kl}
    curves = BoundCurves(chosen_bounds(at), inputs_of(at), "kl", loss=loss_of(values))
    figures = {"kl": curves.overlay("The bounds against KL")}
    quantity = phrases.quantity(loss_of(values))
    remark: Text = ""
    if values["model"] == "gaussian":
        figures["noise"], remark = _price_of_noise(values)
    return replace(
        _content(at, figures, phrases.sentences(remark, estimate.condition)),
        sentence=format_text(
            "{} has a KL of {}. If its training {} is {}, then with {} confidence its true {} is "
            "at most{}:",
            estimate.subject,
            round_up_each(estimate.kl),
            quantity,
            format_text(readable, values["risk"]),
            format_text(confidence, values["delta"]),
            quantity,
            " each proven bound" if values["formula"] else "",
        ),
    )


def estimate_actions(values: Values, shown: PageContent) -> Actions:
    estimate, buttons = _estimate(values), []
    if PLAN.accepts({"kl": estimate.kl}):
        unknown = "n" if values["unknown"] == "kl" else values["unknown"]
        sets = PLAN.to_query({"kl": estimate.kl, "unknown": unknown}) | {"view": "solve"}
        buttons.append(Link(label="Plan with this KL", sets=sets))
    at_kl = actions({**values, "kl": estimate.kl}, shown)
    goal = f"The error allowed is for a target of {readable(values['target'])}."
    return replace(
        at_kl,
        buttons=buttons,
        caption=phrases.sentences(
            f"{estimate.subject}.", at_kl.caption, goal if "noise" in shown.figures else ""
        ),
        code=f"print({estimate.source()})\n{at_kl.code}",
    )
