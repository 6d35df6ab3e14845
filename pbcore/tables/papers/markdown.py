"""The rows of a Markdown table, wherever it stands in a README."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from pbcore.tables.files.layout import Record, Source
from pbcore.tables.papers.printed import plain_text, without_emphasis
from pbcore.tables.table import TableError

_RULE = re.compile(r" *\|? *:?-+:? *(\| *:?-+:? *)+\|? *")
#: An escaped bar in a table of bounds is the one in KL(Q‖P).
_ESCAPED_BARS = re.compile(r"(\\\|){1,2}")
_HAS_MARKUP = re.compile(r"[*_`<]")
#: Text this near the table may be about it.
_CAPTION_LINES = 8


def find_markdown(lines: Sequence[str], notes: list[str]) -> Source | None:
    """The first table that has a rule under its header, with its parts after a blank line."""
    rules = [at for at, line in enumerate(lines) if "|" in line and at and _is_rule(line)]
    if not rules or "|" not in lines[rules[0] - 1]:
        return None
    first = rules[0] - 1
    header = _cells(lines[first])
    if len(header) > len(_cells(lines[rules[0]])) and any(
        h.count("(") > h.count(")") for h in header
    ):
        raise TableError(
            f"The header on line {first + 1} has more cells than the rule under it. Write a bar "
            "inside a name as \\|."
        )
    end = _next_table(lines, rules)
    if end < len(lines):
        notes.append(f"Another table begins on line {end + 1}. Only the first was read.")
    elif any(line.strip(" |") and "|" not in line for line in lines):
        notes.append("The text around the table was skipped.")

    def records() -> Iterator[Record]:
        for at in range(first, end):
            if "|" in lines[at] and not _is_rule(lines[at]) and any(cells := _cells(lines[at])):
                yield Record(at + 1, cells)

    rows = records()
    last = next((at for at in range(first, end) if "|" not in lines[at]), end)
    near = [*lines[max(0, first - _CAPTION_LINES) : first], *lines[last : last + _CAPTION_LINES]]
    captions = [plain_text(line) for line in near if line.count("|") < 2]
    return Source(rows, "|", next(rows) if any(header) else None, captions=captions)


def _next_table(lines: Sequence[str], rules: Sequence[int]) -> int:
    """Where a second table begins: one with another header, or with text before it."""
    header = _cells(lines[rules[0] - 1])
    for before, rule in pairwise(rules):
        # A rule directly among the rows only divides them.
        if "|" in lines[rule - 2]:
            continue
        has_text = any(line.strip() and "|" not in line for line in lines[before : rule - 1])
        if has_text or _cells(lines[rule - 1]) != header:
            return rule - 1
    return len(lines)


def _is_rule(line: str) -> bool:
    return not line.strip(" |:-") and bool(_RULE.fullmatch(" ".join(line.split())))


def _cells(line: str) -> list[str]:
    cells = _ESCAPED_BARS.sub("‖", line).strip().removeprefix("|").removesuffix("|").split("|")
    clean = without_emphasis if _HAS_MARKUP.search(line) else str
    return [clean(cell.strip()) for cell in cells]
