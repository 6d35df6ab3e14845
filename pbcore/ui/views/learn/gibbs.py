"""Lesson 4: the Gibbs posterior has the best bound at its λ, and three more promises about it."""

from functools import lru_cache
from typing import Any

import numpy as np

from pbcore.figures.lessons import gibbs as figures
from pbcore.rounding import exact
from pbcore.theory.catalogue import BOUNDS
from pbcore.theory.divergences import categorical_kl
from pbcore.theory.gibbs import gibbs_oracle, in_expectation, oracle_inequality, single_draw
from pbcore.theory.threshold_task import THRESHOLDS, GibbsLearner, ThresholdTask
from pbcore.ui import snippets
from pbcore.ui.content import Card, Further, Lesson, PageContent, Question, Readout
from pbcore.ui.settings.kinds import Values
from pbcore.ui.views import links, phrases
from pbcore.ui.views.learn.common import DELTA, bar, bound_readout, next_lesson, ruler
from pbcore.validation import Array

_TASK = ThresholdTask(features=1, noise=0.2)
_N, _SAMPLES = 100, 2000
_LINEAR = BOUNDS["catoni_linear"]
_SETUP = (
    f"Nine rules say “yes” above a threshold, and each has its training error on {_N} noisy "
    "examples. The prior gives them equal shares. The Gibbs posterior gives more to those that "
    "fit, and λ says how much more: a rule's share is proportional to exp(−λ × training error)."
)
_QUESTION = Question(
    "A rival posterior moves its shares to the left or the right. Can it beat the Gibbs "
    "posterior's bound?",
    "Never, at any λ. A rival can fit better or cost less KL, but it always loses more on the "
    "other part. The Gibbs posterior is the one that makes training error + KL ÷ λ least.",
    controls=("rival",),
)


@lru_cache(maxsize=8)
def _samples(seed: int) -> Array:
    return _TASK.empirical_risks(n=_N, samples=_SAMPLES, rng=np.random.default_rng(seed))


def _further(gibbs: GibbsLearner, lam: float, seed: int) -> Further:
    fixed: dict[str, Any] = {"n": _N, "delta": DELTA, "lam": lam}
    drawn = np.random.default_rng([seed, 1]).choice(len(THRESHOLDS), p=gibbs.posterior)
    log_ratio = np.log(gibbs.posterior[drawn] / _TASK.prior[drawn])
    one = single_draw(empirical_risk=_samples(seed)[0, drawn], log_ratio=log_ratio, **fixed)
    every = _TASK.learn(_samples(seed), lam)
    expected = in_expectation(
        empirical_risk=every.empirical_risk.mean(), kl=every.kl.mean(), n=_N, lam=lam
    )
    oracle = oracle_inequality(true_risks=_TASK.true_risks, prior=_TASK.prior, **fixed)

    def card(title: str, readout: Readout, note: str) -> Card:
        readout["note"] = note
        return Card(title, readout)

    cards = [
        card(
            "A single draw",
            bound_readout(one, f"for the rule at {THRESHOLDS[drawn]}"),
            "Draw one rule from the posterior and keep it. For 95% of samples and draws together, "
            "its true error is under this. For a Gibbs posterior the number is the same as above.",
        ),
        card(
            "In expectation",
            bound_readout(expected, "simulated, not a proven bound"),
            "A limit on the true error averaged over all samples that you might have drawn, "
            f"estimated from {_SAMPLES:,} of them. It promises nothing about this one.",
        ),
        card(
            "The oracle bound",
            bound_readout(oracle, "needs the true errors"),
            "For 95% of samples the Gibbs posterior does this well. It compares with an oracle "
            "who knows each rule's true error, so it cannot be calculated for real data.",
        ),
    ]
    text = (
        "The bound above is on the posterior's error, averaged over its rules, for this one "
        "sample. Papers also make three other kinds of promise."
    )
    return Further("Further in: three more promises, and every λ", text, ["trade"], cards)


def content(values: Values) -> PageContent:
    lam, seed = values["lam"], values["seed"]
    risks, prior = _samples(seed)[0], _TASK.prior
    fixed: dict[str, Any] = {"n": _N, "delta": DELTA, "lam": lam}
    gibbs = _TASK.learn(risks, lam)
    rival = gibbs.posterior * np.exp(values["rival"] * (THRESHOLDS - 0.5))
    rival /= rival.sum()
    ours, theirs = (
        bar(name, _LINEAR, empirical_risk=float(q @ risks), kl=categorical_kl(q, prior), **fixed)
        for name, q in (("Gibbs", gibbs.posterior), ("Rival", rival))
    )
    given = {"empirical_risks": risks.tolist(), "prior": prior.tolist()} | fixed
    bound = gibbs_oracle(**given)
    lams = np.geomspace(min(0.1, lam), max(1e4, lam), 100)
    curve = gibbs_oracle(**given | {"lam": lams})
    sentence = (
        f"At λ = {exact(lam)}, if fixed before seeing the sample, KL is {gibbs.kl:.2f} and the "
        f"Gibbs posterior's true error is at most {ours.total}, with 95% confidence. It is really "
        f"{gibbs.true_risk:.3f}. The rival's bound is {theirs.total}.{phrases.caveat(bound)}"
    )
    return PageContent(
        lesson=Lesson(
            _SETUP,
            _QUESTION,
            "Every bound so far came with 95% confidence. What is that 95% of?",
            next_lesson("confidence"),
        ),
        sentence=sentence,
        figures={
            "rules": figures.over_rules(gibbs.posterior, rival, risks),
            "trade": figures.trade_off(lams, _TASK.learn(risks, lams), curve, lam, bound),
        },
        ruler=ruler([ours, theirs], "price of the sample at this λ", 0.5 if bound < 0.4 else 1),
        further=_further(gibbs, lam, seed),
        actions=[links.fresh_sample(seed)],
        notes=[
            "The labels follow the rule at 0.5, and each is flipped with a chance of one in five. "
            "The bound is Catoni's linear one: training error + λ/(8n) + (log(1/δ) + KL)/λ, where "
            f"n = {_N} is the number of examples and δ = {DELTA} the chance of failure. By the "
            "formula of Donsker and Varadhan, a rival's bound exceeds the Gibbs posterior's by "
            "exactly its KL from the Gibbs posterior, divided by λ."
        ],
        caption=f"{sentence} Catoni's linear bound, n = {_N}, rival tilted by "
        f"{exact(values['rival'])}, seed {seed}.",
        code=f"print({snippets.call('gibbs_oracle', given)})",
    )
