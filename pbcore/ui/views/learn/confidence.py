"""Lesson 5: counting how often bounds fail, honestly and with a prior that has seen the data."""

from functools import lru_cache

import numpy as np

from pbcore.figures.lessons import confidence as figures
from pbcore.figures.lessons.series import Series
from pbcore.figures.parts import INK
from pbcore.rounding import exact
from pbcore.theory.baselines import clopper_pearson
from pbcore.theory.catalogue import BOUNDS, MAIN
from pbcore.theory.threshold_task import BEST_RULE, ThresholdTask
from pbcore.ui.content import Card, Further, Glide, Lesson, PageContent, Question, Readout
from pbcore.ui.settings.kinds import Values
from pbcore.ui.views import links, phrases
from pbcore.ui.views.learn.common import next_lesson
from pbcore.ui.views.learn.settings import SAMPLES, TEST_SET
from pbcore.validation import Array

# The useless features are needed: with one feature the cheat would hardly ever be caught.
_TASK = ThresholdTask(features=500, noise=0.4)
_N, _SHARPNESS, _RULES = 50, 500.0, len(_TASK.prior)
_SETUP = (
    "95% confidence is about samples: of all that you might draw, a share of at most δ = 0.05 "
    f"gives a bound below the true error. So draw {SAMPLES:,} samples of {_N} examples, learn a "
    f"posterior over {_RULES:,} rules from each, and count the failures. Three PAC-Bayes bounds, "
    "named for their authors, stand beside a test set for one fixed rule."
)
_FURTHER = Further(
    "Further in: by how much each bound holds or fails",
    "Each curve is a bound less the true error, sorted from the worst sample to the best. It "
    "crosses 0 at its number of failures.",
    ["margins"],
)


@lru_cache(maxsize=32)
def _experiment(seed: int) -> dict[str, Array]:
    return _TASK.experiment(n=_N, samples=SAMPLES, lam=_SHARPNESS, seed=seed)


@lru_cache(maxsize=64)
def _above_truth(seed: int, delta: float, cheat: bool) -> dict[str, Series]:
    """Each bound less the true error, for every sample."""
    got = _experiment(seed)
    # The cheat takes the posterior itself as the prior, which makes KL vanish.
    given = {"empirical_risk": got["empirical_risk"], "kl": got["kl"] * (not cheat)}
    series = {
        bound.id: Series(
            bound.name + ", cheating" * cheat,
            bound.colour,
            bound.dash,
            bound.evaluate(**given, n=_N, delta=delta, lam=_N) - got["true_risk"],
        )
        for bound in (BOUNDS[each] for each in MAIN)
    }
    by_errors = clopper_pearson(errors=np.arange(_N + 1), n=_N, delta=delta)
    test_set = by_errors[got["errors"].astype(int)] - _TASK.true_risks[BEST_RULE]
    return series | {TEST_SET: Series("Test set", INK, "solid", test_set)}


def _failures(series: Series) -> int:
    return int((series.values < 0).sum())


def _question(seed: int, delta: float) -> Question:
    got = _experiment(seed)
    honest, cheating = (_failures(_above_truth(seed, delta, c)["maurer"]) for c in (False, True))
    return Question(
        f"On how many of the {SAMPLES:,} will Maurer's bound fail? And if you cheat, and choose "
        "the prior after seeing the data?",
        f"On {honest:,}, and with the cheat on {cheating:,}. Searching {_RULES:,} rules gives a "
        f"training error of {got['empirical_risk'].mean():.2f} on average, but a true error of "
        f"{got['true_risk'].mean():.2f}. KL is the price of that search, and the cheat hides it.",
        controls=("cheat",),
    )


def content(values: Values) -> PageContent:
    delta, seed, drawn = values["delta"], values["seed"], values["samples"]
    so_far = {
        name: each._replace(values=each.values[:drawn])
        for name, each in _above_truth(seed, delta, values["cheat"]).items()
    }
    cheats = {name: values["cheat"] and name != TEST_SET for name in so_far}
    cards = [
        Card(
            each.name.removesuffix(", cheating"),
            Readout(
                value=f"{_failures(each):,}" if drawn else "?",
                detail=f"of {drawn:,} failed" if drawn else "failures",
                badge="not a bound" * cheats[name],
            ),
            "" if each.colour == INK else each.colour,
        )
        for name, each in so_far.items()
    ]
    watched = so_far[values["watch"]]
    failed = _failures(watched)
    subject = "The test-set bound" if values["watch"] == TEST_SET else f"{watched.name}'s bound"
    if cheats[values["watch"]]:
        subject = f"With the cheat, {BOUNDS[values['watch']].name}'s formula is not a bound. It"
    sentence = (
        f"{subject} fell below the true error on {failed:,} of {drawn:,} samples; "
        f"δ = {exact(delta)} allows {delta * drawn:g} on average."
    )
    if not drawn:
        sentence = (
            f"No sample is drawn yet. δ = {exact(delta)} allows a bound to fail on "
            f"{delta * SAMPLES:g} of {SAMPLES:,}, on average."
        )
    again = links.fresh_sample(seed, samples="0")
    again["label"] = "Start with fresh samples"
    return PageContent(
        lesson=Lesson(
            _SETUP,
            _question(seed, delta),
            "An honest bound keeps its promise. How does it compare with other ways to certify?",
            next_lesson("alternatives"),
            Glide(f"Draw {SAMPLES:,} samples", {"samples": str(SAMPLES)}, 6, {"samples": "0"}),
        ),
        sentence=sentence,
        cards=cards,
        figures={
            "truth": figures.tally(watched.name, failed, drawn, SAMPLES, delta),
            "margins": figures.margins(list(so_far.values()), SAMPLES, delta),
        },
        further=_FURTHER,
        actions=[again] * set(again["sets"]).isdisjoint(values["hide"]),
        notes=[
            f"Each example has {_TASK.features} features, one of them useful, and a label that is "
            f"flipped with a chance of {_TASK.noise:.0%}. The learner is a Gibbs posterior that "
            f"strongly favours the best fit, and the λ in Catoni's bound is {_N}. The cheat takes "
            "the posterior itself as the prior, so that KL is 0.",
            "δ is a ceiling, not a forecast. The test-set bound (Clopper and Pearson) covers one "
            "rule fixed in advance, and has no prior to cheat with. A PAC-Bayes bound must cover "
            "every posterior at once, which leaves room to spare for this learner.",
        ],
        caption=f"{sentence} Failures: {phrases.card_values(cards)}. Samples of {_N} examples, "
        f"seed {seed}.{' A cheating formula is not a bound.' * values['cheat']}",
    )
