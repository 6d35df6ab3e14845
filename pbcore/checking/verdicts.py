"""When a claim agrees with a value, and the verdict where it does not."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from pbcore.checking.claims import Claims, Texts
from pbcore.theory.validation import Array, Mask

VERDICTS: Mapping[str, str] = {
    "matches": "The claim follows from these inputs, to its printed digits or within 0.00005, "
    "and lies within 5% of the recomputed value.",
    "inconclusive": "The printed numbers do not settle whether this formula gave the claim.",
    "looser": "The claim is looser than these inputs give, so they support it.",
    "unsupported": "The claim is tighter than these inputs give.",
    "error": "The row could not be checked.",
}
#: Published code often stops its search for kl⁻¹ at 1e-5, and may run it twice.
_SOLVER_TOLERANCE = 5e-5
#: A claim of few digits, such as 0.1, agrees with much. To match, it must also be this close.
_CLOSE = 0.05
#: Keeps floating-point error from rejecting a claim that lies exactly at the limit.
_FLOAT_TOLERANCE = 1e-12


def true_range(claims: Claims) -> tuple[Array, Array]:
    """The least and the most value that could have been printed as each claim."""
    claimed, half_unit = claims.claimed, claims.claimed_rounding
    # Careful authors round a bound up. That is allowed only for claims of three digits or more,
    # since with fewer it would hide real differences.
    rounded_up = np.where(has_three_digits(claims), 2 * half_unit, half_unit)
    solver = np.minimum(_SOLVER_TOLERANCE / max(1, claims.loss.width), _CLOSE * claimed)
    slack = _FLOAT_TOLERANCE * np.minimum(1, 100 * claimed)
    least = claimed - np.maximum(rounded_up, solver) - slack
    return least, claimed + np.maximum(half_unit, solver) + slack


def has_three_digits(claims: Claims) -> Mask:
    """Whether each claim has enough digits that it seldom fits a value by chance."""
    return np.asarray(claims.claimed >= 199 * claims.claimed_rounding)


def agrees(claims: Claims, low: Array, high: Array) -> Mask:
    """Whether some value from `low` to `high` could have been printed as the claim."""
    least, most = true_range(claims)
    # A vacuous bound is often reported as 1.
    return np.asarray((high >= least) & ((low <= most) | (claims.claimed == 1)))


def fits(claims: Claims, low: Array, high: Array) -> Mask:
    """Whether the claim `agrees` with some value from `low` to `high`, and is within 5% of it."""
    claimed = claims.claimed
    close = (claimed <= (1 + _CLOSE) * high) & ((claimed >= (1 - _CLOSE) * low) | (claimed == 1))
    return np.asarray(agrees(claims, low, high) & close)


def judge(claims: Claims, value: Array, low: Array, high: Array) -> Texts:
    """The outcome for each row: a verdict, "" for no claim, or "rounding" or "spread".

    The last two are the reasons for which a claim that differs is inconclusive.
    """
    # No rounding of the numbers can excuse a claim below the risk.
    possible = ~claims.under_risk()
    # A claim of few digits, such as 0.2 for 0.16, is supported as it stands.
    well_above = claims.claimed > (1 + _CLOSE) * high
    tests = {
        "": np.isnan(claims.claimed),
        "matches": possible & fits(claims, value, value),
        "rounding": possible & agrees(claims, low, high) & ~well_above,
        "looser": possible & (claims.claimed > value),
        "spread": possible & (claims.claimed + claims.claimed_spread >= low),
    }
    return np.select(list(tests.values()), list(tests), "unsupported")


def with_best_sides(claims: Claims) -> Claims:
    """The claims, with a one-sided Monte Carlo step where they fare better by it."""
    sampled = claims.draws > 0
    two = claims.where(sampled)
    one = replace(two, sides=two.sides - 1)
    by_two, by_one = (judge(each, each.values(), *each.span(Claims.values)) for each in (two, one))
    is_short = ~np.isin(by_two, ("matches", "looser"))
    sides = claims.sides.copy()
    sides[sampled] = np.where(is_short & (by_one != by_two) & (by_one != "unsupported"), 1, 2)
    return replace(claims, sides=sides)
