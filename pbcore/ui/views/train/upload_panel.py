"""The Train page's upload: the file, a preview, and an account of every row."""

from contextlib import suppress
from dataclasses import replace

import streamlit as st

from pbcore.tables.encoding import Encoded
from pbcore.tables.table import Table, TableError
from pbcore.ui.component.explorer import Explorer
from pbcore.ui.server.sessions import visitor_storage
from pbcore.ui.server.uploads import TrainingUpload, Upload
from pbcore.ui.settings.kinds import Values
from pbcore.ui.settings.table import TableAtHand
from pbcore.ui.views import upload_widgets
from pbcore.ui.views.table_choices import TableChoices
from pbcore.ui.views.train import preparing
from pbcore.ui.views.train.settings import RUN, parse_run

_SLOT, _CHOICES = "training table", "training choices"
_MOST_PREVIEWED = 50


def upload_panel(explorer: Explorer) -> None:
    """Takes the visitor's file, makes the page's values about it, and adds its rows to them."""
    if (values := explorer.values)["data"] != "upload":
        return
    upload_widgets.file_picker(_SLOT)
    if not (upload := upload_widgets.upload_in(_SLOT)):
        return
    choices: TableChoices = visitor_storage().setdefault(_CHOICES, TableChoices(RUN))
    asked, table, ready = preparing.choices_of(values), None, None
    values["at_hand"] = TableAtHand(upload.sheets)
    try:
        table = choices.apply(values, upload)
        guesses = {"label": table.header[preparing.likely_label(table.header)]}
        values["at_hand"] = TableAtHand(upload.sheets, table.header, guesses)
        ready = _prepare(upload, values)
    except TableError as error:
        upload_widgets.problem(str(error))
    if preparing.choices_of(values) != asked:
        # The link's epoch is that of a run on other rows, so this run waits for Play.
        values["epoch"] = 0
    if ready and ready.doubt:
        values["at_hand"] = replace(values["at_hand"], tick=ready.tick)
        if values["independent"] == ready.tick:
            upload.ticks.add(ready.tick)
        else:
            upload.ticks.discard(ready.tick)
            upload_widgets.problem(ready.doubt)
    if ready and not ready.is_refused:
        values["upload"] = ready
    if table is None:
        return
    st.text(
        f"{upload.name}: {len(table):,} rows. You may try any columns and settings, since the "
        "certificate pays for those that differ from the defaults."
    )
    _preview(table, ready)
    upload_widgets.warnings([*choices.notes, *table.notes, *(ready.encoded.notes if ready else ())])
    if ready:
        st.text(_account(ready.encoded))


def _prepare(upload: Upload, values: Values) -> TrainingUpload:
    """The rows of the run on screen. Those of the runs kept on this file are made ready too."""
    kept = list(filter(upload.is_file_of, map(parse_run, values["kept"])))
    preparing.keep_only(upload, [values, *kept])
    ready = preparing.prepare(upload, values)
    for run in kept:
        # The run's own card says that it has no rows.
        with suppress(TableError):
            preparing.prepare(upload, run)
    return ready


def _preview(table: Table, ready: TrainingUpload | None) -> None:
    """The first rows, under a row that says how each column was read."""
    rows = table.rows[:3]
    if ready:
        kinds = {**ready.encoded.types, ready.arguments["label"]: "to predict"}
        rows.insert(0, tuple(f"({kinds.get(name, 'left out')})" for name in table.header))
    columns = enumerate(table.header[:_MOST_PREVIEWED])
    st.dataframe({name: [row[at][:400] for row in rows] for at, name in columns}, hide_index=True)


def _account(encoded: Encoded) -> str:
    data = encoded.dataset
    dropped = "" if encoded.dropped else " No row was dropped."
    return (
        f"{len(data.y_train):,} rows train the net, {len(data.y_test):,} test it, and "
        f"{data.reserved:,} are set aside to decide how the columns are read. Training rows that "
        "make a learned or tuned prior do not count in the certificate's n."
        f"{dropped}\nFeatures: {len(data.features):,}. Classes: {len(data.classes)}. Always "
        f"guessing the commonest class would err about {data.guessing_error:.3f}.\n"
        "The certificate needs independent rows: no subject twice, and no time series. It covers "
        "only rows that would not be dropped."
    )
