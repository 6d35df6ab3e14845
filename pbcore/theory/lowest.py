"""How low any bound can go."""

import numpy as np
from numpy.typing import ArrayLike

from pbcore.theory.arguments import describe, validate
from pbcore.theory.kl_inverse import kl_inverse
from pbcore.theory.validation import Value, broadcasts, unwrap

#: Past this KL, the number of rules is too large for a float's arithmetic.
_MOST_KL = 600


@broadcasts
@describe()
@np.errstate(all="ignore")
def lowest_possible(
    *, empirical_risk: ArrayLike, kl: ArrayLike, n: ArrayLike, delta: ArrayLike
) -> Value:
    """The value under which no formula of these four inputs can be a valid bound.

    It is no bound itself, and need not be attainable. It concerns formulas that hold for every
    problem with 0-1 loss, every prior and all posteriors, and that do not fall as the risk grows. A
    bound that uses more, such as a variance, may go lower.

    It is the larger of what the two worlds of `find_counterexample` force, rounded down. The best
    of M = ⌊exp(kl)⌋ equal rules forces the Clopper-Pearson bound for ⌊n·empirical_risk⌋ errors at
    the level 1 − (1 − delta)^(1/M). A posterior tilted toward the sample forces
    kl⁻¹(empirical_risk, kl/n).

    Returns
    -------
    float or ndarray
        Array arguments broadcast.

    Examples
    --------
    >>> round(lowest_possible(empirical_risk=0.1, kl=5, n=1000, delta=0.05), 4)
    0.1359
    """
    # Deferred: importing SciPy would double the start-up time of every page and command.
    from scipy.special import betaincc, betainccinv

    given = validate(empirical_risk=empirical_risk, kl=kl, n=n, delta=delta)
    r, kl, n, delta = np.broadcast_arrays(*given)
    lowest = np.array(kl_inverse(r, kl / n) * (1 - 1e-12))
    errors = np.round(r * n)
    errors -= errors / n > r
    level = -np.expm1(np.log1p(-delta) / np.floor(np.exp(np.minimum(kl, _MOST_KL))))
    few = (kl <= _MOST_KL) & (errors < n) & (level > 1e-300)
    a, b, level = errors[few] + 1, (n - errors)[few], level[few]
    # SciPy's quantile is inexact for a tiny level, so it counts only if its tail bears it out.
    forced = betainccinv(a, b, level) * (1 - 1e-9)
    lowest[few] = np.maximum(lowest[few], np.where(betaincc(a, b, forced) >= level, forced, 0))
    return unwrap(lowest)
