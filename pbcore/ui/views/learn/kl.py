"""What moving and squeezing a Gaussian posterior costs, for two weights or a million."""

from dataclasses import replace

import numpy as np

from pbcore.figures import parts
from pbcore.figures.frames import either, format_text
from pbcore.figures.parts import FIRST, Axis, Figure
from pbcore.rounding import readable
from pbcore.theory.bounds.maurer import maurer
from pbcore.theory.catalogue import BOUNDS
from pbcore.theory.divergences import gaussian_kl_isotropic
from pbcore.theory.validation import Value
from pbcore.ui import snippets
from pbcore.ui.content import Actions, Card, PageContent, Readout
from pbcore.ui.settings.common import RISK
from pbcore.ui.settings.kinds import Number, Values
from pbcore.ui.views import links, phrases
from pbcore.ui.views.learn.common import DELTA, bound_readout, bound_text
from pbcore.ui.views.learn.drawing import Gaussian, bound_against, prior_and_posterior
from pbcore.ui.views.learn.lesson import Lesson, LessonContent, LessonView, Question

_RISK, _N, _MANY = 0.1, 1000, 10_000
_HELD = {"empirical_risk": _RISK, "n": _N, "delta": DELTA}
_ALONE = {"dim": 1, "sq_dist": 0, "var_p": 1}
_SHAPE = ("shift", "shift2", "sigma1", "sigma2", "rho", "closer")
#: How many σ out an ellipse is drawn. At one, its handles would cover each other.
_SIGMAS = 2
_SHIFT = Number(
    name="shift", label="Move weight 1", default=1.5, limits=(-4, 4), slider=(-3, 3), step=0.025
)
_SPREAD = Number(
    name="sigma1",
    label="Spread σ of weight 1",
    help="The posterior's standard deviation along this weight. The prior's is 1.",
    default=0.5,
    limits=(0.01, 3),
    slider=(0.05, 2),
    step=0.01,
)
_CLOSER = replace(
    RISK,
    name="closer",
    label="Pre-training",
    hint="moves the prior this share of the way to the posterior",
    help="It stands for a prior that was trained on other examples than those in the bound.",
    default=0.0,
)
_MAIN = [
    _SHIFT,
    _SPREAD,
    replace(_SPREAD, name="sigma2", label="Spread σ of weight 2", default=0.8),
    Number(
        name="dim",
        label="Number of weights",
        default=2,
        limits=(2, 1e9),
        slider=(2, 1e6),
        whole=True,
    ),
    _CLOSER,
]
_FOLDED = [
    replace(_SHIFT, name="shift2", label="Move weight 2", default=0.0),
    Number(
        name="rho",
        label="Correlation of the two weights",
        default=0.0,
        limits=(-0.999, 0.999),
        slider=(-0.99, 0.99),
        step=0.01,
    ),
]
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
    answer = format_text(
        "Yes, if each weight costs almost nothing. Set both spreads to 1{} and pre-training to {}, "
        "and the bound is {}. Pre-training moves the prior, so it must use other data.",
        either(is_tilted, ", the correlation to 0", ""),
        remedy["closer"],
        bound_text(mended),
    )
    return Question(
        f"Can a model with {_MANY:,} weights have a useful bound? What would it take?",
        answer,
        ["dim", "sigma1", "sigma2", "closer", *(["rho"] if np.any(is_tilted) else [])],
    )


def _clouds_figure(prior: Gaussian, posterior: Gaussian) -> Figure:
    """The posterior has a handle at its centre, and one for each σ where it reaches furthest."""
    edges, axes = [], []
    furthest = 0, np.arccos(posterior.correlation)
    for i, (axis, least_reach) in enumerate([("x", 4), ("y", 3)]):
        mean, place = posterior.mean[i], posterior.ring(_SIGMAS, furthest[i])
        edge = parts.points(
            f"edge{i + 1}", *place, name=f"Edge along weight {i + 1}", colour=FIRST, symbol="square"
        )
        measure = {"from": mean, "unit": _SIGMAS}
        edges.append(
            parts.with_meta(edge, drag={axis: f"sigma{i + 1}"}, measure=measure, follow=True)
        )
        reach = np.ceil(np.abs(mean) + _SIGMAS * posterior.spread[i] + 0.3).clip(min=least_reach)
        axes.append(Axis(f"Weight {i + 1}", -reach, reach))
    x, y = axes
    rings = prior_and_posterior(prior, posterior, _SIGMAS, {"x": "shift", "y": "shift2"})
    title = f"Two of the weights, with rings at {_SIGMAS}σ"
    return parts.to_scale(parts.figure(title, x, y, [*edges, *rings], labelled=True))


def _weights_figure(posterior: _Posterior, dim: Value, now: Value) -> Figure:
    dims = 2 * np.geomspace(1, np.max(dim, initial=1_000_000) / 2, 80).round()
    x = Axis("Number of weights", dims[0] / 1.5, dims[-1] * 1.5, log=True)
    errors = [parts.line("risk", [x.low, x.high], [_RISK] * 2, name="Training error", dash="dot")]
    title, curve = "Every weight adds its own KL", (dims, posterior.bound(dims))
    return bound_against("dim", x, title, BOUNDS["maurer"], curve, (dim, now), errors)


def content(values: Values) -> LessonContent:
    dim, posterior = values["dim"], _Posterior(values)
    moving, reshaping = posterior.parts(dim)
    kl, bound = moving + reshaping, posterior.bound(dim)
    # The first part takes up the rounding, so that the printed parts add up.
    first = format_text(lambda kl, second: f"{round(kl, 2) - round(second, 2):,.2f}", kl, reshaping)
    cards = [
        Card("KL for moving", Readout(value=first)),
        Card("+ KL for reshaping", Readout(value=format_text("{:,.2f}", reshaping))),
        Card("= KL", Readout(value=format_text("{:,.2f}", kl))),
        Card("Maurer's bound", bound_readout(bound), BOUNDS["maurer"].colour),
    ]
    sentence = (
        "With {:,.0f} weights this posterior has a KL of {:,.2f}, so its true error is at most {}, "
        "with 95% confidence."
    )
    setup = _SETUP
    if {"shift", "sigma1", "sigma2"}.isdisjoint(values["hide"]):
        setup += " Drag the posterior by its dot or its squares."
    return LessonContent(
        lesson=Lesson(setup, _question(values), "Is there a best shape for a posterior?"),
        sentence=format_text(sentence, dim, kl, bound_text(bound)),
        remark=phrases.caveat(bound),
        cards=cards,
        figures={
            "gaussians": _clouds_figure(posterior.prior, posterior.cloud),
            "dims": _weights_figure(posterior, dim, bound),
        },
    )


def actions(values: Values, shown: PageContent) -> Actions:
    posterior = _Posterior(values)
    kl = float(sum(posterior.parts(values["dim"])))
    labels = {each.name: each.label for each in (*_MAIN, *_FOLDED)}
    settings = ", ".join(f"{labels[name]}: {readable(values[name])}" for name in _SHAPE)
    held = f"Maurer's bound at training error {_RISK}, n = {_N:,}. {settings}."
    return Actions(
        hand_over=links.hand_over("learn", _HELD | {"risk": _RISK, "kl": kl}),
        caption=phrases.sentences(shown.sentence, shown.remark, held),
        code=posterior.code(values["dim"]),
    )


VIEW = LessonView(
    name="kl",
    title="What KL costs",
    content=content,
    main=_MAIN,
    folded=_FOLDED,
    actions=actions,
    conditions=f"The training error is {_RISK} on {_N:,} examples, which the prior has not seen.",
    notes=["Further weights are copies of the two that are drawn. Both clouds are Gaussian."],
)
