"""Inputs that are valid, but probably not what was meant. Every page and command asks here."""

from decimal import Decimal

from pbcore.rounding import confidence, exact


def input_slips(*, kl: float, n: float, delta: float) -> list[str]:
    """One message for each input that looks like a slip, ending in the question that settles it.

    >>> input_slips(kl=5, n=1000, delta=0.05)
    []
    >>> input_slips(kl=5, n=1000, delta=0.95)[0].split(". ")[-1]
    'Did you mean 95% confidence, which is δ = 0.05?'
    """
    slips = []
    if delta > 0.5:
        # Subtracted as decimals, since 1 - 0.95 in floats is 0.050000000000000044.
        meant = float(1 - Decimal(exact(delta)))
        slips.append(
            f"δ is the chance that the bound fails, so {exact(delta)} gives only "
            f"{confidence(delta)} confidence. Did you mean {confidence(meant)} confidence, which "
            f"is δ = {exact(meant)}?"
        )
    if kl > n:
        slips.append(
            "KL is above n, which leaves little or nothing to promise. Is n the number of "
            "examples, and is KL the divergence itself, not yet multiplied by n?"
        )
    return slips
