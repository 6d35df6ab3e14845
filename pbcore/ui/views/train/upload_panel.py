"""The Train page's upload: the label column, a preview, and an account of every row."""

import streamlit as st

from pbcore.tables.encoding import Encoded, encode
from pbcore.tables.reader import TableError
from pbcore.ui.server import uploads
from pbcore.ui.server.uploads import TrainingUpload
from pbcore.ui.views import upload_widgets

_SLOT = "training table"
_LABEL_NAMES = ("label", "class", "target", "outcome")


def _account(encoded: Encoded) -> list[str]:
    data = encoded.dataset
    return [
        f"{data.reserved:,} rows fix the scaling and encoding, {len(data.y_train):,} train and "
        f"certify, and {len(data.y_test):,} test. Features: {len(data.features):,}. "
        f"Classes: {len(data.classes)}. Always guessing the commonest class errs an estimated "
        f"{data.guessing_error:.3f}. The certificate assumes independent rows: no repeated "
        "subjects, and no time series. It covers only rows that would not be dropped.",
        *["No row was dropped."] * (not encoded.dropped),
        *encoded.notes,
    ]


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
