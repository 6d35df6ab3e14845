"""Lesson 2: moving a posterior trades its fit against KL, and the bound has a best place."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pbcore.figures.lessons import two_weights as figures
from pbcore.rounding import exact, round_up
from pbcore.theory import two_weights
from pbcore.theory.catalogue import BOUNDS
from pbcore.theory.two_weights import Sample
from pbcore.ui import snippets
from pbcore.ui.content import Glide, Lesson, PageContent, Question
from pbcore.ui.settings.kinds import Values
from pbcore.ui.views import links
from pbcore.ui.views.learn.common import DELTA, bar, next_lesson, ruler
from pbcore.ui.views.learn.settings import LEARN, PLANE
from pbcore.validation import Array

_N, _DRAWN = 100, 12
_LEVELS = (0.25, 0.3, 0.35, 0.4, 0.5, 0.6, 0.8)
_SETUP = (
    f"Now a rule is a line, set by two weights, that splits {_N} examples into yes and no. The "
    "prior is a cloud of weights fixed before seeing them; the posterior is the cloud that you "
    "choose after, and each answer comes from a line drawn from it. KL measures how far you have "
    "moved it from the prior."
)


class _Experiment(NamedTuple):
    sample: Sample
    curves: dict[float, Array]
    #: The same noise is added wherever the posterior is, so that the lines turn smoothly.
    noise: Array
    #: The best mean, to the digits that its boxes show.
    best: Array


@lru_cache(maxsize=32)
def _experiment(seed: int) -> _Experiment:
    sample = Sample(n=_N, delta=DELTA, seed=seed)
    curves = dict(zip(_LEVELS, sample.level_curves(_LEVELS), strict=True))
    noise = np.random.default_rng([seed, 1]).standard_normal((_DRAWN, 2))
    return _Experiment(sample, curves, noise, sample.best.round(2))


def _question(sample: Sample, best: Array) -> Question:
    def told(mean: Array) -> str:
        return (
            f"training error {sample.empirical_risk(mean):.3f}, KL {two_weights.kl(mean):.1f} and "
            f"a bound of {round_up(sample.bound(mean))}"
        )

    edge = best * PLANE[1] / best.max()
    moral = " A better fit is not worth its KL." * bool(
        sample.empirical_risk(edge) < sample.empirical_risk(best)
    )
    return Question(
        "Drag the posterior. How low can you get the bound, and does the best fit give the best "
        "bound?",
        f"The best place has {told(best)}. Straight on, the edge of the plane has {told(edge)}."
        f"{moral}",
        controls=("w1", "w2"),
    )


def content(values: Values) -> PageContent:
    sample, curves, noise, best = _experiment(values["seed"])
    mean = np.array([values["w1"], values["w2"]])
    risk, kl = float(sample.empirical_risk(mean)), float(two_weights.kl(mean))
    given = {"empirical_risk": risk, "kl": kl, "n": _N, "delta": DELTA}
    parts = bar("Bound", BOUNDS["maurer"], **given)
    is_best = float(parts.total) <= float(round_up(sample.bound(best)))
    sentence = (
        f"With training error {risk:.3f} and KL {kl:.2f}, the true error is at most {parts.total}, "
        f"with 95% confidence.{' No place has a better bound.' * is_best} We made the data, so we "
        f"know that it is really {two_weights.true_risk(mean):.3f}."
    )
    goal = LEARN.to_query({"w1": float(best[0]), "w2": float(best[1])})
    return PageContent(
        lesson=Lesson(
            _SETUP,
            _question(sample, best),
            "Moving bought a better fit. What does it cost with thousands of weights?",
            next_lesson("kl"),
            Glide("Let the optimiser find it", goal, 2),
        ),
        sentence=sentence,
        figures={
            "data": figures.data(sample.x, sample.y, mean, mean + noise),
            "plane": figures.plane(mean, curves, *PLANE),
        },
        stressed="plane",
        ruler=ruler([parts], f"price of only {_N} examples"),
        actions=[links.fresh_sample(values["seed"])],
        notes=[
            "The bound is Maurer's. It holds for all posteriors at once, so searching for the best "
            "place costs nothing beyond its KL. Both clouds are Gaussian with a spread of 1, which "
            "is where the rings are drawn, and KL is half the squared distance between them.",
            "Both errors are averages over lines drawn from the posterior, and are calculated "
            "exactly. The other pages call them the empirical risk and the true risk.",
        ],
        links={"Take these numbers to": links.hand_over("learn", given | {"risk": risk})},
        caption=f"{sentence} Maurer's bound for a posterior centred at ({exact(values['w1'])}, "
        f"{exact(values['w2'])}), n = {_N}, seed {values['seed']}.",
        code=f"print({snippets.call('maurer', given)})",
    )
