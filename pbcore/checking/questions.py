"""The questions that a row gets when one of its numbers looks like a slip."""

import numpy as np

from pbcore.checking.claims import Claims, Texts
from pbcore.checking.verdicts import fits
from pbcore.rounding import is_vacuous
from pbcore.theory.inputs import DELTA, KL, N
from pbcore.theory.slips import input_slips
from pbcore.theory.validation import Array, Mask

_ABOVE_ONE = (
    "The claim is above 1, though the bound is not vacuous. Is it a percentage? If so, write it "
    "with its sign, or give its column the scale 0.01. If it means a vacuous bound, write 1."
)
_ABOVE_THE_RANGE = "The claim is above the range of the loss. Is that range the paper's?"
_LACKS_SIGN = (
    "The training error is a percentage, and the claim {0:g} may mean {1:g}% or {0:g}%. Is it a "
    "percentage? Write it with its sign, or give its column the scale 0.01 if so, and 1 if not."
)


def find_questions(claims: Claims, values: Array) -> dict[int, tuple[str, ...]]:
    """The questions of each row that has any, by position in the table.

    `values` are the recomputed bounds.
    """
    above_one = (claims.claimed > 1) & ~is_vacuous(values)
    # As a percentage it must lie above the risk, unless as a fraction it is absurdly loose.
    could_be = (claims.claimed >= 100 * claims.risk) | (claims.claimed > 10 * values)
    lacks_sign = claims.claim_lacks_sign & could_be
    # One that fits as a fraction is a fraction.
    unsigned = claims.where(lacks_sign)
    lacks_sign[lacks_sign] = ~fits(unsigned, *unsigned.span(Claims.values))
    kl = np.where(claims.use(KL, N), claims.kl, 0)
    delta = np.where(claims.use(DELTA), claims.delta, DELTA.default)
    found = {}
    for at, row in enumerate(claims.row.tolist()):
        questions = input_slips(kl=kl.item(at), n=claims.n.item(at), delta=delta.item(at))
        if above_one[at]:
            questions.append(_ABOVE_THE_RANGE if claims.loss.is_rescaled else _ABOVE_ONE)
        elif lacks_sign[at]:
            questions.append(_LACKS_SIGN.format(claims.claimed[at], 100 * claims.claimed[at]))
        if questions:
            found[row] = tuple(questions)
    return found


def stands_anyway(claims: Claims, outcome: Texts) -> Mask:
    """Whether each outcome holds however the row's questions are answered."""
    # A match confirms the reading, but one at δ = 0.95 confirms only that its author slipped.
    confirms = (outcome == "matches") & ~(claims.use(DELTA) & (claims.delta > 0.5))
    # Only an answer about KL and n can lower the bound.
    too_tight = (outcome == "unsupported") & ~(claims.use(KL, N) & (claims.kl > claims.n))
    return np.asarray(confirms | too_tight | (outcome == ""))
