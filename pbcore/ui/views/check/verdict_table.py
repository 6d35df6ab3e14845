"""The checked rows on screen. Streamlit's own table would cut a note off, so this one is HTML."""

import html
from collections.abc import Sequence

import streamlit as st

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


def show_verdicts(checked: Checked) -> None:
    """Each row's first cell, then what the check found, then the row's other cells."""
    first, *others = map(_shortened, checked.header[:-4][:_MOST_COLUMNS])
    headings = [first, *_ADDED_HEADINGS, *others]
    groups = [f"<thead>{_line('th', headings)}</thead>"]
    for *given, recomputed, verdict, span, note in checked.rows[:_MOST_ROWS]:
        first, *others = map(_shortened, given[:_MOST_COLUMNS])
        lines = _line("td", [first, verdict, recomputed, span, *others])
        # The summary explains each verdict, which leaves the note's room to its likely causes.
        if why := note.removeprefix(VERDICTS.get(verdict, "")).strip():
            lines += f'<tr><td colspan="{len(headings)}"><p>{html.escape(why)}</p></td></tr>'
        groups.append(f"<tbody>{lines}</tbody>")
    st.html(
        f'{_STYLE}<div class="pb-verdicts" role="region" aria-label="Checked rows" tabindex="0">'
        f"<table>{''.join(groups)}</table></div>"
    )
    if len(checked) > _MOST_ROWS:
        st.text(f"The first {_MOST_ROWS:,} rows are shown. The downloads hold all of them.")


def _shortened(cell: str) -> str:
    return cell if len(cell) <= _LONGEST_CELL else cell[:_LONGEST_CELL] + "…"


def _line(tag: str, cells: Sequence[str]) -> str:
    return f"<tr>{''.join(f'<{tag}>{html.escape(cell)}</{tag}>' for cell in cells)}</tr>"
