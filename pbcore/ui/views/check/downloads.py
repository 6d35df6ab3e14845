"""Downloads that hold the values just typed.

Streamlit's own download button hands over the file of the last run, so a table just pasted is
not in it. These buttons rerun the page first, and the page then sends the file.
"""

import secrets
import threading

import streamlit as st

from pbcore.checking import csv_report, latex_report
from pbcore.checking.results import Checked

_save = st.components.v2.component(
    "save_file",
    js="""
const saved = new Set();
export default function ({ data, key }) {
  if (saved.has(key)) return;
  saved.add(key);
  const cut = data.indexOf(10);
  const link = document.createElement("a");
  link.download = new TextDecoder().decode(data.subarray(0, cut));
  link.href = URL.createObjectURL(new Blob([data.subarray(cut + 1)]));
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}
""",
)
#: A large file takes much memory, so downloads take turns. Nobody's upload waits for them.
_ONE_AT_A_TIME = threading.Lock()
#: The byte order mark tells Excel that the file is UTF-8.
_FILES = {
    "CSV": ("checked.csv", "utf-8-sig", csv_report),
    "LaTeX": ("checked.tex", "utf-8", latex_report),
}


def buttons(*, ready: bool) -> list[str]:
    """Draws a button for each kind of file, and returns the kinds that were asked for."""
    return [
        kind
        for kind in _FILES
        if st.button(f"Download results as {kind}", key=f"download {kind}", disabled=not ready)
    ]


def send(kind: str, checked: Checked) -> None:
    name, encoding, report = _FILES[kind]
    with _ONE_AT_A_TIME:
        content = report(checked).encode(encoding)
    _save(key=secrets.token_hex(), data=f"{name}\n".encode() + content)
