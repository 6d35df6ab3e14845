"""The one path by which raw rows reach a trained net: from a file, a data frame, or an array."""

import re
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike

from pbcore.tables.features.columns import Features
from pbcore.tables.features.encoder import Encoder, shorten_notes
from pbcore.tables.features.frames import as_frame, frame_of_array, table_of_frame
from pbcore.tables.features.unfamiliar import Faults, unusual_faults
from pbcore.tables.reader import read_file
from pbcore.tables.table import Table, TableError, warn

_NUMBERED = re.compile(r"column \d+")


def features_of(
    x: object, encoder: Encoder, columns: Sequence[str] | None, *, accept_unfamiliar: bool
) -> Features:
    """The features of the rows `x`, which are refused if they are unlike those of training.

    `columns` names the columns of an array or of lists. Without it they are refused.
    """
    table = _table_of(x, encoder, columns)
    features, faults = encoder.transform_rows(table, range(len(table)))
    if not accept_unfamiliar:
        _refuse_unfamiliar(table, faults, encoder)
    if table.notes:
        warn("\n".join(table.notes))
    return features


def _refuse_unfamiliar(table: Table, faults: Faults, encoder: Encoder) -> None:
    if encoder.usual_faults is None:
        # Without counts, only the encoding tells which faults training had.
        usual = {(column.name, f) for column in encoder.columns for f in column.evident_faults}
        faults = {key: rows for key, rows in faults.items() if key not in usual}
    causes = [f"Line {table.lines[row]}: {problem}." for row, problem in table.problems.items()]
    causes += unusual_faults(faults, len(table), encoder.usual_faults)
    if causes:
        raise TableError(
            f"The certificate does not cover these rows. {' '.join(shorten_notes(causes))} Write "
            "them as in training, or pass accept_unfamiliar=True to get answers with no guarantee."
        )


def _table_of(x: object, encoder: Encoder, columns: Sequence[str] | None) -> Table:
    if isinstance(x, Table):
        return x
    if isinstance(x, str | PathLike):
        return _table_of_file(x, encoder)
    frame = as_frame(x)
    if frame is None:
        if columns is None:
            # An array here is as likely to hold rows that `read_dataset` has already encoded.
            raise ValueError(
                "x must be a file's path or a DataFrame with the table's own columns, got "
                f"{type(x).__name__}. For rows that are already encoded, call the net's model."
            )
        frame = frame_of_array(x, columns)
    # A frame's only note is about repeated names, which were numbered in training too.
    return replace(table_of_frame(frame), notes=())


def _table_of_file(path: str | PathLike[str], encoder: Encoder) -> Table:
    """Whether the file has a header is not guessed again: it has one if the training file had."""
    names = [*(column.name for column in encoder.columns), *encoder.ignored]
    if not all(_NUMBERED.fullmatch(name) for name in names):
        return read_file(path, header=True)
    table = read_file(path, header=False)
    if set(names) <= set(table.rows[0]):
        return read_file(path, header=True)
    # Even the unused columns must be there, or leaving out the label would shift those after it.
    for name in names:
        table.position(name)
    return table
