"""From a file and the settings about it to rows for training, and any doubt about those."""

from collections.abc import Sequence
from typing import Any

from pbcore.tables.encoding import encode
from pbcore.tables.features.repeats import CopiedRows
from pbcore.tables.numbers import quote
from pbcore.tables.table import TableError
from pbcore.ui.server.uploads import ONE_AT_A_TIME, TrainingUpload, Upload, require_room
from pbcore.ui.settings.kinds import Values
from pbcore.ui.settings.table import positions
from pbcore.ui.views.train.settings import COLUMN_LISTS, RUN

_LABEL_NAMES = ("label", "class", "target", "outcome")


def likely_label(header: Sequence[str]) -> int:
    """The position of the column to predict, until the visitor chooses another."""
    named = (at for at, name in enumerate(header) if name.casefold() in _LABEL_NAMES)
    return next(named, len(header) - 1)


def choices_of(run: Values) -> dict[str, Any]:
    """The settings that decide a run's rows."""
    return {name: run[name] for name in (*RUN.about_table, "seed")}


def prepare(upload: Upload, run: Values) -> TrainingUpload:
    """The rows for this run. They stay at hand until `keep_only` lets them go."""
    choices = choices_of(run)
    if not any(each.choices == choices for each in upload.training):
        upload.training.append(_encode(upload, choices))
    return next(each for each in upload.training if each.choices == choices)


def keep_only(upload: Upload, runs: Sequence[Values]) -> None:
    wanted = [choices_of(run) for run in runs]
    upload.training = [each for each in upload.training if each.choices in wanted]


def _columns(choices: Values, header: Sequence[str]) -> dict[str, Any]:
    """The keywords of `encode` for the label, and for the columns that the visitor has changed."""
    label = int(choices["label"] or likely_label(header))
    lists = [sorted(positions(choices[name])) for name in COLUMN_LISTS]
    if max({label}.union(*lists)) >= len(header):
        raise TableError("The link names a column that this table does not have.")
    ignore, numbers, categories = ([header[at] for at in each] for each in lists)
    if both := [name for name in numbers if name in categories]:
        raise TableError(f"{quote(both[0])} is to be read both as numbers and as categories.")
    types = dict.fromkeys(numbers, "number") | dict.fromkeys(categories, "category")
    changed = {name: value for name, value in {"ignore": ignore, "types": types}.items() if value}
    return {"label": header[label], **changed}


def _encode(upload: Upload, choices: Values) -> TrainingUpload:
    reading = upload.reading(choices)
    first_width, table = upload.first_width, upload.table(**reading)
    arguments, doubt = _columns(choices, table.header) | {"seed": choices["seed"]}, ""
    require_room(0)
    with ONE_AT_A_TIME:
        try:
            encoded = encode(table, **arguments)
        except CopiedRows as error:
            doubt = f"{error.cause} Upload the rows as they were collected, or tick the box."
            arguments["rows_are_independent"] = True
            encoded = encode(table, **arguments)
    return TrainingUpload(
        file_name=upload.name,
        upload_key=upload.key,
        sheet_count=upload.sheet_count,
        first_width=first_width,
        header=table.header,
        choices=choices,
        arguments=arguments | reading,
        encoded=encoded,
        doubt=doubt,
        ticks=upload.ticks,
    )
