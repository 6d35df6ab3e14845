"""A bound on the Gibbs risk that also uses the variance of the loss."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from pbcore.theory.arguments import describe_bound, validate
from pbcore.theory.bounds import Bound
from pbcore.theory.inputs import COMMON, DELTA, Input, N
from pbcore.theory.validation import Array, Value, non_negative, unwrap

_ANY_VARIANCE = Input(
    name="variance",
    key="variance",
    symbol="v",
    label="Variance v",
    hint="of the loss; empty assumes nothing",
    meaning="The variance of the loss over the examples and drawn models together, as measured.",
    parameter="The variance of the loss, over the examples and draws from Q together. It is at "
    "most empirical_risk·(1 − empirical_risk), as for a loss that is 0 or 1, and a larger one is "
    "lowered to that. So the default assumes nothing.",
    column_hint="only for Unexpected Bernstein",
    # Some papers' "empirical variance" is the mean of each model's own, which is less.
    other_names="var lossvariance varianceoftheloss totalvariance",
    domain=non_negative("Pass the variance of the loss, or leave it out to assume nothing."),
    default=0.25,
    limits=(0, 0.25),
    usual=(0, 0.25),
    step=0.002,
    worst_case=0.25,
    loss_power=2,
)
#: The pages and the commands take a loss from 0 to 1 to count mistakes, unless told otherwise.
_OF_MISTAKES = replace(
    _ANY_VARIANCE,
    possible=lambda risk: (risk * (1 - risk), 0.25),
    rule="A loss that counts mistakes has the variance r(1 − r), which is {low} here. If yours "
    "takes values between 0 and 1, tick “The loss is graded” under Options, or pass --graded.",
)
VARIANCE = replace(_ANY_VARIANCE, for_mistakes=_OF_MISTAKES)
#: The grid of γ gains a point as n/log(1/δ) passes each of these.
_RATIOS = 4.0 ** np.arange(2, 55)


@describe_bound(VARIANCE)
@np.errstate(over="ignore")
def unexpected_bernstein(
    *,
    empirical_risk: ArrayLike,
    variance: ArrayLike = 0.25,
    kl: ArrayLike,
    n: ArrayLike,
    delta: ArrayLike,
) -> Value:
    """The bound of Mhammedi, Grünwald and Guedj (2019), in the form of Wu and Seldin (2022).

    With probability at least 1 − delta over the sample, every posterior has a true Gibbs risk

        R ≤ empirical_risk + V·(−γ − log(1 − γ))/γ + (kl + log(K/delta))/(γn)

    for each γ of 1/2, 1/4, …, 2^(−K), where K = max(1, ⌈log₂(√(n/log(1/delta))/2)⌉) and
    V = empirical_risk² + variance is the mean squared loss. The least of them is returned. The loss
    lies in [0, 1]. The prior and delta are fixed before seeing the data.

    Examples
    --------
    >>> round(unexpected_bernstein(empirical_risk=0.1, variance=0.02, kl=5, n=1000, delta=0.05), 5)
    0.13035
    """
    r, variance, kl, n, delta = validate(
        VARIANCE, empirical_risk=empirical_risk, variance=variance, kl=kl, n=n, delta=delta
    )
    mean_square = np.minimum(r**2 + variance, r)
    size = np.maximum(1, np.ceil(np.log2(np.sqrt(n / -np.log(delta)) / 2)))
    budget = (kl + np.log(size) - np.log(delta)) / n
    least = np.array(np.inf)
    for j in range(1, int(size.max(initial=1)) + 1):
        gamma = 0.5**j
        gap = mean_square * (-gamma - np.log1p(-gamma)) / gamma + budget / gamma
        least = np.minimum(least, np.where(j <= size, gap, np.inf))
    return unwrap(r + least)


def _before_steps(unknown: Input, n: Value, delta: Value) -> Array | None:
    if unknown not in (N, DELTA):
        return None
    # The margin keeps floating-point error from putting a value past its step.
    ratios = _RATIOS * (1 - 1e-14)
    if unknown is N:
        edges = np.floor(-np.log(delta) * np.hstack([ratios, _RATIOS]))
    else:
        edges = np.nextafter(np.exp(-n / ratios), 0)
    return np.atleast_2d(edges).clip(unknown.domain.low, unknown.domain.high)


UNEXPECTED_BERNSTEIN = Bound(
    unexpected_bernstein,
    name="Unexpected Bernstein",
    latex=r"<risk> + c * (<risk>^2 + <variance>) + \frac{<kl> + \log(K/<delta>)}{\gamma * <n>}",
    reading="γ is the best of the K values 1/2, 1/4, and so on, where K is "
    "⌈log₂(√(n/log(1/δ))/2)⌉ but at least 1, and c is −log(1 − γ)/γ − 1. A variance above "
    "r(1 − r), which is that of a loss of 0 or 1, is lowered to that.",
    source="Mhammedi, Grünwald and Guedj (2019), in the form of Wu and Seldin (2022)",
    colour="#D1495B",
    dash="14px,4px",
    conditions="The variance is measured on the same examples as the training error.",
    inputs=(*COMMON, VARIANCE),
    advice="If the loss takes values between 0 and 1, and its measured variance is well under "
    "r(1 − r). For a loss that counts mistakes it gains next to nothing.",
    other_names="pbub pacbayesunexpectedbernstein",
    steps=_before_steps,
)
