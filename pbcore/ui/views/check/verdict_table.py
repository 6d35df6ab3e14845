"""The checked rows on screen. Streamlit's own table would cut a note off, so this one is HTML."""

import html
from collections.abc import Mapping, Sequence

import streamlit as st

from pbcore.checking.fields import LABELS, TEXT_FIELDS
from pbcore.checking.logs import CheckedLog
from pbcore.checking.results import Checked
from pbcore.checking.verdicts import VERDICTS

_MOST_ROWS, _MOST_COLUMNS, _LONGEST_CELL = 1000, 40, 60
_ADDED_HEADINGS = ("Verdict", "Recomputed", "Range from rounding")
# A note stands under its row, and stays in view when a wide table scrolls sideways.
_STYLE = """<style>
.pb-verdicts { max-height: 32em; overflow: auto; }
.pb-verdicts table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
.pb-verdicts :is(th, td) { padding: 0.3em 1.6em 0.3em 0; text-align: left; white-space: nowrap; }
.pb-verdicts th { font-weight: 600; }
.pb-verdicts tbody { border-top: 1px solid #8883; }
.pb-verdicts p {
  position: sticky; left: 0; width: min(40em, 85vw); margin: 0; white-space: normal; opacity: 0.8;
}
</style>"""


def show_sources(checked: Checked, columns: Mapping[str, str]) -> None:
    """Where each field came from, and what its first cell was taken to mean."""
    row = next((at for at in range(min(len(checked), 100)) if checked.values_used(at)), 0)
    lines = []
    for field, source in checked.sources.items():
        if field in columns:
            printed = checked.table.rows[row][checked.table.position(columns[field])][:40]
            source += _first_cell(field, printed, checked.values_used(row).get(field, printed))
        lines.append(
            f"<div><b>{html.escape(LABELS.get(field, field))}</b>: {html.escape(source)}</div>"
        )
    layout = "columns:22em;overflow-wrap:anywhere"
    st.html(f'<div class="pb-reading" style="{layout}">{"".join(lines)}</div>')


def _first_cell(field: str, printed: str, used: str) -> str:
    if not printed or field in TEXT_FIELDS:
        return ""
    if used == printed:
        return f", such as {printed}"
    number = float(used.partition(" ±")[0])
    return f", where {printed} is read as {number:.12g}"


def show_verdicts(checked: Checked) -> None:
    """Each row's first cell, then what the check found, then the row's other cells."""
    first, *others = map(_short_cell, checked.header[:-4][:_MOST_COLUMNS])
    verdict, value, span = _ADDED_HEADINGS
    if isinstance(checked, CheckedLog):
        verdict, value = "", "Estimate" if checked.doubt else "Bound"
    headings = [first, verdict, value, span, *others]
    groups = [f"<thead>{_line('th', headings)}</thead>"]
    for *given, recomputed, verdict, span, note in checked.first_rows(_MOST_ROWS):
        first, *others = map(_short_cell, given[:_MOST_COLUMNS])
        lines = _line("td", [first, verdict, recomputed, span, *others])
        # The summary explains each verdict, which leaves the note's room to its likely causes.
        why = note.removeprefix(VERDICTS.get(verdict, "")).strip()
        # What a log's rows have in common is said above them.
        if why and (verdict or not isinstance(checked, CheckedLog)):
            lines += f'<tr><td colspan="{len(headings)}"><p>{html.escape(why)}</p></td></tr>'
        groups.append(f"<tbody>{lines}</tbody>")
    st.html(
        f'{_STYLE}<div class="pb-verdicts" role="region" aria-label="Checked rows" tabindex="0">'
        f"<table>{''.join(groups)}</table></div>"
    )
    if len(checked) > _MOST_ROWS:
        st.text(f"The first {_MOST_ROWS:,} rows are shown. The downloads hold all of them.")


def _short_cell(cell: str) -> str:
    return cell if len(cell) <= _LONGEST_CELL else cell[:_LONGEST_CELL] + "…"


def _line(tag: str, cells: Sequence[str]) -> str:
    return f"<tr>{''.join(f'<{tag}>{html.escape(cell)}</{tag}>' for cell in cells)}</tr>"
