"""McAllester's square-root bounds."""

import numpy as np
from numpy.typing import ArrayLike

from pbcore.theory.arguments import describe_bound, validate
from pbcore.theory.bounds import COST, FIXED_COST, Bound
from pbcore.theory.bounds.maurer import LOOSER, kl_budget
from pbcore.theory.validation import Value, unwrap


@describe_bound()
def mcallester(
    *, empirical_risk: ArrayLike, kl: ArrayLike, n: ArrayLike, delta: ArrayLike
) -> Value:
    """McAllester's square-root bound, with the constant of Maurer (2004).

    With probability at least 1 − delta over the sample, every posterior has a true Gibbs risk

        R ≤ empirical_risk + √((kl + log(2√n/delta))/(2n)).

    The loss lies in [0, 1]. The prior and delta are fixed before seeing the data.

    Examples
    --------
    >>> round(mcallester(empirical_risk=0.1, kl=5, n=1000, delta=0.05), 5)
    0.17792
    """
    r, kl, n, delta = validate(empirical_risk=empirical_risk, kl=kl, n=n, delta=delta)
    return unwrap(r + np.sqrt(kl_budget(kl, n, delta) / 2))


MCALLESTER = Bound(
    mcallester,
    name="McAllester",
    latex=r"<risk> + \sqrt{\frac{" + COST + r"}{2 * <n>}}",
    reading="The training error, plus a square root that shrinks as n grows.",
    source="McAllester's shape with the constant of Maurer (2004)",
    colour="#D55E00",
    dash="dash",
    advice=f"For algebra by hand, or as a training objective. {LOOSER}",
)


@describe_bound()
def mcallester_1999(
    *, empirical_risk: ArrayLike, kl: ArrayLike, n: ArrayLike, delta: ArrayLike
) -> Value:
    """The bound of McAllester (1999), with its original constants.

    With probability at least 1 − delta over the sample, every posterior has a true Gibbs risk

        R ≤ empirical_risk + √((kl + log(1/delta) + 2.5 log n + 8)/(2n − 1)).

    The loss lies in [0, 1]. The prior and delta are fixed before seeing the data.

    Examples
    --------
    >>> round(mcallester_1999(empirical_risk=0.1, kl=5, n=1000, delta=0.05), 5)
    0.229
    """
    r, kl, n, delta = validate(empirical_risk=empirical_risk, kl=kl, n=n, delta=delta)
    return unwrap(r + np.sqrt((kl - np.log(delta) + 2.5 * np.log(n) + 8) / (2 * n - 1)))


MCALLESTER_1999 = Bound(
    mcallester_1999,
    name="McAllester 1999",
    latex=r"<risk> + \sqrt{\frac{" + FIXED_COST + r" + 2.5 * \log <n> + 8}{2 * <n> - 1}}",
    source="McAllester (1999)",
    colour="#BF8700",
    dash="3px,7px",
    advice="To check a paper that uses it. Later constants are smaller.",
)
