"""When a claim agrees with a value, and the verdict where it does not."""

from collections.abc import Mapping
from types import MappingProxyType

import numpy as np

from pbcore.checking.claims import Claims, Mask
from pbcore.validation import Array

VERDICTS: Mapping[str, str] = MappingProxyType(
    {
        "matches": "The claim follows from these inputs, to its printed digits or within 0.00005.",
        "inconclusive": "The claim differs, but the rounding of the printed risk and KL could "
        "explain that.",
        "looser": "The claim is looser than these inputs give, so they support it.",
        "unsupported": "The claim is tighter than these inputs give.",
        "error": "The row could not be checked.",
    }
)
#: Published code often stops its search for kl⁻¹ at 1e-5, and may run it twice.
_SOLVER_TOLERANCE = 5e-5
#: Keeps floating-point error from rejecting a claim that lies exactly at the limit.
_FLOAT_TOLERANCE = 1e-12


def agrees(claims: Claims, low: Array, high: Array) -> Mask:
    """Whether some value from `low` to `high` could have been printed as the claim."""
    claimed, half_unit = claims.claimed, claims.claimed_rounding
    # Careful authors round a bound up. That is allowed only for claims of three digits or more,
    # since with fewer it would hide real differences.
    rounded_up = np.where(claimed >= 199 * half_unit, 2 * half_unit, half_unit)
    least = claimed - np.maximum(rounded_up, _SOLVER_TOLERANCE) - _FLOAT_TOLERANCE
    most = claimed + np.maximum(half_unit, _SOLVER_TOLERANCE) + _FLOAT_TOLERANCE
    # A vacuous bound is often reported as 1.
    return np.asarray((high >= least) & ((low <= most) | (claimed == 1)))


def judge(claims: Claims, value: Array, low: Array, high: Array) -> list[str]:
    """The verdict of each row, or "" where it makes no claim."""
    tests = {
        "": np.isnan(claims.claimed),
        "matches": agrees(claims, value, value),
        "inconclusive": agrees(claims, low, high),
        "looser": claims.claimed > value,
        "unsupported": np.ones(len(value), dtype=bool),
    }
    names = list(tests)
    return [names[first] for first in np.argmax(list(tests.values()), axis=0).tolist()]
