"""The Train page's upload: how the file is read, a preview, and an account of every row."""

from contextlib import suppress
from typing import Any

import streamlit as st

from pbcore.tables.encoding import Encoded
from pbcore.tables.reader import Table, TableError
from pbcore.ui.server.sessions import visitor_storage
from pbcore.ui.server.table_choices import (
    HEADER_ANSWERS,
    TableChoices,
    likely_label,
    parse_choices,
)
from pbcore.ui.server.uploads import Doubt, TrainingUpload, Upload
from pbcore.ui.settings.kinds import Values
from pbcore.ui.views import upload_widgets
from pbcore.ui.views.train import preparing
from pbcore.ui.views.train.column_choices import ColumnChoices
from pbcore.ui.views.train.settings import parse_run
from pbcore.ui.views.upload_widgets import ANSWERS, HEADER_QUESTION

_SLOT, _CHOICES = "training table", "training columns"
_BOXES = ("Leave out", "Read as numbers", "Read as categories")
_MOST_PREVIEWED = 50


def upload_panel(values: Values) -> dict[str, Any]:
    """What the panel adds to the page's values: its choices, and the data if that is ready."""
    left, right = st.columns([2, 1])
    with left:
        upload_widgets.file_picker(_SLOT)
    if not (upload := upload_widgets.held(_SLOT)):
        return {}
    columns: ColumnChoices = visitor_storage().setdefault(_CHOICES, ColumnChoices())
    linked = _choices_to_take_from_link(upload, columns, values)
    with st.expander("Your table", expanded=True):
        boxes = st.container(horizontal=True)
        try:
            with boxes:
                sheet, header = _reading(upload, linked)
            table = upload.table(**upload.reading(sheet, header))
        except TableError as error:
            upload_widgets.problem(str(error))
            return {}
        columns.carry_to(f"{upload.key} {sheet}", table.header)
        if linked:
            columns.choose(
                {"label": [linked.label], **dict(zip(_BOXES, linked.column_sets, strict=True))}
            )
        key = f"{upload.key} {sheet} {header}"
        with right:
            label = _label(columns, key)
        with boxes:
            sets = [_several(columns, box, key) for box in _BOXES]
        choices = TableChoices(upload.checksum, sheet, header, label, *sets)
        ready = _prepared(upload, choices, values)
        for doubt in ready.doubts if ready else ():
            _ask(upload, doubt)
        st.text(
            f"{upload.name}: {len(table):,} rows. You may try any columns and settings, since "
            "the certificate pays for those that differ from the defaults."
        )
        _preview(table, table.header[label], ready.encoded if ready else None)
        encoding_notes = ready.encoded.notes if ready else ()
        upload_widgets.warnings([*columns.notes(), *table.notes, *encoding_notes])
        if ready:
            st.text(_account(ready.encoded))
    added: dict[str, Any] = {"table": choices.to_text()}
    if added["table"] != values["table"]:
        # The link's epoch is that of a run on other rows, so this run waits for Play.
        added["epoch"] = 0
    if ready and not ready.is_refused:
        return added | {"upload": ready}
    return added | {"is_refused": True}


def _choices_to_take_from_link(
    upload: Upload, columns: ColumnChoices, values: Values
) -> TableChoices | None:
    """The boxes lead and the link follows, except after a reload and when a kept run is opened."""
    is_new, columns.opened = columns.opened != values["opened"], values["opened"]
    linked = parse_choices(values["table"])
    if not (is_new and linked):
        return None
    if linked.file == upload.checksum:
        return linked
    if linked.changed_columns:
        columns.unlinked = upload.key
    return None


def _reading(upload: Upload, linked: TableChoices | None) -> tuple[int, int]:
    """The positions of the chosen sheet, and of the answer about its header."""
    sheet, key = 0, f"sheet {upload.key}"
    if len(upload.sheets) > 1:
        if linked and linked.sheet < len(upload.sheets):
            st.session_state[key] = upload.sheets[linked.sheet]
        name = st.selectbox("Sheet", upload.sheets, key=key, width=180, persist_state="session")
        sheet = upload.sheets.index(name)
    answers, key = [ANSWERS[each] for each in HEADER_ANSWERS], f"header {upload.key} {sheet}"
    if linked:
        st.session_state[key] = answers[linked.header]
    answer = st.selectbox(HEADER_QUESTION, answers, key=key, width=250, persist_state="session")
    return sheet, answers.index(answer)


def _label(columns: ColumnChoices, key: str) -> int:
    key, header = f"label {key}", columns.header

    def save() -> None:
        columns.chosen["label"] = [st.session_state[key]]

    (label,) = columns.chosen.get("label") or [header[likely_label(header)]]
    st.session_state[key] = label
    st.selectbox("Column to predict", header, key=key, on_change=save)
    return header.index(label)


def _several(columns: ColumnChoices, box: str, key: str) -> frozenset[int]:
    key = f"{box} {key}"

    def save() -> None:
        columns.chosen[box] = st.session_state[key]

    st.session_state[key] = columns.chosen.get(box, [])
    names = st.multiselect(
        box, columns.header, key=key, on_change=save, placeholder="No columns", width=230
    )
    return frozenset(map(columns.header.index, names))


def _prepared(upload: Upload, choices: TableChoices, values: Values) -> TrainingUpload | None:
    """The rows of the run on screen. Those of the runs kept on this file are made ready too."""
    kept = ((parse_choices(run["table"]), run["seed"]) for run in map(parse_run, values["kept"]))
    others = [(each, seed) for each, seed in kept if each and each.file == upload.checksum]
    preparing.keep_only(upload, [(choices, values["seed"]), *others])
    try:
        ready = preparing.prepared(upload, choices, values["seed"])
    except TableError as error:
        upload_widgets.problem(str(error))
        return None
    for other in others:
        # The run's own card says that it has no rows.
        with suppress(TableError):
            preparing.prepared(upload, *other)
    return ready


def _ask(upload: Upload, doubt: Doubt) -> None:
    """The tick is kept with the upload, so it reaches no other file and comes from no link."""
    key = f"tick {upload.key} {doubt.about}"

    def save() -> None:
        upload.ticks.discard(doubt.about)
        if st.session_state[key]:
            upload.ticks.add(doubt.about)

    st.session_state[key] = doubt.about in upload.ticks
    # The message's place stays when it goes, so that the box does not become another element.
    with st.container():
        if not st.session_state[key]:
            upload_widgets.problem(doubt.cause)
    st.checkbox(doubt.statement, key=key, on_change=save)


def _preview(table: Table, label: str, encoded: Encoded | None) -> None:
    """The first rows, under a row that says how each column was read."""
    rows = table.rows[:3]
    if encoded:
        kinds = {**encoded.types, label: "to predict"}
        rows.insert(0, tuple(f"({kinds.get(name, 'left out')})" for name in table.header))
    upload_widgets.preview(table.header, rows, range(min(len(table.header), _MOST_PREVIEWED)))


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
