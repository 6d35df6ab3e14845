"""LaTeX as the text that it prints: pylatexenc, taught the commands that tables use."""

import re
from collections.abc import Sequence
from typing import TypeAlias

from pylatexenc import latex2text, latexwalker
from pylatexenc.macrospec import EnvironmentSpec, MacroSpec

Node: TypeAlias = latexwalker.LatexNode

#: Environments and commands by their arguments, in pylatexenc's notation.
TABLES = {
    **dict.fromkeys(("tabular", "longtable", "array", "NiceTabular"), "[{"),
    **dict.fromkeys(("tabular*", "tabularx", "tabulary"), "{[{"),
}
_PRINT_NOTHING = {
    "": "hline endhead endfirsthead endfoot endlastfoot bf it em rm sf tt sc bfseries itshape "
    "boldmath normalfont tiny scriptsize footnotesize small normalsize large centering hfill "
    "raggedright raggedleft displaystyle strut xspace left right big Big relax",
    "[": "toprule midrule bottomrule addlinespace footnotemark",
    "{": "cline hhline noalign phantom hphantom vphantom tnote label rowfont arrayrulecolor",
    "[{": "cellcolor rowcolor color footnote caption",
    "[{{": "rule",
    "{{{": "specialrule",
    "*{": "hspace vspace",
    "*[[{": "cite citep citet",
}
_PRINT_LAST_ARGUMENT = {
    "{": "textbf textit texttt textsf textsc textrm emph text mbox underline uline mathbf mathrm "
    "mathit mathsf mathtt mathcal mathbb bm boldsymbol operatorname ensuremath",
    "[{": "makecell shortstack thead num tablenum si unit",
    "{{": "href",
    "[{{": "textcolor colorbox rotatebox parbox",
    "{{{": "multicolumn",
    "[{[{[{": "multirow",
}
#: Commands whose text the library lacks, each with its arguments and a format for them.
_FORMATS = {
    "|": ("", "‖"),
    "Vert": ("", "‖"),
    "\\": ("*[", " "),
    "newline": ("", " "),
    "percent": ("", "%"),
    "prime": ("", "′"),
    "widehat": ("{", "{0}\u0302"),
    "textsuperscript": ("{", "^{0}"),
    "SI": ("[{{", "{1}{2}"),
    "qty": ("[{{", "{1}{2}"),
    **dict.fromkeys(("frac", "tfrac", "dfrac", "nicefrac"), ("{{", "{0}/{1}")),
}
for _arguments, _names in _PRINT_NOTHING.items():
    _FORMATS |= dict.fromkeys(_names.split(), (_arguments, ""))
for _arguments, _names in _PRINT_LAST_ARGUMENT.items():
    _FORMATS |= dict.fromkeys(_names.split(), (_arguments, f"{{{len(_arguments) - 1}}}"))

_GRAMMAR = latexwalker.get_default_latex_context_db()
_GRAMMAR.add_context_category(
    "tables",
    macros=[MacroSpec(name, arguments) for name, (arguments, _) in _FORMATS.items()],
    environments=[EnvironmentSpec(name, arguments) for name, arguments in TABLES.items()],
    prepend=True,
)
#: A footnote's mark or a spread reads the same on the line.
_RAISED_SIGN = re.compile("[_^](?=[*∗⋆†‡§±′])")
#: Marks where braces open, so that the two numbers in \result{512}{120} do not read as one.
_GROUP = "\0"
_TWO_NUMBERS = re.compile(rf"(?<=\d) ?{_GROUP}[ {_GROUP}]*(?=\d)")
#: What the library raises for source that is broken, or nested hundreds deep.
FAILURES = (latexwalker.LatexWalkerError, RecursionError, LookupError, AttributeError, TypeError)


class _Printer(latex2text.LatexNodes2Text):  # type: ignore[misc]
    def macro_node_to_text(self, node: Node) -> str:
        name: str = node.macroname
        if name in _FORMATS:
            text = _FORMATS[name][1]
            return text.format(*map(self.node_to_text, node.nodeargd.argnlist)) if text else ""
        if self.latex_context.get_macro_spec(name):
            return str(super().macro_node_to_text(node))
        # An author's own command wraps what follows, as \best{0.16} does, or stands for a name.
        # The space keeps a spread, as in 5.1\std{.2}, from joining the number before it.
        return " " if node.parsing_state.s.startswith("{", node.pos + node.len) else name

    def group_node_to_text(self, node: Node) -> str:
        text = str(super().group_node_to_text(node))
        return _GROUP + text if text.lstrip()[:1].isdigit() else text

    def environment_node_to_text(self, node: Node) -> str:
        return str(self.nodelist_to_text(node.nodelist))


_printer = _Printer(strict_latex_spaces="except-in-equations")


def parser(source: str) -> latexwalker.LatexWalker:
    return latexwalker.LatexWalker(source, latex_context=_GRAMMAR, tolerant_parsing=False)


def text_of(nodes: Sequence[Node]) -> str:
    text = _TWO_NUMBERS.sub("; ", " ".join(_printer.nodelist_to_text(nodes).split()))
    return _RAISED_SIGN.sub("", " ".join(text.replace(_GROUP, "").split()))


def unknown_commands(source: str) -> list[str]:
    """The names of an author's own commands that are given an argument here."""
    names = dict.fromkeys(re.findall(r"(?<!\\)\\([A-Za-z]+)\{", source))
    known = {*_FORMATS, "begin", "end"}
    return [n for n in names if n not in known and not _printer.latex_context.get_macro_spec(n)]


def text_of_source(source: str) -> str | None:
    """What a piece of LaTeX prints, or None if it is not well formed."""
    try:
        return text_of(parser(source).get_latex_nodes()[0])
    except FAILURES:
        return None
