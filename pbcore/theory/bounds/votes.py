"""Bounds on the risk of the majority vote: the class that most of the posterior's weight picks.

Each holds with probability at least 1 − δ, for every posterior at once. They count mistakes, so
the loss is 0 or 1, and a tied vote counts as a mistake.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from pbcore.theory.arguments import describe_bound, validate
from pbcore.theory.bounds import COST, Bound, Predictor
from pbcore.theory.bounds.maurer import inverse_latex, kl_budget, maurer, xi
from pbcore.theory.inputs import COMMON, DELTA, KL, Input, N
from pbcore.theory.kl_inverse import kl_inverse, kl_inverse_lower
from pbcore.theory.validation import RATE, Value, unwrap

_OF_THE_VOTE = "It covers the majority vote, and the loss counts mistakes."
_SHARED_COST = r"<kl> + \log(2 * \xi(<n>)/<delta>)"
_VOTERS_RISK = "The voters' mean error rate on the sample, not that of their vote, from 0 to 1."

TANDEM_RISK = Input(
    name="tandem_risk",
    key="tandem_risk",
    symbol="t",
    label="Tandem error t",
    hint="how often two voters both err",
    meaning="How often two models drawn from the posterior both err on an example, as measured.",
    parameter="How often two independent draws from the posterior Q both err on the sample. For "
    "voters with the mean error rate r, it lies between r² and r.",
    column_hint="only for the tandem bound on a vote",
    other_names="tandemloss empiricaltandemloss empiricaltandemrisk emptandemloss tandemerror "
    "jointerror empiricaljointerror",
    domain=replace(RATE, remedy="Pass how often two drawn models both err."),
    default=0.04,
    limits=(0, 1),
    usual=(0, 0.4),
    step=0.002,
    possible=lambda risk: (risk**2, risk),
    rule="It lies between r² and r, which is from {low} to {high} here.",
)
DISAGREEMENT = Input(
    name="disagreement",
    key="disagreement",
    symbol="d",
    label="Disagreement d",
    hint="how often two voters differ",
    meaning="How often two models drawn from the posterior differ on an example, as measured.",
    parameter="How often two independent draws from the posterior Q differ on the sample. It "
    "cannot be above 2·empirical_risk·(1 − empirical_risk), and such a value is refused.",
    column_hint="only for the C-bound on a vote",
    other_names="empiricaldisagreement empdisagreement disagreementrate dis disagr dhat",
    domain=replace(RATE, remedy="Pass how often two drawn models differ."),
    default=0.1,
    limits=(0, 1),
    usual=(0, 0.5),
    step=0.005,
    lowers_bound=True,
    possible=lambda risk: (0 * risk, 2 * risk * (1 - risk)),
    rule="It lies between 0 and 2r(1 − r), which is from {low} to {high} here.",
)


@describe_bound(empirical_risk=_VOTERS_RISK)
def twice_maurer(
    *, empirical_risk: ArrayLike, kl: ArrayLike, n: ArrayLike, delta: ArrayLike
) -> Value:
    """The first-order bound on the majority vote (Langford and Shawe-Taylor 2002).

    The vote errs only where at least half of the posterior does. So with probability at least
    1 − delta over the sample, the vote of every posterior has a true risk of at most twice
    `maurer`, for any number of classes. The prior and delta are fixed before seeing the data.

    Examples
    --------
    >>> round(twice_maurer(empirical_risk=0.1, kl=5, n=1000, delta=0.05), 5)
    0.30622
    """
    return 2 * maurer(empirical_risk=empirical_risk, kl=kl, n=n, delta=delta)


TWICE_MAURER = Bound(
    twice_maurer,
    name="Vote: twice Maurer",
    latex="2 * " + inverse_latex(COST, "<n>"),
    reading="The vote errs only where at least half of the voters do.",
    source="Langford and Shawe-Taylor (2002), with the bound of Maurer (2004)",
    colour="#6B8CA8",
    dash="18px,5px",
    conditions=_OF_THE_VOTE,
    covers=Predictor.VOTE,
    advice="For a vote, if the training error is all that you have measured.",
    other_names="fo firstorder firstorderbound",
)


@describe_bound(TANDEM_RISK)
@np.errstate(over="ignore")
def tandem(*, tandem_risk: ArrayLike, kl: ArrayLike, n: ArrayLike, delta: ArrayLike) -> Value:
    """The tandem bound on the majority vote (Masegosa, Lorenzen, Igel and Seldin 2020).

    With probability at least 1 − delta over the sample, the vote of every posterior has a true risk

        R ≤ 4·kl⁻¹(tandem_risk, (2·kl + log(2√n/delta))/n),

    for any number of classes. Here kl⁻¹ is `kl_inverse`. The prior and delta are fixed before
    seeing the data.

    Examples
    --------
    >>> round(tandem(tandem_risk=0.04, kl=5, n=1000, delta=0.05), 5)
    0.34823
    """
    both_err, kl, n, delta = validate(TANDEM_RISK, tandem_risk=tandem_risk, kl=kl, n=n, delta=delta)
    return 4 * kl_inverse(both_err, kl_budget(2 * kl, n, delta))


TANDEM = Bound(
    tandem,
    name="Vote: tandem",
    latex=r"4 * \mathrm{kl}^{-1}\left(<tandem_risk>,\ \frac{2 * " + COST + r"}{<n>}\right)",
    reading="Where the vote errs, two drawn voters both err at least a quarter of the time.",
    source="Masegosa, Lorenzen, Igel and Seldin (2020)",
    colour="#9A62B3",
    dash="7px,3px,2px,3px",
    conditions=_OF_THE_VOTE,
    inputs=(TANDEM_RISK, KL, N, DELTA),
    covers=Predictor.VOTE,
    advice="For a vote whose voters seldom err together: t under r/2, and many examples.",
    other_names="tnd tandembound",
)


@describe_bound(DISAGREEMENT, empirical_risk=_VOTERS_RISK)
@np.errstate(over="ignore")
def c_bound(
    *,
    empirical_risk: ArrayLike,
    disagreement: ArrayLike,
    kl: ArrayLike,
    n: ArrayLike,
    delta: ArrayLike,
) -> Value:
    """The C-bound on a vote between two classes (Lacasse et al. 2006; Germain et al. 2015).

    With probability at least 1 − delta over the sample, the vote of every posterior has a true risk

        R ≤ 1 − (1 − 2·most_risk)²/(1 − 2·least_disagreement),
        most_risk = min(1/2, kl⁻¹(empirical_risk, (kl + log(2ξ(n)/delta))/n)),
        least_disagreement = kl_inverse_lower(disagreement, (2·kl + log(2ξ(n)/delta))/n).

    Here kl⁻¹ is `kl_inverse`, and ξ(n) is as in `maurer_exact`. The value is at most 1. The prior
    and delta are fixed before seeing the data.

    Examples
    --------
    >>> round(c_bound(empirical_risk=0.25, disagreement=0.36, kl=1, n=20_000, delta=0.01), 5)
    0.29491
    """
    r, differ, kl, n, delta = validate(
        DISAGREEMENT,
        empirical_risk=empirical_risk,
        disagreement=disagreement,
        kl=kl,
        n=n,
        delta=delta,
    )
    DISAGREEMENT.require_possible(differ, r)
    cost = np.log(2 * xi(n)) - np.log(delta)
    risk = np.minimum(0.5, kl_inverse(r, (kl + cost) / n))
    least = kl_inverse_lower(differ, (2 * kl + cost) / n)
    # The formula over one denominator, which keeps its digits when the risk is tiny.
    return unwrap((4 * risk * (1 - risk) - 2 * least) / (1 - 2 * least))


C_BOUND = Bound(
    c_bound,
    name="Vote: C-bound",
    latex=r"1 - \frac{(1 - 2 * \min(1/2,\ \mathrm{kl}^{-1}(<risk>,\ ("
    + _SHARED_COST
    + ")/<n>)))^2}"
    r"{1 - 2 * \mathrm{kl}^{-1}_\mathrm{low}(<disagreement>,\ (2 * " + _SHARED_COST + ")/<n>)}",
    reading="It takes the highest plausible true error and the lowest plausible disagreement. "
    "The low kl⁻¹(d, c) is the least p with kl(d, p) ≤ c.",
    source="Lacasse et al. (2006); Germain et al. (2015)",
    colour="#5F9B3C",
    dash="3px,3px,9px,3px",
    conditions=f"{_OF_THE_VOTE} There are two classes.",
    inputs=(*COMMON, DISAGREEMENT),
    covers=Predictor.VOTE,
    advice="For a vote between two classes whose voters often disagree. With many examples it is "
    "at least as tight as the tandem bound.",
)
