"""What each of four changes would do to the bounds."""

from collections.abc import Sequence

import numpy as np

from pbcore.figures.comparison import evaluate
from pbcore.figures.frames import Text, format_each, text
from pbcore.rounding import change, is_vacuous, round_up_each
from pbcore.theory.bounds import Bound
from pbcore.theory.formulas.formula import NOT_PROVEN
from pbcore.theory.loss_range import LossRange
from pbcore.theory.validation import stack_rows
from pbcore.ui.settings.kinds import Values

_CHANGES = {
    "Double n": ("n", 2),
    "Halve KL": ("kl", 0.5),
    "Halve the error": ("risk", 0.5),
    "Ten times δ": ("delta", 10),
}


def _row(bound: Bound, inputs: Values, loss: LossRange) -> list[Text]:
    now = np.ravel(evaluate(bound, inputs))
    before, cells, outcomes = round_up_each(loss.from_unit(now)), [], []
    for name, factor in _CHANGES.values():
        possible = name != "delta" or factor * inputs[name] < 1
        changed = {**inputs, name: np.where(possible, factor * inputs[name], inputs[name])}
        outcomes.append(np.ravel(evaluate(bound, changed)))
        printed = round_up_each(loss.from_unit(outcomes[-1]))
        cells.append(format_each(_cell, before, printed, np.ravel(possible)))
    after = np.nan_to_num(stack_rows(*outcomes), nan=np.inf)
    helps = (after.min(axis=0) < now) & ~is_vacuous(after.min(axis=0))
    best = format_each(
        lambda at, ok: list(_CHANGES)[at] if ok else "None", after.argmin(axis=0), helps
    )
    name = bound.name if bound.proven else f"{bound.name}, {NOT_PROVEN}"
    return [name, *map(text, [before, *cells, best])]


def _cell(before: str, after: str, possible: bool) -> str:
    return f"{after}\n{change(before, after)}".strip() if possible else "δ would reach 1"


def table(bounds: Sequence[Bound], inputs: Values, loss: LossRange) -> list[list[Text]]:
    """Each bound after each change, and the change that helps it most."""
    return [
        ["Bound", "Now", *_CHANGES, "Helps most"],
        *(_row(bound, inputs, loss) for bound in bounds),
    ]
