"""Lesson 1: the best of many random rules looks good, and a bound must pay for the search."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pbcore.figures.lessons.series import FAILED, Series
from pbcore.figures.lessons.why import search
from pbcore.figures.parts import FIRST
from pbcore.rounding import round_up
from pbcore.theory import coin_flips
from pbcore.theory.baselines import clopper_pearson, occam
from pbcore.theory.bounds import maurer
from pbcore.theory.catalogue import BOUNDS
from pbcore.theory.coin_flips import TRUE_RISK
from pbcore.ui import snippets
from pbcore.ui.content import Card, Glide, Lesson, PageContent, Question, Readout
from pbcore.ui.settings.kinds import Values
from pbcore.ui.views import links, phrases
from pbcore.ui.views.learn.common import DELTA, next_lesson
from pbcore.ui.views.learn.settings import MOST_RULES
from pbcore.validation import Array

_N = 50
_FIXED = {"n": _N, "delta": DELTA}
_SETUP = (
    f"A coin gives {_N} examples their labels, so every rule is wrong on half of all new ones: its "
    "true error is 0.5. You try M random rules, and keep the one with the least training error. "
    "A bound is a promise that the true error is at most some number, and it may fail on only 5% "
    f"of the samples of {_N} that you could have had."
)


class _Promise(NamedTuple):
    """One way to bound the true error, for each number of rules so far."""

    series: Series
    readout: Readout
    sentence: str
    call: str


@lru_cache(maxsize=32)
def _errors(seed: int) -> Array:
    return coin_flips.rule_errors(n=_N, rules=MOST_RULES, seed=seed)


@lru_cache(maxsize=1)
def _test_set_bounds() -> Array:
    return np.asarray(clopper_pearson(errors=np.arange(_N + 1), **_FIXED))


def _fails(by_errors: Array, rules: int) -> str:
    chance = coin_flips.failure_chance(by_errors, rules)
    return "over 99.9%" if chance > 0.999 else f"{chance:.1%}"


def _verdict(value: float) -> str:
    return "false" if value < TRUE_RISK else "true"


def _for_one_rule(errors: Array, counts: NDArray[np.int64]) -> _Promise:
    by_errors, rules = _test_set_bounds(), len(errors)
    values = by_errors[np.minimum.accumulate(errors)[counts - 1].astype(int)]
    name, printed = "Promise for one rule", round_up(values[-1])
    sentence = (
        f"The best of {rules:,} rules has training error {errors.min() / _N:.2f}. The bound for "
        f"one rule, misapplied to it, promises {printed} or less, which is {_verdict(values[-1])}"
        f"{' only by luck' * bool(values[-1] >= TRUE_RISK)}."
    )
    if rules == 1:
        sentence = (
            f"One rule, chosen beforehand, has training error {errors[0] / _N:.2f}. Its bound "
            f"promises a true error of {printed} or less, which is {_verdict(values[-1])}."
        )
    detail = f"fails on {_fails(by_errors, rules)} of samples"
    return _Promise(
        Series(name, FAILED, "dash", values),
        Readout(value=printed, badge="not a bound" * (rules > 1), detail=detail),
        sentence,
        snippets.call("clopper_pearson", {"errors": int(errors.min()), **_FIXED}),
    )


def _paying_log(errors: Array, counts: NDArray[np.int64]) -> _Promise:
    rules, best = len(errors), np.minimum.accumulate(errors)[counts - 1] / _N
    values = np.asarray(occam(empirical_risk=best, bits=np.log2(counts), **_FIXED))
    now = {"empirical_risk": float(best[-1]), "bits": math.log2(rules), **_FIXED}
    by_errors = np.asarray(occam(**now | {"empirical_risk": np.arange(_N + 1) / _N}))
    printed = round_up(values[-1])
    return _Promise(
        Series("Paying log M", FIRST, "dot", values),
        Readout(value=printed, detail=f"fails on {_fails(by_errors, rules)} of samples"),
        f"Sharing the 5% among all the rules tried costs log M = {math.log(rules):.2f}. The bound "
        f"then promises {printed} or less for the best one, which is {_verdict(values[-1])}.",
        snippets.call("occam", now),
    )


def _spreading(errors: Array, counts: NDArray[np.int64], most: int) -> _Promise:
    kept = np.minimum(most, counts)
    risks = [np.sort(errors[:m])[:k].mean() / _N for m, k in zip(counts, kept, strict=True)]
    kl = np.log(counts / kept)
    values = np.asarray(maurer(empirical_risk=risks, kl=kl, **_FIXED))
    printed, style = round_up(values[-1]), BOUNDS["maurer"]
    return _Promise(
        Series("Spread over k", style.colour, style.dash, values),
        Readout(value=printed, detail=f"costs KL = {kl[-1]:.2f}"),
        f"Asking one of the best {kept[-1]:,} at random has training error {risks[-1]:.2f}, and "
        f"costs log(M/k) = {kl[-1]:.2f} in place of log M = {math.log(len(errors)):.2f}. That cost "
        f"is called KL, and the result, {printed}, is a PAC-Bayes bound.",
        snippets.call(
            "maurer", {"empirical_risk": float(risks[-1]), "kl": float(kl[-1]), **_FIXED}
        ),
    )


def _question(errors: Array) -> Question:
    return Question(
        f"How low will the training error go with {MOST_RULES:,} rules, and will the promise for "
        "one rule still hold?",
        f"It falls to {errors.min() / _N:.2f} by luck alone, and that promise fails on "
        f"{_fails(_test_set_bounds(), MOST_RULES)} of samples. A bound has to pay for the search: "
        "choose “Pay log M for it”, then “Spread over k rules”.",
        controls=("rules", "pay"),
    )


def content(values: Values) -> PageContent:
    rules, pay, every = values["rules"], values["pay"], _errors(values["seed"])
    errors = every[:rules]
    counts = np.minimum(np.unique(np.geomspace(1, MOST_RULES, 150).round()), rules).astype(int)
    promises = [_for_one_rule(errors, counts)]
    if pay != "nothing":
        promises.append(_paying_log(errors, counts))
    if pay == "spread":
        promises.append(_spreading(errors, counts, values["spread"]))
    fit = Readout(value=f"{errors.min() / _N:.2f}", detail="the true error is 0.5")
    cards = [Card("Training error", fit)]
    cards += [Card(each.series.name, each.readout, each.series.colour) for each in promises]
    return PageContent(
        lesson=Lesson(
            _SETUP,
            _question(every),
            "On coin flips there is nothing to certify. What if there is something to learn?",
            next_lesson("two_weights"),
            Glide(f"Try {MOST_RULES:,} rules", {"rules": str(MOST_RULES)}, 5, {"rules": "1"}),
        ),
        sentence=promises[-1].sentence,
        cards=cards,
        figures={"search": search(every / _N, counts, [each.series for each in promises])},
        actions=[links.fresh_sample(values["seed"])],
        notes=[
            "The promise for one rule is Clopper and Pearson's test-set bound, and paying log M is "
            "Occam's. Both need M fixed before seeing the labels. The shares of samples on which "
            "they fail are calculated exactly. Logarithms are natural.",
            "Spreading uses Maurer's bound. It covers every way of spreading at once, for a fixed "
            "extra price, so at k = 1 it lies above Occam's. If k is more than M, all M are kept.",
        ],
        caption=f"{promises[-1].sentence} {phrases.card_values(cards)}. M = {rules:,} random rules "
        f"on {_N} coin flips, δ = {DELTA}, seed {values['seed']}."
        f"{' The promise for one rule is not a bound once M is above 1.' * (rules > 1)}",
        code="\n".join(f"print({each.call})" for each in promises),
    )
