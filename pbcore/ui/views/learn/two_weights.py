"""Lesson 2: moving a posterior trades its fit against KL, and the bound has a best place."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pbcore.figures.frames import either, formatted, numbers
from pbcore.figures.lessons import two_weights as figures
from pbcore.rounding import readable, round_up
from pbcore.theory import two_weights
from pbcore.theory.catalogue import BOUNDS
from pbcore.theory.two_weights import Sample
from pbcore.theory.validation import Array, Value, unwrap
from pbcore.ui import snippets
from pbcore.ui.content import Actions, Glide, Lesson, LessonContent, PageContent, Question, Ruler
from pbcore.ui.settings.kinds import Values
from pbcore.ui.view import Controls
from pbcore.ui.views import links, phrases
from pbcore.ui.views.learn.common import DELTA, bar, lesson_view
from pbcore.ui.views.learn.settings import LEARN, PLANE

_N, _DRAWN = 100, 12
_LEVELS = (0.25, 0.3, 0.35, 0.4, 0.5, 0.6, 0.8)
_SETUP = (
    f"Now a rule is a line, set by two weights, that splits {_N} examples into yes and no. The "
    "prior is a cloud of weights fixed before you see them. The posterior is the cloud that you "
    "choose afterwards, and KL measures how far you have moved it."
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
    answer = f"The best place has {told(best)}. Straight on, the edge has {told(edge)}."
    if sample.empirical_risk(edge) < sample.empirical_risk(best):
        answer += " That better fit is not worth its KL."
    asked = "Move the posterior. Does the lowest training error give the lowest bound?"
    return Question(asked, answer, controls=("w1", "w2"))


def _inputs(values: Values) -> dict[str, Value]:
    mean = numbers(values["w1"], values["w2"])
    risk = unwrap(_experiment(values["seed"]).sample.empirical_risk(mean))
    return {"empirical_risk": risk, "kl": unwrap(two_weights.kl(mean)), "n": _N, "delta": DELTA}


def content(values: Values) -> LessonContent:
    sample, curves, noise, best = _experiment(values["seed"])
    mean, given = (values["w1"], values["w2"]), _inputs(values)
    parts, lowest = bar("Maurer", BOUNDS["maurer"], **given), float(round_up(sample.bound(best)))
    sentence = formatted(
        "With training error {:.3f} and KL {:.2f}, the true error is at most {}, with 95% "
        "confidence.{}",
        given["empirical_risk"],
        given["kl"],
        parts.total,
        either(np.array(parts.ends)[..., -1] <= lowest, " No place has a better bound.", ""),
    )
    true_risk = two_weights.true_risk(numbers(*mean))
    goal = LEARN.to_query({"w1": float(best[0]), "w2": float(best[1])})
    glide = Glide("Find the lowest bound", goal, 2)
    return LessonContent(
        lesson=Lesson(_SETUP, _question(sample, best), "What if there are many weights?", glide),
        sentence=sentence,
        remark=formatted("We made the data, so we know that it is really {:.3f}.", true_risk),
        figures={
            "plane": figures.plane(mean, curves if values["curves"] else {}, *PLANE),
            "data": figures.data(sample.x, sample.y, mean, noise),
        },
        stressed="plane",
        ruler=Ruler(phrases.PARTS, "bound", [0, 1], [parts]),
    )


def actions(values: Values, shown: PageContent) -> Actions:
    given = _inputs(values)
    return Actions(
        buttons=[links.fresh_sample(values["seed"])],
        hand_over=links.hand_over("learn", given | {"risk": given["empirical_risk"]}),
        caption=f"{shown.sentence} {shown.remark} Maurer's bound for a posterior centred at "
        f"({readable(values['w1'])}, {readable(values['w2'])}), n = {_N}, seed {values['seed']}.",
        code=f"print({snippets.call('maurer', given)})",
    )


VIEW = lesson_view(
    name="two_weights",
    title="Drag a posterior",
    content=content,
    controls=lambda values: Controls(main=["w1", "w2", "curves"], folded=["seed"]),
    actions=actions,
    conditions="Each answer comes from one line, drawn at random from the posterior.",
    notes=[
        "The bound is Maurer's. It holds for all posteriors at once, so searching for the best "
        "place costs nothing beyond its KL. Both clouds are Gaussian with a spread of 1, which "
        "is where the rings are drawn, and KL is half the squared distance between them.",
        "Both errors are averages over lines drawn from the posterior, and are calculated exactly.",
    ],
    is_slow=True,
)
