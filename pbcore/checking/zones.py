"""What can be said of a claim whatever theorem it came from."""

import sys
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from pbcore.checking.claims import Claims, Texts
from pbcore.checking.verdicts import true_range
from pbcore.theory.bounds.maurer import maurer_exact
from pbcore.theory.inputs import COMMON
from pbcore.theory.lowest import lowest_possible
from pbcore.theory.validation import Array

ZONES: Mapping[str, str] = {
    "too low": "No theorem that uses only r, KL, n and δ can give a bound this low.",
    "needs a theorem": "Being under Maurer's exact bound, it needs a theorem of its own, as "
    "Catoni's has.",
    "safe": "Whatever theorem gave it, the claim is no lower than Maurer's exact bound. So it "
    "bounds the Gibbs risk, if there was one prior and it was fixed beforehand.",
    "on an edge": "Rounding leaves open whether Maurer's exact bound covers it.",
}


def find_zones(claims: Claims) -> Texts:
    """A key of `ZONES` for each row, or "" if it has no claim that the zones are about."""
    measures_more = claims.whose_bound(lambda bound: bound.measures_more)
    has_zone = ~np.isnan(claims.claimed) & claims.on_gibbs_risk() & ~measures_more
    has_zone &= claims.use(*COMMON)
    zones, claims = np.full(len(has_zone), "", dtype=object), claims.where(has_zone)

    def safe_from(rows: Claims) -> Array:
        risk = replace(rows, sides=np.ones_like(rows.sides)).risk_upper()
        return maurer_exact(empirical_risk=risk, kl=rows.kl, n=rows.n, delta=rows.delta)

    def floor(rows: Claims) -> Array:
        # A Monte Carlo step is one way to pay for a sampled risk, so the floor is granted all of δ.
        delta = np.minimum(rows.delta + rows.delta_mc, 1 - sys.float_info.epsilon)
        return lowest_possible(empirical_risk=rows.risk, kl=rows.kl, n=rows.n, delta=delta)

    safe_low, safe_high = claims.span(safe_from)
    most = true_range(claims)[1]
    is_under = most < safe_low
    is_too_low = np.zeros_like(is_under)
    is_too_low[is_under] = most[is_under] < claims.where(is_under).span(floor)[0]
    tests = {
        "safe": claims.claimed >= np.minimum(safe_high, 1),
        "too low": is_too_low,
        "needs a theorem": is_under,
    }
    zones[has_zone] = np.select(list(tests.values()), list(tests), "on an edge")
    return zones.astype(str)
