"""Lesson 4: the Gibbs posterior has the best bound at its λ, and three more promises about it."""

from functools import lru_cache
from typing import Any

import numpy as np

from pbcore.figures.frames import Text, formatted, numbers
from pbcore.figures.lessons import gibbs as figures
from pbcore.rounding import readable
from pbcore.theory.catalogue import BOUNDS
from pbcore.theory.gibbs import gibbs_oracle, in_expectation, oracle_inequality, single_draw
from pbcore.theory.gibbs_learner import GibbsLearner, mean_free_energy
from pbcore.theory.threshold_task import THRESHOLDS, ThresholdTask
from pbcore.theory.validation import Array, Value
from pbcore.ui import snippets
from pbcore.ui.content import (
    Actions,
    Card,
    Further,
    Lesson,
    LessonContent,
    PageContent,
    Question,
    Ruler,
)
from pbcore.ui.settings.kinds import Values
from pbcore.ui.view import Controls
from pbcore.ui.views import links, phrases
from pbcore.ui.views.learn.common import DELTA, bar, bound_readout, lesson_view

_TASK = ThresholdTask(features=1, noise=0.2)
_N, _SAMPLES = 100, 2000
_LINEAR = BOUNDS["catoni_linear"]
_SETUP = (
    "Each of nine rules says “yes” above its own threshold. The prior gives them equal shares. The "
    f"Gibbs posterior gives more to those that fit {_N} noisy examples well: a rule's share is "
    "proportional to exp(−λ × training error)."
)
_QUESTION = Question(
    "A rival posterior shifts these shares to the left or the right. Can it get a lower bound?",
    "Never, at any λ. A rival can fit better or cost less KL, but it always loses more on the "
    "other part. The Gibbs posterior is the one that makes training error + KL ÷ λ least.",
    controls=("rival",),
)


@lru_cache(maxsize=8)
def _samples(seed: int) -> Array:
    return _TASK.empirical_risks(n=_N, samples=_SAMPLES, rng=np.random.default_rng(seed))


def _further(gibbs: GibbsLearner, lam: Value, seed: int) -> Further:
    fixed: dict[str, Any] = {"n": _N, "delta": DELTA, "lam": lam}
    # One random number makes the draw at every λ.
    chance = np.random.default_rng([seed, 1]).random()
    drawn = (gibbs.posterior.cumsum(axis=-1)[..., :-1] <= chance).sum(axis=-1)
    ratio = np.choose(drawn, gibbs.posterior.T) / _TASK.prior[drawn]
    one = single_draw(empirical_risk=_samples(seed)[0, drawn], log_ratio=np.log(ratio), **fixed)
    risk_and_kl = mean_free_energy(empirical_risks=_samples(seed), prior=_TASK.prior, lam=lam)
    expected = in_expectation(empirical_risk=risk_and_kl, kl=0, n=_N, lam=lam)
    oracle = oracle_inequality(true_risks=_TASK.true_risks, prior=_TASK.prior, **fixed)

    def card(title: str, value: Value, detail: Text, note: str) -> Card:
        return Card(title, {**bound_readout(value, detail), "note": note})

    cards = [
        card(
            "A single draw",
            one,
            formatted("for the rule with threshold {}", THRESHOLDS[drawn]),
            "Draw one rule from the posterior and keep it. For 95% of samples and draws together, "
            "its true error is under this. For a Gibbs posterior the number is the same as above.",
        ),
        card(
            "In expectation",
            expected,
            "simulated, not a proven bound",
            "A limit on the true error averaged over all samples that you might have drawn, "
            f"estimated from {_SAMPLES:,} of them. It promises nothing about this one.",
        ),
        card(
            "The oracle bound",
            oracle,
            "needs the true errors",
            "For 95% of samples the Gibbs posterior does this well. It compares with an oracle "
            "who knows each rule's true error, so it cannot be calculated for real data.",
        ),
    ]
    text = (
        "The bound above is on the posterior's error, averaged over its rules, for this one "
        "sample. Papers also make three other kinds of promise."
    )
    return Further("Further in: three more promises, and every λ", text, ["trade"], cards)


def _inputs(values: Values) -> dict[str, Any]:
    rules = {"empirical_risks": _samples(values["seed"])[0].tolist(), "prior": _TASK.prior.tolist()}
    return rules | {"n": _N, "delta": DELTA, "lam": values["lam"]}


def content(values: Values) -> LessonContent:
    # The posterior has a row for each frame, so λ must be a row and not a column.
    lam, seed = np.squeeze(values["lam"]), values["seed"]
    risks = _samples(seed)[0]
    fixed: dict[str, Any] = {"n": _N, "delta": DELTA, "lam": lam}
    gibbs = _TASK.learn(risks, lam)
    # Tilting a Gibbs posterior gives the Gibbs posterior of tilted risks.
    rival = _TASK.learn(risks - values["rival"] * (THRESHOLDS - 0.5) / values["lam"], lam)
    ours, theirs = (
        bar(name, _LINEAR, empirical_risk=q.posterior @ risks, kl=q.kl, **fixed)
        for name, q in (("Gibbs", gibbs), ("Rival", rival))
    )
    bound = np.array(ours.ends)[..., -1:]
    lams = np.geomspace(np.min(lam, initial=0.1), np.max(lam, initial=1e4), 100)
    curve = gibbs_oracle(**_inputs(values) | {"lam": lams})
    sentence = (
        "The Gibbs posterior has a KL of {:.2f}, and a true error of at most {}, with 95% "
        "confidence. The rival's bound is {}."
    )
    known = formatted(
        "We made the data, so we know that the Gibbs posterior really errs {:.3f}.", gibbs.true_risk
    )
    scale = numbers(0, np.where(bound < 0.4, 0.5, 1))
    return LessonContent(
        lesson=Lesson(
            _SETUP, _QUESTION, "What is that 95% a share of?", further=_further(gibbs, lam, seed)
        ),
        sentence=formatted(sentence, gibbs.kl, ours.total, theirs.total),
        remark=formatted(phrases.sentences, known, phrases.caveat(bound)),
        figures={
            "rules": figures.over_rules(gibbs.posterior, rival.posterior, risks),
            "trade": figures.trade_off(lams, _TASK.learn(risks, lams), curve, values["lam"], bound),
        },
        ruler=Ruler(phrases.PARTS, "bound", scale, [ours, theirs]),
    )


def actions(values: Values, shown: PageContent) -> Actions:
    return Actions(
        buttons=[links.fresh_sample(values["seed"])],
        caption=f"{shown.sentence} Catoni's linear bound at λ = {readable(values['lam'])}, if "
        f"fixed beforehand, n = {_N}, rival tilted by {readable(values['rival'])}, seed "
        f"{values['seed']}.",
        code=f"print({snippets.call('gibbs_oracle', _inputs(values))})",
    )


VIEW = lesson_view(
    name="gibbs",
    title="Gibbs posterior",
    content=content,
    controls=lambda values: Controls(main=["rival", "lam"], folded=["seed"]),
    actions=actions,
    conditions="These bounds hold only if λ is set before you see the examples.",
    notes=[
        "The labels follow the rule at 0.5, and each is flipped with a chance of one in five. "
        "The bound is Catoni's linear one: training error + λ/(8n) + (log(1/δ) + KL)/λ, where "
        f"n = {_N} is the number of examples and δ = {DELTA} the failure chance. By the "
        "formula of Donsker and Varadhan, a rival's bound exceeds the Gibbs posterior's by "
        "exactly its KL from the Gibbs posterior, divided by λ."
    ],
)
