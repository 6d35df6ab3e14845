"""The best of many random rules looks good, and a bound must pay for the search."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache, partial
from typing import NamedTuple

import numpy as np

from pbcore.figures import parts
from pbcore.figures.frames import Text, either, format_text, numbers
from pbcore.figures.parts import FIRST, GREY, INK, Axis, Figure
from pbcore.theory.baselines import clopper_pearson, occam
from pbcore.theory.bounds.maurer import maurer
from pbcore.theory.catalogue import BOUNDS
from pbcore.theory.validation import Array, Count, Integers, Value
from pbcore.ui import snippets
from pbcore.ui.content import Actions, Card, Link, PageContent, Readout
from pbcore.ui.settings.common import SEED
from pbcore.ui.settings.kinds import Choice, Flag, Number, Values
from pbcore.ui.views import links, phrases
from pbcore.ui.views.learn.common import DELTA, bound_text, unless_hidden
from pbcore.ui.views.learn.drawing import FAILED, Series
from pbcore.ui.views.learn.lesson import Glide, Lesson, LessonContent, LessonView, Question

_N, _MOST_RULES, _ORIGINALS = 50, 1000, 10
#: Of every rule, since the labels are coin flips.
TRUE_RISK = 0.5
_FIXED = {"n": _N, "delta": DELTA}
_RANGE = (1, _MOST_RULES)
_RULES = Number(
    name="rules", label="Rules tried M", default=1, limits=_RANGE, slider=_RANGE, whole=True
)
_MAIN = [
    _RULES,
    Choice(
        name="pay",
        label="What to do about the search",
        default="nothing",
        options={"nothing": "Ignore it", "log": "Pay for all M", "spread": "Use the best k"},
        buttons=True,
    ),
    replace(_RULES, name="spread", label="Rules kept k", default=10),
]
_FOLDED = [
    Flag(name="copies", label=f"Rules are copies of {_ORIGINALS} originals", default=False),
    SEED,
]
_SETUP = (
    f"Coin flips give {_N} examples their labels, so every rule that guesses them has a true error "
    "of 0.5. You try M random rules and keep the one with the lowest training error. A bound is a "
    "promise that the true error is at most some number."
)
#: The numbers of rules at which the curves have a point.
_COUNTS = np.unique(np.geomspace(1, _MOST_RULES, 60).round()).astype(int)
#: Keeps every copy of the best original.
_WIN = {"copies": "1", "rules": str(_MOST_RULES), "spread": str(_MOST_RULES // _ORIGINALS)}


def rule_errors(*, n: int, rules: int, seed: int) -> Array:
    """How many of n coin flips each of `rules` independent random guessers gets wrong."""
    rng = np.random.default_rng(seed)
    labels, guesses = rng.integers(2, size=n), rng.integers(2, size=(rules, n))
    return np.asarray((guesses != labels).sum(axis=1), dtype=float)


def mean_of_best(errors: Array, tried: Integers, kept: Count) -> Array:
    """The mean errors of the best `kept` among the first `tried` rules. Both may be arrays.

    >>> mean_of_best(np.array([5, 2, 4, 1]), tried=np.array([2, 3, 4]), kept=2)
    array([3.5, 3. , 1.5])
    """
    # A rule adds 1 for each count that it exceeds, which saves a sort for each `tried`.
    within = np.cumsum(errors[:, None] <= np.arange(errors.max()), axis=0)[tried - 1]
    return np.asarray(np.maximum(np.expand_dims(kept, -1) - within, 0).sum(axis=-1) / kept)


def failure_chance(by_errors: Array, rules: int) -> float:
    """The chance that a promise about the best of `rules` guessers lies under the true risk.

    `by_errors[k]` is what is promised after k errors, and does not fall as k grows.

    >>> failure_chance(np.array([0.4, 0.7, 1.0]), rules=2)
    0.4375
    """
    n = len(by_errors) - 1
    one_rule = sum(math.comb(n, int(k)) for k in np.flatnonzero(by_errors < TRUE_RISK)) / 2**n
    return round(-math.expm1(rules * math.log1p(-one_rule)), 15)


class _Promise(NamedTuple):
    """One way to bound the true error, for each number of rules so far."""

    series: Series
    readout: Readout
    sentence: Text
    #: The library's function for it, and its arguments for all the rules tried.
    call: tuple[str, dict[str, Array | Integers]]
    remark: Text = ""


@lru_cache(maxsize=32)
def _errors(seed: int, originals: int) -> Array:
    """The rules after the first `originals` repeat those in turn."""
    errors = rule_errors(n=_N, rules=_MOST_RULES, seed=seed)
    return np.resize(errors[:originals], _MOST_RULES)


def _originals(values: Values) -> int:
    return _ORIGINALS if values["copies"] else _MOST_RULES


@cache
def _hold_out_bounds() -> Array:
    return clopper_pearson(errors=np.arange(_N + 1), **_FIXED)


def _failure_text(by_errors: Array, rules: int) -> str:
    chance = failure_chance(by_errors, rules)
    if 0 < chance < 0.0005:
        return "fails on under 0.1% of samples"
    return f"fails on {'over 99.9%' if chance > 0.999 else f'{chance:.1%}'} of samples"


def _promise_text(value: Value) -> Text:
    verdict = either(value < TRUE_RISK, "false", "true")
    return format_text("a true error of at most {}, which is {}", bound_text(value), verdict)


def _for_one_rule(best: Integers, rules: Count, originals: Count) -> _Promise:
    values, is_search = _hold_out_bounds()[best], rules > 1
    now = values[..., -1:]
    fails = format_text(partial(_failure_text, _hold_out_bounds()), originals)
    subject = either(
        is_search,
        format_text("The best of {:,} rules, taken for the only one,", rules),
        "With one rule there is no search. Its bound",
    )
    luck = either(is_search & (now >= TRUE_RISK), " only by luck", "")
    return _Promise(
        Series("Promise for one rule", FAILED, "dash", values),
        Readout(value=bound_text(now), detail=fails, badge=either(is_search, "not a bound", "")),
        format_text("{} promises {}{}.", subject, _promise_text(now), luck),
        ("clopper_pearson", {"errors": best[..., -1]}),
    )


def _for_all_m(best: Integers, counts: Integers, originals: Count) -> _Promise:
    risks, bits = best / _N, np.log2(counts)
    values = occam(empirical_risk=risks, bits=bits, **_FIXED)
    by_errors = occam(empirical_risk=np.arange(_N + 1) / _N, bits=bits[..., -1:], **_FIXED)
    fails = format_text(_failure_text, list(np.atleast_2d(by_errors)), originals)
    return _Promise(
        Series("Paying for all M", FIRST, "dot", values),
        Readout(value=bound_text(values[..., -1]), detail=fails),
        format_text(
            "A bound that covers every rule tried pays log M = {:.2f}. It promises {}.",
            np.log(counts[..., -1]),
            _promise_text(values[..., -1]),
        ),
        ("occam", {"empirical_risk": risks[..., -1], "bits": bits[..., -1]}),
    )


def _for_best_k(
    errors: Array, best: Integers, counts: Integers, most: Count, rival: Value
) -> _Promise:
    """`rival` is the bound that pays for all M."""
    kept = np.minimum(most, counts)
    risks, kls = mean_of_best(errors, counts, kept) / _N, np.log(counts / kept)
    values, style = maurer(empirical_risk=risks, kl=kls, **_FIXED), BOUNDS["maurer"]
    k, risk, kl, value = (each[..., -1] for each in (kept, risks, kls, values))
    worse = risk - best[..., -1] / _N
    fit = either(worse > 1e-9, format_text("fits worse by {:.2g}", worse), "fits just as well")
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
        Readout(value=bound_text(value), detail=format_text("pays KL = {:.2f}", kl)),
        format_text(sentence, k, risk, kl, bound_text(value)),
        ("maurer", {"empirical_risk": risk, "kl": kl}),
        format_text(remark, verdict, np.log(k), np.log(2 * np.sqrt(_N)), fit),
    )


def _promises(values: Values) -> list[_Promise]:
    rules, errors = np.int64(values["rules"]), _errors(values["seed"], _originals(values))
    counts, originals = np.minimum(_COUNTS, rules), np.minimum(rules, _originals(values))
    best = np.minimum.accumulate(errors)[counts - 1].astype(int)
    promises = [_for_one_rule(best, rules, originals)]
    if values["pay"] != "nothing":
        promises.append(_for_all_m(best, counts, originals))
    if values["pay"] == "spread":
        rival = promises[-1].series.values[..., -1]
        promises.append(_for_best_k(errors, best, counts, np.int64(values["spread"]), rival))
    return promises


def _figure(risks: Array, counts: Integers, promises: Sequence[Series]) -> Figure:
    """The rules' `risks` up to the last of `counts`. A promise has a value for each count."""
    tried = counts[..., -1:]
    x = Axis("Rules tried M", 0.9, 1.15 * len(risks), log=True)
    y = Axis("Error", 0.15, 0.9)
    order = np.arange(1.0, len(risks) + 1)
    seen = np.where(order <= tried, risks, np.nan)
    best = np.minimum.accumulate(risks)[counts - 1]
    across, (low, high) = [x.low, x.high], np.quantile(risks, [0.05, 0.95])
    outline = [*across, *across[::-1]], [low, low, high, high]
    usual = parts.line("usual", *outline, name="Most rules land in this band", width=0)
    traces = [
        parts.shade(usual, 0.13),
        parts.points("rules", order, seen, name="One rule", colour=GREY, size=5, opacity=0.4),
        parts.line("true", across, [TRUE_RISK] * 2, name="True error", colour=INK),
    ]
    fit = Series("Best training error", GREY, "solid", best)
    for i, each in enumerate([fit, *promises]):
        name, colour, last = f"{each.name}, now", each.colour, each.values[..., -1:]
        now = parts.points(f"now{i}", tried, last, name=name, colour=colour, size=13)
        now = parts.with_meta(parts.keep_in_view(now, x, y), drag={"x": "rules"} if i == 0 else {})
        # A thin line leads from the marker to the name, so the figure reads well at one rule too.
        ends = numbers(tried, x.high), numbers(last, last)
        level = parts.line(f"level{i}", *ends, name=name, colour=colour, width=1)
        curve = each.line(f"curve{i}", counts.astype(float)) | {"showlegend": False}
        traces += [parts.with_meta(level, label=each.name), curve, now]
    title = "Each grey dot is the training error of one rule"
    return parts.figure(title, x, y, traces, labelled="ends")


def content(values: Values) -> LessonContent:
    rules, promises = np.int64(values["rules"]), _promises(values)
    risks = _errors(values["seed"], _originals(values)) / _N
    best = format_text("{:.2f}", np.minimum.accumulate(risks)[rules - 1])
    cards = [Card("Training error", Readout(value=best, detail="of the best rule so far"))]
    cards += [Card(each.series.name, each.readout, each.series.colour) for each in promises]
    fails = _failure_text(_hold_out_bounds(), _originals(values))
    question = Question(
        f"How low will the training error go with {_MOST_RULES:,} rules? Will the promise for one "
        "rule still hold?",
        f"It falls to {risks.min():.2f} by luck alone, and that promise {fails}. A bound has to "
        "pay for the search: choose “Pay for all M”, then “Use the best k”.",
        controls=("rules", "pay"),
    )
    glide = Glide(f"Try {_MOST_RULES:,} rules", {"rules": str(_MOST_RULES)}, 5, {"rules": "1"})
    figure = _figure(risks, np.minimum(_COUNTS, rules), [each.series for each in promises])
    return LessonContent(
        lesson=Lesson(_SETUP, question, "What if there is something to learn?", glide),
        sentence=promises[-1].sentence,
        remark=promises[-1].remark,
        cards=cards,
        figures={"search": figure},
    )


def actions(values: Values, shown: PageContent) -> Actions:
    caption = (
        f"{shown.sentence} {phrases.card_values(shown.cards)}. M = {values['rules']:,} random "
        f"rules on {_N} coin flips, δ = {DELTA}, seed {values['seed']}."
    )
    if values["rules"] > 1:
        caption += " The promise for one rule is not a bound once M is above 1."
    if values["copies"]:
        caption += f" The rules are copies of {_ORIGINALS} originals."
    buttons = [links.fresh_sample(values["seed"])]
    if values["pay"] == "spread" and not values["copies"]:
        buttons = unless_hidden(Link(label="See spreading win", sets=_WIN), values) or buttons
    calls = (
        snippets.call(function, {name: value.item() for name, value in given.items()} | _FIXED)
        for function, given in (each.call for each in _promises(values))
    )
    return Actions(buttons=buttons, caption=caption, code=snippets.print_calls(calls))


VIEW = LessonView(
    name="why",
    title="Why a bound?",
    heading="First course",
    content=content,
    main=_MAIN,
    folded=_FOLDED,
    unused=lambda values: [] if values["pay"] == "spread" else ["spread"],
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
