"""Lesson 3: counting how often bounds fail, honestly and with a prior that has seen the data."""

from functools import lru_cache

import numpy as np

from pbcore.figures import lessons
from pbcore.figures.lessons import Series
from pbcore.figures.parts import INK
from pbcore.rounding import exact
from pbcore.theory.baselines import clopper_pearson
from pbcore.theory.catalogue import BOUNDS, MAIN
from pbcore.theory.threshold_task import BEST_RULE, ThresholdTask
from pbcore.ui.content import Card, PageContent, Readout
from pbcore.ui.settings.kinds import Values
from pbcore.ui.views import links
from pbcore.validation import Array

# The useless features are needed: with one feature the cheat would hardly ever be caught.
_TASK = ThresholdTask(features=500, noise=0.4)
_N, _SAMPLES, _SHARPNESS = 50, 1000, 500.0


@lru_cache(maxsize=32)
def _experiment(seed: int) -> dict[str, Array]:
    return _TASK.experiment(n=_N, samples=_SAMPLES, lam=_SHARPNESS, seed=seed)


def content(values: Values) -> PageContent:
    delta, cheat, got = values["delta"], values["cheat"], _experiment(values["seed"])
    # The cheat takes the posterior itself as the prior, which makes KL vanish.
    kl = 0 * got["kl"] if cheat else got["kl"]
    series = [
        Series(
            bound.name + ", cheating" * cheat,
            bound.colour,
            bound.dash,
            bound.evaluate(empirical_risk=got["empirical_risk"], kl=kl, n=_N, delta=delta, lam=_N),
        )
        for bound in (BOUNDS[each] for each in MAIN)
    ]
    by_errors = clopper_pearson(errors=np.arange(_N + 1), n=_N, delta=delta)
    series.append(Series("Test set", INK, "solid", by_errors[got["errors"].astype(int)]))
    truths = [got["true_risk"]] * len(MAIN) + [np.full(_SAMPLES, _TASK.true_risks[BEST_RULE])]
    failures = [
        int((each.values < truth).sum()) for each, truth in zip(series, truths, strict=True)
    ]
    maurer = MAIN.index("maurer")

    subject = "Maurer's formula, which is now not a bound," if cheat else "Maurer's bound"
    return PageContent(
        sentence=f"{subject} fell below the true risk on {failures[maurer]} of {_SAMPLES:,} fresh "
        f"samples; δ = {exact(delta)} allows {delta * _SAMPLES:g} on average.",
        cards=[
            Card(
                each.name,
                Readout(
                    value=str(count),
                    detail=f"of {_SAMPLES:,} failed",
                    badge="not a bound" * (cheat and each is not series[-1]),
                ),
                "" if each.colour == INK else each.colour,
            )
            for each, count in zip(series, failures, strict=True)
        ],
        figures={
            "truth": lessons.against_truth(series[maurer], truths[maurer]),
            "margins": lessons.margins(series, truths, delta),
        },
        exercise=(
            "Guess how often Maurer fails if the prior is chosen after seeing the data, then tick "
            "the box.",
            "At δ = 0.05, more than half of the time. Among 4,500 rules some fit any 50 labels by "
            "luck. KL is the price of that search, and a prior that has seen the data hides it.",
        ),
        notes=[
            "95% is about samples: of all that you might draw, at most 5% give a wrong bound. Each "
            "sample here has 50 examples with 500 features, one of them useful, and 40% of the "
            "labels flipped. The learner is a sharp Gibbs posterior, and Catoni's λ is 50.",
            "The test-set bound (Clopper-Pearson) is for one rule fixed in advance. It wastes "
            "almost nothing, so it fails at nearly the rate δ; PAC-Bayes covers every posterior "
            "at once, and fails far less often.",
        ],
        links={"Samples": [links.fresh_sample(values["seed"])]},
    )
