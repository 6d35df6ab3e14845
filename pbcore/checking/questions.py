"""The questions that a row gets when one of its numbers looks like a slip."""

from collections.abc import Sequence

from pbcore.checking.claims import Claims
from pbcore.rounding import is_vacuous
from pbcore.theory.loss_range import UNIT
from pbcore.theory.slips import input_slips
from pbcore.validation import Array

_ABOVE_ONE = (
    "The claim is above 1, though the bound is not vacuous. Is it a percentage? If so, write it "
    "with its sign, or give its column the scale 0.01. If it means a vacuous bound, write 1."
)
_ABOVE_THE_RANGE = "The claim is above the range of the loss. Is that range the paper's?"


def find_questions(
    claims: Claims, values: Array, of_table: Sequence[str]
) -> dict[int, tuple[str, ...]]:
    """The questions of each row that has any, by position in the table.

    `values` are the recomputed bounds, and `of_table` the questions that concern every row.
    """
    above_one = (claims.claimed > 1) & ~is_vacuous(values)
    columns = (claims.row, claims.kl, claims.n, claims.delta, above_one)
    found = {}
    for row, kl, n, delta, is_above_one in zip(*(each.tolist() for each in columns), strict=True):
        questions = [*of_table, *input_slips(kl=kl, n=n, delta=delta)]
        if is_above_one:
            questions.append(_ABOVE_ONE if claims.loss == UNIT else _ABOVE_THE_RANGE)
        if questions:
            found[row] = tuple(questions)
    return found
