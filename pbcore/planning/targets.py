"""Checks on a planning function's arguments, and the error for a target out of reach."""

import math
import sys

from pbcore.theory.arguments import DOMAINS
from pbcore.theory.loss_range import UNIT, LossRange
from pbcore.theory.validation import Domain, one_number

_DOMAINS = DOMAINS | {
    "target": Domain(
        sys.float_info.min,
        math.nextafter(1, 0),
        "lie strictly between 0 and 1",
        "Pass the risk that you want to certify: 0.05 for 5%.",
    ),
    "slack": Domain(
        sys.float_info.min, 1, "be above 0 and at most 1", "Pass the risk to give away, like 0.002."
    ),
}


class OutOfReach(ValueError):
    """No value of the unknown reaches the target.

    The planning functions raise this ValueError. Its message says why, and what would help.

    Examples
    --------
    >>> import pbcore
    >>> pbcore.holdout_size(empirical_risk=0.1, target=0.05, delta=0.05)  # doctest: +ELLIPSIS
    Traceback (most recent call last):
        ...
    pbcore.planning.targets.OutOfReach: The target 0.05 is not above the training error 0.1, ...
    """


class NoInverse(ValueError):
    """No one value of the unknown answers the question, as for a formula that is not monotone."""


def checked_number(name: str, value: float) -> float:
    """`value` as one float inside the domain of its name."""
    return one_number(name, value, _DOMAINS[name])


def under_the_risk(risk: float, target: float, loss: LossRange = UNIT) -> OutOfReach:
    """The error for a target that no bound can reach, since each lies above the empirical risk."""
    return OutOfReach(
        f"The target {loss.say(target)} is not above the training error {loss.say(risk)}, and a "
        "bound always is. Raise the target, or lower the training error."
    )
