"""From a file and the choices about it to rows for training, and the doubts about those."""

from collections.abc import Collection
from functools import partial
from typing import Any

from pbcore.tables.encoding import encode
from pbcore.tables.features.repeats import CopiedRows
from pbcore.tables.numbers import quote
from pbcore.tables.table import TableError
from pbcore.ui.server.table_choices import TableChoices
from pbcore.ui.server.uploads import Doubt, TrainingUpload, Upload, require_room


def prepared(upload: Upload, choices: TableChoices, seed: int) -> TrainingUpload:
    """The rows for these choices. They stay at hand until `keep_only` lets them go."""
    if (key := (choices, seed)) not in upload.training:
        upload.training[key] = _encoded(upload, choices, seed)
    return upload.training[key]


def keep_only(upload: Upload, wanted: Collection[tuple[TableChoices, int]]) -> None:
    upload.training = {key: each for key, each in upload.training.items() if key in wanted}


def _columns(choices: TableChoices, header: tuple[str, ...]) -> dict[str, Any]:
    """The keywords of `encode` for the label, and for the columns that the visitor has changed."""
    if max({choices.label, *choices.changed_columns}) >= len(header):
        raise TableError("The link names a column that this table does not have.")
    ignore, numbers, categories = ([header[at] for at in sorted(s)] for s in choices.column_sets)
    if both := [name for name in numbers if name in categories]:
        raise TableError(f"{quote(both[0])} is to be read both as numbers and as categories.")
    types = dict.fromkeys(numbers, "number") | dict.fromkeys(categories, "category")
    changed = {name: value for name, value in {"ignore": ignore, "types": types}.items() if value}
    return {"label": header[choices.label], **changed}


def _encoded(upload: Upload, choices: TableChoices, seed: int) -> TrainingUpload:
    reading = upload.reading(choices.sheet, choices.header)
    first_width, table = upload.first_width, upload.table(**reading)
    arguments: dict[str, Any] = _columns(choices, table.header) | {"seed": seed}
    require_room(0)
    doubts = []
    try:
        encoded = upload.in_turn(partial(encode, table, **arguments))
    except CopiedRows as error:
        cause = f"{error.cause} Upload the rows as they were collected, or tick the box."
        doubts.append(Doubt(cause, "Each row was collected by itself", (choices.sheet,)))
        arguments["rows_are_independent"] = True
        encoded = upload.in_turn(partial(encode, table, **arguments))
    return TrainingUpload(
        file_name=upload.name,
        upload_key=upload.key,
        sheet_count=max(1, len(upload.sheets)),
        first_width=first_width,
        header=table.header,
        choices=choices,
        arguments=arguments | reading,
        encoded=encoded,
        doubts=doubts,
        ticks=upload.ticks,
    )
