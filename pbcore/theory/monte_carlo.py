"""Paying for an empirical Gibbs risk that was estimated by sampling weights."""

import numpy as np
from numpy.typing import ArrayLike

from pbcore.theory.bounds import maurer
from pbcore.theory.kl_inverse import kl_inverse
from pbcore.validation import Value, checked, unwrap


def monte_carlo_upper(*, empirical_risk: ArrayLike, draws: ArrayLike, delta_mc: ArrayLike) -> Value:
    """kl⁻¹(r̂, log(2/δ′)/draws): above the exact empirical Gibbs risk with probability 1 − δ′.

    From Langford and Caruana (2001). `draws` counts independent evaluations on fresh noise: m if
    each of m weight draws is shared by all examples, n·m if every example gets its own. One side
    alone would allow log(1/δ′); the 2 matches published certificates.

    >>> round(monte_carlo_upper(empirical_risk=0.028, draws=150_000, delta_mc=0.01), 6)
    0.029409
    """
    r, draws, delta_mc = checked(empirical_risk=empirical_risk, draws=draws, delta_mc=delta_mc)
    return kl_inverse(r, (np.log(2) - np.log(delta_mc)) / draws)


def grid_penalty(j: ArrayLike) -> Value:
    """log(π²j²/6): the nats paid for taking the j-th prior of a list fixed in advance."""
    (j,) = checked(j=j)
    return unwrap(np.log(np.pi**2 / 6) + 2 * np.log(j))


def dziugaite_roy(
    *,
    empirical_risk: ArrayLike,
    kl: ArrayLike,
    n: ArrayLike,
    delta: ArrayLike,
    j: ArrayLike,
    draws: ArrayLike,
    delta_mc: ArrayLike,
) -> Value:
    """The certificate of Dziugaite and Roy (2017), which holds with probability 1 − δ − δ′.

    It is `maurer` after the Monte Carlo step, with the price of the j-th prior variance added to
    KL. `kl` must be measured against that prior, not against the unrounded variance.
    """
    r, kl, n, delta, j, draws, delta_mc = checked(
        empirical_risk=empirical_risk, kl=kl, n=n, delta=delta, j=j, draws=draws, delta_mc=delta_mc
    )
    upper = monte_carlo_upper(empirical_risk=r, draws=draws, delta_mc=delta_mc)
    return maurer(empirical_risk=upper, kl=kl + grid_penalty(j), n=n, delta=delta)
