"""Values that differ between the frames of a drag.

One input may be a column of shape (frames, 1). Coordinates then have a row for each frame, and
texts a piece for each, which is how a whole drag is computed at once. With one frame, each helper
here gives an ordinary list or string.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import repeat
from string import Formatter
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from pbcore.theory.validation import Array, Truth, Value, stack_rows


@dataclass(frozen=True)
class FrameText:
    """Pieces to join. Writing out each frame's whole text would cost more than its curves."""

    pieces: list[str | list[str]]


#: A string, or a `FrameText` in a drag.
Text: TypeAlias = str | FrameText
#: What a text is made of: one number or text for all frames, or one for each.
InFrames: TypeAlias = ArrayLike | FrameText


def text(*pieces: Text | list[str]) -> Text:
    """The pieces joined, where a list holds that piece for each frame."""
    flat = [p for piece in pieces for p in getattr(piece, "pieces", [piece])]
    flat = [p[0] if isinstance(p, list) and p.count(p[0]) == len(p) else p for p in flat]
    return "".join(flat) if all(isinstance(p, str) for p in flat) else FrameText(flat)


def _as_list(value: InFrames) -> list[Any]:
    if isinstance(value, FrameText):
        pieces = [piece if isinstance(piece, list) else repeat(piece) for piece in value.pieces]
        return list(map("".join, zip(*pieces, strict=False)))
    return value if isinstance(value, list) else np.ravel(value).tolist()


def format_each(write: Callable[..., str], *values: InFrames) -> list[str]:
    """`write` of the values in each frame. A value may itself be a text."""
    lists = list(map(_as_list, values))
    count = max(map(len, lists))
    return list(map(write, *(each * count if len(each) == 1 else each for each in lists)))


def format_text(template: str | Callable[..., str], *values: InFrames) -> Text:
    """The text that a format string, or a function, makes of the values in each frame."""
    if callable(template):
        return text(format_each(template, *values))
    # The words between the fields are sent once, and not with every frame.
    pieces: list[Text | list[str]] = []
    remaining = iter(values)
    for words, field, style, _ in Formatter().parse(template):
        pieces.append(words)
        if field is not None:
            value = next(remaining)
            pieces.append(
                value if isinstance(value, Text) else format_each(format, value, [style or ""])
            )
    return text(*pieces)


def either(condition: Truth, if_true: Text, if_false: Text) -> Text:
    """In each frame, one of two texts."""
    return format_text(lambda holds, yes, no: yes if holds else no, condition, if_true, if_false)


def choose_each(options: Sequence[str], index: ArrayLike) -> list[str]:
    """The option at each frame's index, or at False and True. Far quicker than `format_each`."""
    return [options[at] for at in np.ravel(index).tolist()]


def numbers(*values: ArrayLike) -> Array | list[float]:
    """A list of these numbers, or an array with that row for each frame."""
    rows = stack_rows(*values).T
    return rows[0].tolist() if len(rows) == 1 or (rows == rows[0]).all() else rows


def column_of(each_frame: ArrayLike | Sequence[float | None]) -> Value:
    """These numbers as a column, or as one number if every frame has the same."""
    column = np.array(each_frame, dtype=float).reshape(-1, 1)
    return column.item(0) if len(np.unique(column)) == 1 else column
