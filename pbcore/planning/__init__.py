"""The inputs that a bound needs in order to reach a target."""

from pbcore.planning.inverses import delta_needed, kl_allowed, risk_allowed, samples_needed
from pbcore.planning.sampling import draws_needed, holdout_size
from pbcore.planning.targets import OutOfReach
from pbcore.planning.unknowns import UNKNOWNS, Unknown

__all__ = [
    "UNKNOWNS",
    "OutOfReach",
    "Unknown",
    "delta_needed",
    "draws_needed",
    "holdout_size",
    "kl_allowed",
    "risk_allowed",
    "samples_needed",
]
