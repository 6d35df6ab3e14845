"""Five statements of a first course that are not in the catalogue of bounds."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from pbcore.figures.parts import FIRST
from pbcore.theory.bounds import Bound
from pbcore.theory.gibbs import in_expectation, single_draw
from pbcore.theory.inputs import DELTA, KL, LAM, RISK, Input, N
from pbcore.theory.statements import gaussian_kl, log_moment, mean_less_kl, oracle_against
from pbcore.theory.validation import FINITE, Value
from pbcore.ui.settings.kinds import Values

COMMON_CONDITIONS = (
    "Independent examples, a loss from 0 to 1, and a prior fixed without those examples."
)


@dataclass(frozen=True, kw_only=True)
class Statement(Bound):
    """It has a bound's record so that it is typeset and evaluated like one."""

    #: Its name in a link, which is public.
    topic: str
    #: The sentence that leads to the formula, and the one that says what its number is.
    claim: str
    result: str
    #: What stands beside a number that certifies no model.
    badge: str = ""
    #: What its number is, if that is in nats and does not limit an error.
    quantity: str = ""
    #: The input along its figure's x axis, and the name and the height of a line for contrast.
    along: Input = LAM
    level: tuple[str, Callable[[Values], Value]]
    colour: str = FIRST
    dash: str = "solid"


def _input(like: Input, key: str, symbol: str, label: str, name: str = "") -> Input:
    """An input with the slider of another. `name` is its keyword, if that is not its `key`."""
    return replace(like, key=key, name=name or key, symbol=symbol, label=label, meaning="")


_SIGNED = replace(KL, domain=FINITE, limits=(-100, 1e15), usual=(-5, 50), step=0.25)
_F = replace(_SIGNED, default=2.0, limits=(-20, 20), usual=(-5, 5), step=0.1)
_SHARE = replace(RISK, default=0.3, limits=(1e-9, 1 - 1e-9), usual=(0.005, 0.995))
_SPREAD = replace(KL, default=1.0, limits=(1e-6, 1e6), usual=(0.1, 2), step=0.01)
_Q = _input(replace(RISK, default=0.5), "q", "q", "Posterior's share q")
_SIGMA = _input(replace(_SPREAD, default=0.8), "sigma", "σ", "Posterior's spread σ")

STATEMENTS = (
    Statement(
        single_draw,
        topic="one_draw",
        name="The bound for one drawn model",
        claim="With probability at least 1 − δ over the sample and one draw w from the posterior:",
        latex=r"\text{R(w)} \le <draw_risk> + \frac{<lam>}{8 * <n>}"
        r" + \frac{<log_ratio> + \log(1/<delta>)}{<lam>}",
        source="Catoni (2007), as in Alquier (2024), Theorem 2.7",
        conditions=f"{COMMON_CONDITIONS} Fix λ, and the rule that makes the posterior, beforehand.",
        reading="ℓ is the log of the posterior's density over the prior's, at w. Its mean is KL, "
        "and it can be negative. Keeping the best of K draws needs δ/K.",
        inputs=(
            N,
            _input(_SIGNED, "log_ratio", "ℓ", "Log ratio ℓ"),
            DELTA,
            LAM,
            _input(RISK, "draw_risk", "r(w)", "Training error r(w)", RISK.name),
        ),
        result="With {confidence} confidence, this one model has a true error of at most:",
        level=("training error", lambda values: values["draw_risk"]),
    ),
    Statement(
        in_expectation,
        topic="expectation",
        name="The bound in expectation",
        claim="On average over all samples of n examples, for any rule that makes a posterior:",
        latex=r"\text{E[R]} \le <mean_risk> + \frac{<lam>}{8 * <n>} + \frac{<mean_kl>}{<lam>}",
        source="Catoni (2007), as in Alquier (2024), Theorem 2.8",
        conditions=f"{COMMON_CONDITIONS} Fix λ beforehand.",
        reading="E averages over the samples that you might have drawn, so there is no δ. The r "
        "and KL of one run are not these averages.",
        inputs=(
            N,
            _input(KL, "mean_kl", "E[KL]", "Average KL", KL.name),
            LAM,
            _input(RISK, "mean_risk", "E[r]", "Average training error", RISK.name),
        ),
        result="Averaged over samples, the true error is at most:",
        badge="an average: it certifies no single run",
        level=("average training error", lambda values: values["mean_risk"]),
    ),
    Statement(
        oracle_against,
        topic="oracle",
        name="The oracle inequality",
        claim="With probability at least 1 − δ, the Gibbs posterior is nearly as good as the best "
        "rival Q:",
        latex=r"\text{R(Q}_\lambda) \le \underset{Q}{\min} \left[<rival_risk> + "
        r"\frac{<lam>}{4 * <n>} + 2 * \frac{<rival_kl> + \log(2/<delta>)}{<lam>}\right]",
        source="Alquier (2024), Theorem 4.2, after Catoni (2003)",
        conditions=f"{COMMON_CONDITIONS} Fix λ beforehand: it also makes the Gibbs posterior.",
        reading="The right side holds no data, so it says how well the method learns. Your "
        "numbers describe one rival, and the minimum is no higher.",
        inputs=(
            N,
            _input(KL, "rival_kl", "KL", "Rival's KL", KL.name),
            DELTA,
            LAM,
            _input(RISK, "rival_risk", "R(Q)", "Rival's true error R(Q)", "true_risk"),
        ),
        result="If such a rival exists, then with {confidence} confidence the Gibbs posterior has "
        "a true error of at most:",
        badge="no certificate: it needs a true error",
        level=("rival's true error", lambda values: values["rival_risk"]),
    ),
    Statement(
        mean_less_kl,
        topic="donsker_varadhan",
        name="Donsker and Varadhan's formula",
        claim="KL is the price of trading an average under a posterior Q for one under a prior P:",
        latex=r"\log\,\text{E}_P\,e^{f} = \underset{Q}{\max}"
        r"\left[\text{E}_Q\,f - \text{KL}(Q \Vert P)\right]",
        source="Donsker and Varadhan (1975), as in Alquier (2024), Lemma 2.2",
        conditions="f is any bounded function of the model. This is an identity, so it has no "
        "sample and no δ.",
        reading="The best Q is proportional to P × exp(f). For f = −λ × training error, that is "
        "the Gibbs posterior.",
        inputs=(
            _Q,
            _input(_SHARE, "p", "p", "Prior's share p"),
            _input(_F, "f", "f", "Value of f"),
        ),
        result="Take two models: one with your p, q and f, and one with f = 0. The left side is "
        "{level}, and the bracket is:",
        badge="nats, not a bound on an error",
        quantity="The bracket",
        along=_Q,
        level=("the left side", lambda values: log_moment(p=values["p"], f=values["f"])),
    ),
    Statement(
        gaussian_kl,
        topic="gaussian_kl",
        name="The KL between Gaussians",
        claim="If the posterior Q and the prior P are Gaussian clouds over d weights:",
        latex=r"\text{KL}(Q \Vert P) = \frac{{<distance>}^2}{2 * {<tau>}^2} + \frac{<dim>}{2}\left("
        r"\frac{{<sigma>}^2}{{<tau>}^2} - 1 - \log\,\frac{{<sigma>}^2}{{<tau>}^2}\right)",
        source="a standard identity, as used in Alquier (2024), equation 2.10",
        conditions="In each cloud the weights are independent and share one standard deviation: σ "
        "in the posterior, and τ in the prior.",
        reading="D is the distance between the centres, and is paid for once. A change of spread "
        "is paid for by each of the d weights.",
        inputs=(
            _input(replace(N, default=100, usual=(1, 1e6)), "dim", "d", "Number of weights d"),
            _input(replace(KL, default=2.0, usual=(0.01, 100)), "distance", "D", "Distance D"),
            _SIGMA,
            _input(_SPREAD, "tau", "τ", "Prior's spread τ"),
        ),
        result="The distance costs {level}. With the change of spread, KL is:",
        badge="nats, not a bound on an error",
        quantity="KL",
        along=_SIGMA,
        level=("distance alone", lambda values: (values["distance"] / values["tau"]) ** 2 / 2),
    ),
)
