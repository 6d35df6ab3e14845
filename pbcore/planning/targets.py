"""Why a planning question has no answer."""

from pbcore.theory.loss_range import UNIT, LossRange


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


def under_the_risk(risk: float, target: float, loss: LossRange = UNIT) -> OutOfReach:
    """The error for a target that no bound can reach, since each lies above the empirical risk."""
    return OutOfReach(
        f"The target {loss.say(target)} is not above the training error {loss.say(risk)}, and a "
        "bound always is. Raise the target, or lower the training error."
    )
