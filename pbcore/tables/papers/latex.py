"""The rows of a LaTeX `tabular`."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from pylatexenc.latexwalker import LatexWalker

from pbcore.tables import limits
from pbcore.tables.files.layout import MOST_HEADER_LINES, Record, Source, is_units
from pbcore.tables.papers import latex_text
from pbcore.tables.papers.latex_text import Node
from pbcore.tables.papers.printed import is_printed_number
from pbcore.tables.table import TableError

_COMMENT = re.compile(r"(\\.)|%.*")
#: The library has no notation for the round brackets of \cmidrule(lr){2-3}.
_PARTIAL_RULE = re.compile(r"\\cmidrule *(\[[^]\n]{0,20}\])? *(\([^)\n]{0,40}\))?")
_BEGIN = re.compile(rf"\\begin\{{({'|'.join(map(re.escape, latex_text.TABLES))})\}}")
#: A spanning cell is repeated, so a short source could otherwise make a huge table.
_WIDEST_SPAN, _LONGEST_SPANNING = 100, 200
_ROW_ENDS, _RULES = ("\\", "tabularnewline"), ("midrule", "hline")
_REMARKS = ("caption", "footnote")
#: Source this near the table may be about it.
_CAPTION_LENGTH = 2000


@dataclass
class _Row:
    line: int = 0
    cells: list[str] = field(default_factory=list)
    #: By column: the text of a cell that spans it with others, and the rows that a cell spans.
    groups: dict[int, str] = field(default_factory=dict)
    heights: dict[int, int] = field(default_factory=dict)
    under_rule: bool = False


def read_latex(text: str, notes: list[str]) -> Source:
    """The first table in this source, or its rows if they stand without an environment."""
    if len(text) > limits.MAX_LATEX:
        raise TableError(limits.TOO_MUCH_LATEX)
    text = _PARTIAL_RULE.sub(r"\\cline", _COMMENT.sub(r"\1", text))
    if not _BEGIN.search(text):
        text = "\\begin{tabular}{}" + text.replace("\\end{tabular}", "") + "\\end{tabular}"
    start = next(_BEGIN.finditer(text)).start()
    parser = latex_text.parser(text)
    try:
        (table,), _, _ = parser.get_latex_nodes(start, read_max_nodes=1)
        rows = [row for row in _rows(table.nodelist, parser) if any(row.cells)]
    except latex_text.FAILURES as error:
        line = getattr(error, "lineno", None) or parser.pos_to_lineno_colno(start)[0]
        raise TableError(
            f"The LaTeX cannot be read from line {line} on. Close every {{, $ and \\begin, and "
            "write a percent sign as \\%."
        ) from None
    end = start + table.len
    if "@{.}" in text[start:end]:
        raise TableError(
            "The table splits its numbers at the decimal point, with @{.}. Remove that, and write "
            "each number in one cell: 0.16 for 0&16."
        )
    if _BEGIN.search(text, end):
        notes.append("The source has more than one table. Only the first was read.")
    if unknown := latex_text.unknown_commands(text[start:end]):
        notes.append(
            f"Unknown commands, such as \\{unknown[0][:40]}, were read as their arguments."
        )
    before = text[max(0, start - _CAPTION_LENGTH) : start].rpartition("\\begin{table")[2]
    after = (
        text[end : end + _CAPTION_LENGTH].partition("\\end{table}")[0].partition("\\begin{tabu")[0]
    )
    inside = (n.latex_verbatim() for n in table.nodelist if getattr(n, "macroname", "") in _REMARKS)
    source = _with_header(rows, notes)
    remarks = map(_rough_text, (before, *inside, after))
    return source._replace(captions=[*remarks, *source.captions])


def _rough_text(source: str) -> str:
    """The words and signs in a piece of source that need not be well formed."""
    signs = source.replace("\\times", "×").replace("\\percent", "%").replace("\\%", "%")
    return " ".join(re.sub(r"\\[A-Za-z]+|[${}]", "", re.sub(r"~|\\[,; ]", " ", signs)).split())


def _rows(nodes: Sequence[Node], parser: LatexWalker) -> Iterator[_Row]:
    row = _Row()
    cell: list[Node] = []
    for node in (*nodes, None):
        name = getattr(node, "macroname", "")
        ends_row = node is None or name in _ROW_ENDS
        if name in _RULES:
            row.under_rule = True
        elif not ends_row and getattr(node, "specials_chars", "") != "&":
            cell.append(node)
        else:
            row.line = row.line or parser.pos_to_lineno_colno((node or nodes[-1]).pos)[0]
            _add_cell(row, cell)
            cell = []
        if ends_row:
            yield row
            row = _Row()


def _add_cell(row: _Row, nodes: Sequence[Node]) -> None:
    text, at = latex_text.text_of(nodes), len(row.cells)
    width = 1
    for node in nodes:
        if getattr(node, "macroname", "") == "multicolumn":
            width = abs(_count(node.nodeargd.argnlist[0]))
        elif getattr(node, "macroname", "") == "multirow":
            row.heights[at] = _count(node.nodeargd.argnlist[1])
    if width > _WIDEST_SPAN:
        raise TableError(f"A cell on line {row.line} spans over {_WIDEST_SPAN} columns, the limit.")
    if width > 1 or at in row.heights:
        text = text[:_LONGEST_SPANNING]
    row.cells += [text, *[""] * (width - 1)]
    if width > 1:
        row.groups |= dict.fromkeys(range(at, at + width), text)


def _count(argument: Node) -> int:
    text = latex_text.text_of([argument])
    return (int(text[:9]) or 1) if text.removeprefix("-").isdecimal() else 1


def _with_header(rows: list[_Row], notes: list[str]) -> Source:
    """The rows above the first rule make the names. A name over several columns is their unit."""
    depth = 1
    while depth < min(len(rows), MOST_HEADER_LINES + 1) and _continues_header(rows, depth):
        depth += 1
    if depth > MOST_HEADER_LINES or not any(row.under_rule for row in rows[1 : depth + 1]):
        depth = 2 if len(rows) > 2 and rows[0].groups else 1
    head, body = rows[:depth], rows[depth:]
    sections = [row for row in body if len(row.cells) > 1 and not any(row.cells[1:])]
    captions = [row.cells[0] for row in sections]
    if sections:
        notes.append(f"Headings inside the table, as on line {sections[0].line}, were skipped.")
        body = [row for row in body if len(row.cells) == 1 or any(row.cells[1:])]
    for down, row in enumerate(body):
        # A cell that spans columns or rows gives its value to each of them.
        row.cells = [row.groups.get(at, cell) for at, cell in enumerate(row.cells)]
        for at, height in row.heights.items():
            step = 1 if height > 0 else -1
            for other in range(down + step, max(-1, min(down + height, len(body))), step):
                cells = body[other].cells
                if at >= len(cells) or cells[at] or at in body[other].heights:
                    break
                cells[at] = row.cells[at]
    if depth == 1:
        return Source(
            (Record(row.line, row.cells) for row in (*head, *body)), "&", captions=captions
        )
    columns = range(max(len(row.cells) for row in head))
    own = [
        " ".join(
            filter(None, (r.cells[at] for r in head if at < len(r.cells) and at not in r.groups))
        )
        for at in columns
    ]
    groups = [" ".join(row.groups[at] for row in head if at in row.groups) for at in columns]
    uses = Counter(own)
    names = [
        name if name and uses[name] == 1 else f"{group} {name}".strip()
        for name, group in zip(own, groups, strict=True)
    ]
    units = ["" if group in name else group for name, group in zip(names, groups, strict=True)]
    records = (Record(row.line, row.cells) for row in body)
    return Source(records, "&", Record(head[0].line, names), units, captions=captions)


def _continues_header(rows: Sequence[_Row], at: int) -> bool:
    row = rows[at]
    if is_units(row.cells):
        return True
    is_text = not any(map(is_printed_number, row.cells))
    return is_text and (not row.under_rule or bool(rows[at - 1].groups and any(row.cells[1:])))
