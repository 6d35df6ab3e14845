"""Lesson 2: the Gibbs posterior, and four kinds of promise about it."""

from functools import lru_cache
from typing import Any

import numpy as np

from pbcore.figures import lessons
from pbcore.rounding import exact, is_vacuous, round_up
from pbcore.theory.bounds import catoni_linear
from pbcore.theory.catalogue import BOUNDS
from pbcore.theory.divergences import categorical_kl
from pbcore.theory.gibbs import gibbs_oracle, in_expectation, oracle_inequality, single_draw
from pbcore.theory.threshold_task import THRESHOLDS, ThresholdTask
from pbcore.ui import snippets
from pbcore.ui.content import Card, PageContent, Readout
from pbcore.ui.settings.kinds import Values
from pbcore.ui.views import links, phrases
from pbcore.validation import Array

_TASK = ThresholdTask(features=1, noise=0.2)
_N, _DELTA, _SAMPLES = 100, 0.05, 2000


@lru_cache(maxsize=8)
def _samples(seed: int) -> Array:
    return _TASK.empirical_risks(n=_N, samples=_SAMPLES, rng=np.random.default_rng(seed))


def _card(title: str, value: float, detail: str, note: str, colour: str = "") -> Card:
    badge = "vacuous" * is_vacuous(value)
    return Card(
        title, Readout(value=round_up(value), badge=badge, detail=detail, note=note), colour
    )


def content(values: Values) -> PageContent:
    lam, seed = values["lam"], values["seed"]
    risks, prior = _samples(seed)[0], _TASK.prior
    fixed: dict[str, Any] = {"n": _N, "delta": _DELTA, "lam": lam}
    gibbs, averaged = _TASK.learn(risks, lam), _TASK.learn(_samples(seed), lam)
    given = {"empirical_risks": risks.tolist(), "prior": prior.tolist()} | fixed
    bound = gibbs_oracle(**given)

    rival = gibbs.posterior * np.exp(values["rival"] * (THRESHOLDS - 0.5))
    rival /= rival.sum()
    rival_bound = catoni_linear(
        empirical_risk=rival @ risks, kl=categorical_kl(rival, prior), **fixed
    )

    drawn = np.random.default_rng([seed, 1]).choice(len(prior), p=gibbs.posterior)
    log_ratio = np.log(gibbs.posterior[drawn] / prior[drawn])
    expected = in_expectation(
        empirical_risk=averaged.empirical_risk.mean(), kl=averaged.kl.mean(), n=_N, lam=lam
    )
    lams = np.geomspace(min(0.1, lam), max(1e4, lam), 100)
    curve = gibbs_oracle(**given | {"lam": lams})

    return PageContent(
        sentence=f"At λ = {exact(lam)} the Gibbs posterior has empirical risk "
        f"{gibbs.empirical_risk:.3f} and KL {gibbs.kl:.2f}, for a bound of {round_up(bound)} on "
        f"its true risk of {gibbs.true_risk:.3f}. The rival's bound is {round_up(rival_bound)}."
        f"{phrases.caveat(bound)}",
        cards=[
            _card(
                "The average",
                bound,
                "bounds the posterior's risk",
                "For 95% of samples, the risk averaged over the posterior is under this.",
                BOUNDS["catoni_linear"].colour,
            ),
            _card(
                "A single draw",
                single_draw(empirical_risk=risks[drawn], log_ratio=log_ratio, **fixed),
                f"bounds the drawn rule, {THRESHOLDS[drawn]}",
                "For 95% of samples and draws together, the one rule drawn has a risk under this. "
                "For a Gibbs posterior the number is the average's; the promise is not.",
            ),
            _card(
                "In expectation",
                expected,
                "simulated, not a certificate",
                f"Estimated from {_SAMPLES:,} samples. It limits the risk averaged over all "
                "samples, and promises nothing about this one.",
            ),
            _card(
                "The oracle bound",
                oracle_inequality(true_risks=_TASK.true_risks, prior=prior, **fixed),
                "needs the true risks",
                "For 95% of samples, the Gibbs posterior does this well: nearly as well as the "
                "best posterior that knows the truth.",
            ),
        ],
        figures={
            "rules": lessons.posterior_over_rules(gibbs.posterior, rival, risks, _TASK.true_risks),
            "trade": lessons.trade_off(lams, _TASK.learn(risks, lams), curve, lam, bound),
        },
        exercise=(
            "Shift the rival to the left and to the right. Can it beat the Gibbs posterior's "
            "bound?",
            "Never. By the formula of Donsker and Varadhan, any posterior's bound exceeds the "
            "Gibbs posterior's by exactly its KL from the Gibbs posterior, divided by λ.",
        ),
        notes=[
            f"Nine rules say “yes” above a threshold. The labels follow the rule at 0.5, with a "
            f"fifth of them flipped, and the sample has {_N} examples. The Gibbs posterior weighs "
            "each rule by exp(−λ × its empirical risk): near λ = 0 it is the uniform prior, and at "
            "large λ the best fit. Each bound holds for a λ fixed before seeing the sample, so "
            "the bottom of the curve is hindsight."
        ],
        links={"Sample": [links.fresh_sample(seed)]},
        code=f"print({snippets.call('gibbs_oracle', given)})",
    )
