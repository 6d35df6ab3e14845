"""Lesson 3: what moving and squeezing a Gaussian posterior costs, for two weights or a million."""

import numpy as np

from pbcore.figures.frames import either, formatted
from pbcore.figures.lessons import gaussians
from pbcore.figures.lessons.gaussians import Gaussian
from pbcore.rounding import readable
from pbcore.theory.bounds.maurer import maurer
from pbcore.theory.catalogue import BOUNDS
from pbcore.theory.divergences import gaussian_kl_isotropic
from pbcore.theory.validation import Value
from pbcore.ui import snippets
from pbcore.ui.content import Actions, Card, Lesson, LessonContent, PageContent, Question, Readout
from pbcore.ui.settings.kinds import Values
from pbcore.ui.view import Controls
from pbcore.ui.views import links, phrases
from pbcore.ui.views.learn.common import DELTA, bound_readout, lesson_view, printed
from pbcore.ui.views.learn.settings import LEARN

_RISK, _N, _MANY = 0.1, 1000, 10_000
_HELD = {"empirical_risk": _RISK, "n": _N, "delta": DELTA}
_ALONE = {"dim": 1, "sq_dist": 0, "var_p": 1}
_SHAPE = ("shift", "shift2", "sigma1", "sigma2", "rho", "closer")
_SETUP = (
    "KL charges a posterior for moving away from the prior, and also for having another spread or "
    "shape. Here the training error is held fixed, so that you see the cost alone."
)


class _Posterior:
    """Two weights. Further weights repeat that pair, and an odd one out repeats the first."""

    def __init__(self, values: Values) -> None:
        mean, spread = (values["shift"], values["shift2"]), (values["sigma1"], values["sigma2"])
        self.cloud = Gaussian(mean, spread, values["rho"])
        self.prior = Gaussian((values["closer"] * mean[0], values["closer"] * mean[1]))
        self._moved = [(q - p) ** 2 / 2 for q, p in zip(mean, self.prior.mean, strict=True)]
        first, second = (gaussian_kl_isotropic(**_ALONE, var_q=each**2) for each in spread)
        self._reshaped = first + second - np.log1p(-(values["rho"] ** 2)) / 2, first

    def parts(self, dim: Value) -> tuple[Value, Value]:
        """The KL of `dim` weights for moving, and for changing shape."""
        pairs, odd = divmod(dim, 2)
        moving = (pairs + odd) * self._moved[0] + pairs * self._moved[1]
        return moving, pairs * self._reshaped[0] + odd * self._reshaped[1]

    def bound(self, dim: Value) -> Value:
        return maurer(kl=sum(self.parts(dim)), **_HELD)

    def code(self, dim: int) -> str:
        (pairs, odd), (first, second) = divmod(dim, 2), self.cloud.spread
        covariance = self.cloud.correlation * first * second
        pair = {"mean_q": [0, 0], "cov_q": [[first**2, covariance], [covariance, second**2]]}
        pair |= {"mean_p": [0, 0], "cov_p": [[1, 0], [0, 1]]}
        single = _ALONE | {"var_q": first**2}
        return (
            "# Half the squared distance between the means.\n"
            f"moving = {float(self.parts(dim)[0])!r}\n"
            f"reshaping = {pairs} * {snippets.call('gaussian_kl_full', pair)}\n"
            f"reshaping += {odd} * {snippets.call('gaussian_kl_isotropic', single)}\n"
            f"print(pbcore.maurer(empirical_risk={_RISK}, kl=moving + reshaping, n={_N}, "
            f"delta={DELTA}))"
        )


def _question(values: Values) -> Question:
    remedy = {"sigma1": 1, "sigma2": 1, "rho": 0, "closer": 0.95}
    mended = _Posterior({**values, **remedy}).bound(_MANY)
    is_tilted = values["rho"] != 0
    answer = formatted(
        "Yes, if each weight costs almost nothing. Set both spreads to 1{} and pre-training to {}, "
        "and the bound is {}. Pre-training moves the prior, so it must use other data.",
        either(is_tilted, ", the correlation to 0", ""),
        remedy["closer"],
        printed(mended),
    )
    return Question(
        f"Can a model with {_MANY:,} weights have a useful bound? What would it take?",
        answer,
        ["dim", "sigma1", "sigma2", "closer", *(["rho"] if np.any(is_tilted) else [])],
    )


def content(values: Values) -> LessonContent:
    dim, posterior = values["dim"], _Posterior(values)
    moving, reshaping = posterior.parts(dim)
    kl, bound = moving + reshaping, posterior.bound(dim)
    # The first part takes up the rounding, so that the printed parts add up.
    first = formatted(lambda kl, second: f"{round(kl, 2) - round(second, 2):,.2f}", kl, reshaping)
    cards = [
        Card("KL for moving", Readout(value=first)),
        Card("+ KL for reshaping", Readout(value=formatted("{:,.2f}", reshaping))),
        Card("= KL", Readout(value=formatted("{:,.2f}", kl))),
        Card("Maurer's bound", bound_readout(bound), BOUNDS["maurer"].colour),
    ]
    dims = 2 * np.geomspace(1, np.max(dim, initial=1_000_000) / 2, 80).round()
    sentence = (
        "With {:,.0f} weights this posterior has a KL of {:,.2f}, so its true error is at most {}, "
        "with 95% confidence."
    )
    setup = _SETUP
    if {"shift", "sigma1", "sigma2"}.isdisjoint(values["hide"]):
        setup += " Drag the posterior by its dot or its squares."
    return LessonContent(
        lesson=Lesson(setup, _question(values), "Is there a best shape for a posterior?"),
        sentence=formatted(sentence, dim, kl, printed(bound)),
        remark=phrases.caveat(bound),
        cards=cards,
        figures={
            "gaussians": gaussians.ellipse(posterior.prior, posterior.cloud),
            "dims": gaussians.against_weights(dims, posterior.bound(dims), dim, bound, _RISK),
        },
    )


def actions(values: Values, shown: PageContent) -> Actions:
    posterior = _Posterior(values)
    kl = float(sum(posterior.parts(values["dim"])))
    settings = ", ".join(
        f"{LEARN.settings[name].label}: {readable(values[name])}" for name in _SHAPE
    )
    held = f"Maurer's bound at training error {_RISK}, n = {_N:,}. {settings}."
    return Actions(
        hand_over=links.hand_over("learn", _HELD | {"risk": _RISK, "kl": kl}),
        caption=phrases.sentences(shown.sentence, shown.remark, held),
        code=posterior.code(values["dim"]),
    )


VIEW = lesson_view(
    name="kl",
    title="What KL costs",
    content=content,
    controls=lambda values: Controls(
        main=["shift", "sigma1", "sigma2", "dim", "closer"], folded=["shift2", "rho"]
    ),
    actions=actions,
    conditions=f"The training error is {_RISK} on {_N:,} examples, which the prior has not seen.",
    notes=["Further weights are copies of the two that are drawn. Both clouds are Gaussian."],
)
