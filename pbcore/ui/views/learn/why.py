"""Lesson 1: the best of many random rules looks good, and a bound must pay for the search."""

from functools import cache, lru_cache, partial
from typing import NamedTuple

import numpy as np

from pbcore.figures.frames import Text, either, formatted
from pbcore.figures.lessons.series import FAILED, Series
from pbcore.figures.lessons.why import search
from pbcore.figures.parts import FIRST
from pbcore.theory import coin_flips
from pbcore.theory.baselines import clopper_pearson, occam
from pbcore.theory.bounds.maurer import maurer
from pbcore.theory.catalogue import BOUNDS
from pbcore.theory.coin_flips import TRUE_RISK
from pbcore.theory.validation import Array, Value
from pbcore.ui import snippets
from pbcore.ui.content import (
    Actions,
    Card,
    Glide,
    Lesson,
    LessonContent,
    Link,
    PageContent,
    Question,
    Readout,
)
from pbcore.ui.settings.kinds import Values
from pbcore.ui.view import Controls
from pbcore.ui.views import links, phrases
from pbcore.ui.views.learn.common import DELTA, lesson_view, printed
from pbcore.ui.views.learn.settings import MOST_RULES, ORIGINALS

_N = 50
_FIXED = {"n": _N, "delta": DELTA}
_SETUP = (
    f"Coin flips give {_N} examples their labels, so every rule that guesses them has a true error "
    "of 0.5. You try M random rules and keep the one with the lowest training error. A bound is a "
    "promise that the true error is at most some number."
)
#: The numbers of rules at which the curves have a point.
_COUNTS = np.unique(np.geomspace(1, MOST_RULES, 60).round()).astype(int)
#: Keeps every copy of the best original.
_WIN = {"copies": "1", "rules": str(MOST_RULES), "spread": str(MOST_RULES // ORIGINALS)}


class _Promise(NamedTuple):
    """One way to bound the true error, for each number of rules so far."""

    series: Series
    readout: Readout
    sentence: Text
    #: The library's function for it, and its arguments for all the rules tried.
    call: tuple[str, dict[str, Value]]
    remark: Text = ""


@lru_cache(maxsize=32)
def _errors(seed: int, originals: int) -> Array:
    """The rules after the first `originals` repeat those in turn."""
    errors = coin_flips.rule_errors(n=_N, rules=MOST_RULES, seed=seed)
    return np.resize(errors[:originals], MOST_RULES)


def _originals(values: Values) -> int:
    return ORIGINALS if values["copies"] else MOST_RULES


@cache
def _hold_out_bounds() -> Array:
    return np.asarray(clopper_pearson(errors=np.arange(_N + 1), **_FIXED))


def _fails(by_errors: Array, rules: int) -> str:
    chance = coin_flips.failure_chance(by_errors, rules)
    if 0 < chance < 0.0005:
        return "fails on under 0.1% of samples"
    return f"fails on {'over 99.9%' if chance > 0.999 else f'{chance:.1%}'} of samples"


def _promised(value: Value) -> Text:
    verdict = either(value < TRUE_RISK, "false", "true")
    return formatted("a true error of at most {}, which is {}", printed(value), verdict)


def _for_one_rule(best: Value, rules: Value, originals: Value) -> _Promise:
    values, is_search = _hold_out_bounds()[best], rules > 1
    now, fails = values[..., -1:], formatted(partial(_fails, _hold_out_bounds()), originals)
    subject = either(
        is_search,
        formatted("The best of {:,} rules, taken for the only one,", rules),
        "With one rule there is no search. Its bound",
    )
    luck = either(is_search & (now >= TRUE_RISK), " only by luck", "")
    return _Promise(
        Series("Promise for one rule", FAILED, "dash", values),
        Readout(value=printed(now), detail=fails, badge=either(is_search, "not a bound", "")),
        formatted("{} promises {}{}.", subject, _promised(now), luck),
        ("clopper_pearson", {"errors": best[..., -1]}),
    )


def _paying_log(best: Value, counts: Value, originals: Value) -> _Promise:
    risks, bits = best / _N, np.log2(counts)
    values = occam(empirical_risk=risks, bits=bits, **_FIXED)
    by_errors = occam(empirical_risk=np.arange(_N + 1) / _N, bits=bits[..., -1:], **_FIXED)
    fails = formatted(_fails, list(np.atleast_2d(by_errors)), originals)
    return _Promise(
        Series("Paying for all M", FIRST, "dot", values),
        Readout(value=printed(values[..., -1]), detail=fails),
        formatted(
            "A bound that covers every rule tried pays log M = {:.2f}. It promises {}.",
            np.log(counts[..., -1]),
            _promised(values[..., -1]),
        ),
        ("occam", {"empirical_risk": risks[..., -1], "bits": bits[..., -1]}),
    )


def _spreading(errors: Array, best: Value, counts: Value, most: Value, rival: Value) -> _Promise:
    """`rival` is the bound that pays for all M."""
    kept = np.minimum(most, counts)
    risks, kls = coin_flips.mean_of_best(errors, counts, kept) / _N, np.log(counts / kept)
    values, style = maurer(empirical_risk=risks, kl=kls, **_FIXED), BOUNDS["maurer"]
    k, risk, kl, value = (each[..., -1] for each in (kept, risks, kls, values))
    worse = risk - best[..., -1] / _N
    fit = either(worse > 1e-9, formatted("fits worse by {:.2g}", worse), "fits just as well")
    sentence = (
        "Drawing at random from the best {:,} has training error {:.2f}, and pays log(M/k) = "
        "{:.2f}. That is its KL, and {} is a PAC-Bayes bound."
    )
    remark = (
        "It {} paying for all M: it saves log k = {:.2f}, pays {:.2f} to cover all mixes, and {}."
    )
    verdict = either(value < rival, "beats", "loses to")
    return _Promise(
        Series("Using the best k", style.colour, style.dash, values),
        Readout(value=printed(value), detail=formatted("pays KL = {:.2f}", kl)),
        formatted(sentence, k, risk, kl, printed(value)),
        ("maurer", {"empirical_risk": risk, "kl": kl}),
        formatted(remark, verdict, np.log(k), np.log(2 * np.sqrt(_N)), fit),
    )


def _promises(values: Values) -> list[_Promise]:
    rules, errors = np.int64(values["rules"]), _errors(values["seed"], _originals(values))
    counts, originals = np.minimum(_COUNTS, rules), np.minimum(rules, _originals(values))
    best = np.minimum.accumulate(errors)[counts - 1].astype(int)
    promises = [_for_one_rule(best, rules, originals)]
    if values["pay"] != "nothing":
        promises.append(_paying_log(best, counts, originals))
    if values["pay"] == "spread":
        rival = promises[-1].series.values[..., -1]
        promises.append(_spreading(errors, best, counts, np.int64(values["spread"]), rival))
    return promises


def content(values: Values) -> LessonContent:
    rules, promises = np.int64(values["rules"]), _promises(values)
    risks = _errors(values["seed"], _originals(values)) / _N
    best = formatted("{:.2f}", np.minimum.accumulate(risks)[rules - 1])
    cards = [Card("Training error", Readout(value=best, detail="of the best rule so far"))]
    cards += [Card(each.series.name, each.readout, each.series.colour) for each in promises]
    question = Question(
        f"How low will the training error go with {MOST_RULES:,} rules? Will the promise for one "
        "rule still hold?",
        f"It falls to {risks.min():.2f} by luck alone, and that promise "
        f"{_fails(_hold_out_bounds(), _originals(values))}. A bound has to pay for the search: "
        "choose “Pay for all M”, then “Use the best k”.",
        controls=("rules", "pay"),
    )
    glide = Glide(f"Try {MOST_RULES:,} rules", {"rules": str(MOST_RULES)}, 5, {"rules": "1"})
    figure = search(risks, np.minimum(_COUNTS, rules), [each.series for each in promises])
    return LessonContent(
        lesson=Lesson(_SETUP, question, "What if there is something to learn?", glide),
        sentence=promises[-1].sentence,
        remark=promises[-1].remark,
        cards=cards,
        figures={"search": figure},
    )


def controls(values: Values) -> Controls:
    kept = ["spread"] if values["pay"] == "spread" else []
    return Controls(main=["rules", "pay", *kept], folded=["copies", "seed"])


def actions(values: Values, shown: PageContent) -> Actions:
    caption = (
        f"{shown.sentence} {phrases.card_values(shown.cards)}. M = {values['rules']:,} random "
        f"rules on {_N} coin flips, δ = {DELTA}, seed {values['seed']}."
    )
    if values["rules"] > 1:
        caption += " The promise for one rule is not a bound once M is above 1."
    if values["copies"]:
        caption += f" The rules are copies of {ORIGINALS} originals."
    buttons = [links.fresh_sample(values["seed"])]
    is_spreading = values["pay"] == "spread" and not values["copies"]
    if is_spreading and _WIN.keys().isdisjoint(values["hide"]):
        buttons = [Link(label="See spreading win", sets=_WIN)]
    calls = (
        snippets.call(function, {name: value.item() for name, value in given.items()} | _FIXED)
        for function, given in (each.call for each in _promises(values))
    )
    return Actions(buttons=buttons, caption=caption, code=snippets.printing(calls))


VIEW = lesson_view(
    name="why",
    title="Why a bound?",
    heading="First course",
    content=content,
    controls=controls,
    actions=actions,
    conditions=f"A sample is a set of {_N} examples. A bound may fail on at most 5% of samples.",
    notes=[
        "The promise for one rule is Clopper and Pearson's hold-out bound, and paying for all M is "
        "Occam's bound. Both need M fixed before you see the labels. The shares of samples on "
        "which they fail are calculated exactly. Logarithms are natural.",
        "Using the best k takes Maurer's bound. It covers every way of mixing the rules at once, "
        "for a fixed extra price of log 2√n, so at k = 1 it lies above Occam's. If k is more than "
        "M, all are kept. Spreading wins when many rules are about equally good. Copies stand for "
        "that: a net has countless neighbours that answer almost as it does.",
    ],
)
