"""Lesson 5: counting how often bounds fail, honestly and with a prior that has seen the data."""

from functools import lru_cache

import numpy as np

from pbcore.figures.frames import either, formatted
from pbcore.figures.lessons import confidence as figures
from pbcore.figures.lessons.series import Series
from pbcore.figures.parts import INK
from pbcore.rounding import confidence, readable
from pbcore.theory.baselines import clopper_pearson_curve
from pbcore.theory.bounds.maurer import kl_budget
from pbcore.theory.catalogue import BOUNDS, MAIN
from pbcore.theory.divergences import bernoulli_kl
from pbcore.theory.threshold_task import BEST_RULE, ThresholdTask
from pbcore.theory.validation import Array, Value
from pbcore.ui.content import (
    Actions,
    Card,
    Further,
    Glide,
    Lesson,
    LessonContent,
    PageContent,
    Question,
    Readout,
)
from pbcore.ui.settings.kinds import Values
from pbcore.ui.view import Controls
from pbcore.ui.views import links, phrases
from pbcore.ui.views.learn.common import lesson_view
from pbcore.ui.views.learn.settings import SAMPLES, TEST_SET

# The useless features are needed: with one feature the cheat would hardly ever be caught.
_TASK = ThresholdTask(features=500, noise=0.4)
_N, _SHARPNESS, _RULES = 50, 500.0, len(_TASK.prior)
_SETUP = (
    f"A sample is a whole set of examples, here {_N}. A bound with {{}} confidence may fall below "
    "the true error on some samples: their share is at most the failure chance, δ = {}. So draw "
    "many samples, learn a posterior from each, and count the failures."
)
_FURTHER = Further(
    "Further in: by how much each bound holds or fails",
    "Each curve is a bound minus the true error, sorted from the worst sample to the best. It "
    "crosses 0 at its number of failures.",
    ["margins"],
)
_GLIDE = Glide(f"Draw {SAMPLES:,} samples", {"samples": str(SAMPLES)}, 6, {"samples": "0"})


@lru_cache(maxsize=32)
def _experiment(seed: int) -> dict[str, Array]:
    return _TASK.experiment(n=_N, samples=SAMPLES, lam=_SHARPNESS, seed=seed)


def _above_truth(seed: int, delta: Value, cheat: bool) -> dict[str, Series]:
    """Each bound minus the true error, for every sample."""
    got = _experiment(seed)
    # The cheat takes the posterior itself as the prior, which makes KL vanish.
    given = {"empirical_risk": got["empirical_risk"], "kl": 0 if cheat else got["kl"]}
    series = {
        bound.id: Series(
            f"{bound.name}, cheating" if cheat else f"{bound.name}'s bound",
            bound.colour,
            bound.dash,
            bound.evaluate(**given, n=_N, delta=delta, lam=_N) - got["true_risk"],
        )
        for bound in (BOUNDS[each] for each in MAIN)
    }
    errors, places = np.unique(got["errors"], return_inverse=True)
    by_errors = clopper_pearson_curve(errors=errors, n=_N, delta=delta)
    hold_out = by_errors[..., places] - _TASK.true_risks[BEST_RULE]
    return series | {TEST_SET: Series("Hold-out bound", INK, "solid", hold_out)}


def _question(seed: int, delta: Value) -> Question:
    got = _experiment(seed)
    risk, truth = got["empirical_risk"], got["true_risk"]
    # Maurer's bound fails where the truth is beyond its budget, which saves inverting kl.
    distance = np.where(truth > risk, bernoulli_kl(risk, truth), 0)
    counts = ((distance > kl_budget(kl, _N, delta)).sum(axis=-1) for kl in (got["kl"], 0))
    answer = formatted(
        f"On {{:,}}, and with the cheat on {{:,}}. Searching {_RULES:,} rules gives a training "
        f"error of {risk.mean():.2f} on average, but a true error of {truth.mean():.2f}. "
        "KL is the price of that search, and the cheat hides it.",
        *counts,
    )
    asked = f"On how many of {SAMPLES:,} samples will Maurer's bound fail? And if you cheat?"
    return Question(asked, answer, controls=("cheat",))


def _card(series: Series, drawn: Value, is_bound: bool) -> Card:
    readout = Readout(
        value=either(drawn > 0, formatted("{:,}", figures.failures(series)), "?"),
        detail=either(drawn > 0, formatted("of {:,} failed", drawn), "failures"),
        badge="" if is_bound else "not a bound",
    )
    return Card(series.name, readout, series.colour)


def _sentence(subject: str, failed: int, drawn: int, delta: float) -> str:
    allowed = f"δ = {readable(delta)} allows {delta * (drawn or SAMPLES):g} failures on average."
    if not drawn:
        return f"No sample is drawn yet. {allowed}"
    return f"{subject} fell below the true error on {failed:,} of {drawn:,} samples. {allowed}"


def content(values: Values) -> LessonContent:
    delta, seed, watch = (values[name] for name in ("delta", "seed", "watch"))
    drawn = np.int64(values["samples"])
    so_far = {
        name: each._replace(values=np.where(np.arange(SAMPLES) < drawn, each.values, np.nan))
        for name, each in _above_truth(seed, delta, values["cheat"]).items()
    }
    cheating = MAIN if values["cheat"] else ()
    subject, failed = so_far[watch].name, figures.failures(so_far[watch])
    if watch in cheating:
        subject = f"With the cheat, {BOUNDS[watch].name}'s formula is not a bound. It"
    if watch == TEST_SET:
        subject = "The hold-out bound"
    setup = formatted(_SETUP, formatted(confidence, delta), formatted(readable, delta))
    return LessonContent(
        lesson=Lesson(setup, _question(seed, delta), "Are there other bounds?", _GLIDE, _FURTHER),
        sentence=formatted(_sentence, subject, failed, drawn, delta),
        cards=[_card(each, drawn, name not in cheating) for name, each in so_far.items()],
        figures={
            "truth": figures.tally(so_far[watch].name, failed, drawn, SAMPLES, delta),
            "margins": figures.margins(list(so_far.values()), drawn, SAMPLES, delta),
        },
    )


def actions(values: Values, shown: PageContent) -> Actions:
    again = links.fresh_sample(values["seed"], samples="0")
    again["label"] = "Start with fresh samples"
    caption = (
        f"{shown.sentence} Failures: {phrases.card_values(shown.cards)}. Samples of {_N} examples, "
        f"seed {values['seed']}."
    )
    if values["cheat"]:
        caption += " A cheating formula is not a bound."
    buttons = [again] if set(again["sets"]).isdisjoint(values["hide"]) else []
    return Actions(buttons=buttons, caption=caption)


VIEW = lesson_view(
    name="confidence",
    title="What 95% means",
    content=content,
    controls=lambda values: Controls(main=["samples", "delta", "cheat"], folded=["watch", "seed"]),
    actions=actions,
    conditions="The first three cover the posterior. The hold-out bound covers one fixed rule.",
    notes=[
        f"Each example has {_TASK.features} features, one of them useful, and a label that is "
        f"flipped with a chance of {_TASK.noise:.0%}. The learner is a Gibbs posterior over "
        f"{_RULES:,} rules that strongly favours the best fit, and Catoni's λ is {_N}. The cheat "
        "takes the posterior itself as the prior, so that KL is 0.",
        "δ is a ceiling, not a forecast. The hold-out bound (Clopper and Pearson) covers one "
        "rule fixed in advance, and has no prior to cheat with. A PAC-Bayes bound must cover "
        "every posterior at once, which leaves room to spare for this learner.",
    ],
    is_slow=True,
)
