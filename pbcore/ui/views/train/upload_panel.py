"""The Train page's upload: the label column, a preview, and an account of every row."""

import streamlit as st

from pbcore.tables.encoding import Encoded, encode
from pbcore.tables.numbers import quoted
from pbcore.tables.reader import TableError
from pbcore.ui.server import uploads
from pbcore.ui.server.uploads import TrainingUpload
from pbcore.ui.views import upload_widgets

_SLOT = "training table"
_MOST_LISTED = 8
_LABEL_NAMES = ("label", "class", "target", "outcome")


def _account(encoded: Encoded) -> list[str]:
    data = encoded.dataset
    dropped = [
        f"Dropped {len(lines):,} because {why} (line {', '.join(map(str, lines[:5]))}"
        f"{', …' * (len(lines) > 5)})."
        for why, lines in encoded.dropped.items()
    ]
    ignored = [
        f"Column {quoted(name)} is left out: {why}." for name, why in encoded.ignored.items()
    ]
    lines = [
        f"{data.reserved:,} rows fix the scaling and encoding, {len(data.y_train):,} train and "
        f"certify, and {len(data.y_test):,} test. Features: {len(data.features):,}. "
        f"Classes: {len(data.classes)}. Always guessing the commonest class errs an estimated "
        f"{data.guessing_error:.3f}. The certificate assumes independent rows: no repeated "
        "subjects, and no time series. It covers only rows that would not be dropped."
    ]
    if unseen := int((data.y_train < 0).sum() + (data.y_test < 0).sum()):
        lines.append(
            f"Rows of a class that the scaling rows did not show: {unseen:,}. They always count "
            "as errors. Another seed may catch that class."
        )
    for listed in (dropped or ["No row was dropped."], ignored):
        more = len(listed) - _MOST_LISTED
        lines += listed[:_MOST_LISTED] + [f"… and {more:,} more like these."] * (more > 0)
    return lines


def _prepared(upload: uploads.Upload, label: str, seed: int) -> TrainingUpload:
    if (label, seed) not in upload.derived:
        upload.derived.clear()
        with uploads.ONE_AT_A_TIME:
            uploads.require_room(0)
            encoded = encode(upload.table, label=label, seed=seed)
        upload.derived[label, seed] = TrainingUpload(
            upload.name, label, seed, len(upload.table), encoded
        )
    prepared: TrainingUpload = upload.derived[label, seed]
    return prepared


def _likely_label(header: tuple[str, ...]) -> int:
    named = (at for at, name in enumerate(header) if name.casefold() in _LABEL_NAMES)
    return next(named, len(header) - 1)


def upload_panel(seed: int) -> TrainingUpload | None:
    """The visitor's data, once it is ready to train on."""
    left, right = st.columns([2, 1])
    with left:
        upload_widgets.file_picker(_SLOT)
    if not (upload := upload_widgets.held(_SLOT)):
        return None
    table = upload.table
    label = right.selectbox(
        "Label column",
        table.header,
        index=_likely_label(table.header),
        key=f"label {id(upload)}",
        persist_state="session",
    )
    with st.expander("Your table", expanded=True):
        st.text(" ".join([f"{upload.name}: {len(table):,} rows.", *table.notes]))
        upload_widgets.preview(table.header, table.rows[:3], range(min(len(table.header), 50)))
        try:
            prepared = _prepared(upload, label, seed)
        except TableError as error:
            upload_widgets.problem(str(error))
            return None
        st.text("\n".join(_account(prepared.encoded)))
    return prepared
