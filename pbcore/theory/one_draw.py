"""Maurer's and Catoni's bounds for one classifier drawn from the posterior.

Fix the prior P and the rule that makes the posterior Q from the sample. Draw one w from Q, and let
ℓ = log (dQ/dP)(w). With probability at least 1 − δ over the sample and w together, each bound holds
for w's own true error, with w's plain error on the sample as the risk and ℓ in place of KL
(Blanchard and Fleuret 2007; Catoni 2007; Rivasplata, Kuzborskij, Szepesvári and Shawe-Taylor 2020).

The reason: for any f ≥ 0, the mean of e^(−ℓ)·f over w from Q is at most its mean over w from P,
which the sample does not move. Markov's inequality then applies as it does for the Gibbs risk.
"""

import math

from pbcore.theory.bounds.maurer import kl_budget
from pbcore.theory.kl_inverse import kl_inverse

#: The ids of the bounds that hold for one draw.
DRAW_BOUNDS = ("maurer", "catoni")
#: The part of δ that the first choice of a draw keeps. All other choices share the rest.
_FIRST_SHARE = 0.9


def draw_bound(
    bound: str, *, empirical_risk: float, log_ratio: float, n: int, delta: float, lam: float | None
) -> float:
    """One of `DRAW_BOUNDS`. Unlike a KL, `log_ratio` can be negative.

    >>> given = {"empirical_risk": 0.1, "n": 1000, "delta": 0.05, "lam": None}
    >>> round(draw_bound("maurer", log_ratio=5, **given), 4)
    0.1531
    """
    if bound == "maurer":
        return kl_inverse(empirical_risk, max(0.0, float(kl_budget(log_ratio, n, delta))))
    assert lam is not None
    complexity = max(0.0, log_ratio - math.log(delta))
    return math.expm1(-(lam * empirical_risk + complexity) / n) / math.expm1(-lam / n)


def draw_penalty(share_of_rest: float | None) -> float:
    """The nats that make the best of several draws valid.

    The first choice passes None. The others pass shares that add up to 1 at most.
    """
    return -math.log(_FIRST_SHARE if share_of_rest is None else (1 - _FIRST_SHARE) * share_of_rest)
