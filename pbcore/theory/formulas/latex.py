"""A formula in LaTeX as plain text, with a bracket for each of its groups."""

import re

from pylatexenc import latex2text, latexwalker
from pylatexenc.macrospec import MacroSpec

from pbcore.theory.formulas.tokens import JOINT

_FRACTIONS = ("frac", "dfrac", "tfrac", "nicefrac")
_FONTS = (
    "text",
    "textrm",
    "textit",
    "mathrm",
    "mathit",
    "mathsf",
    "mathbf",
    "operatorname",
    "mbox",
)
_HATS = ("hat", "widehat")
_SIZES = re.compile(r"left|right|middle|[bB]igg?[lrm]?|(display|text)style|rm|!")
_COMMANDS = {name: JOINT + name + JOINT for name in ("log", "ln", "exp", "min", "max", "KL")}
_COMMANDS |= dict.fromkeys((",", ";", ":", " ", "quad", "qquad"), " ")
_COMMANDS |= dict.fromkeys(("|", "Vert", "parallel", "mid"), "‖")
_COMMANDS |= {"{": "(", "}": ")", "lceil": "⌈", "rceil": "⌉", "lfloor": "⌊", "rfloor": "⌋"}

_GRAMMAR = latexwalker.get_default_latex_context_db()
_GRAMMAR.add_context_category(
    "formulas",
    macros=[
        *(MacroSpec(name, "{{") for name in _FRACTIONS),
        *(MacroSpec(name, "{") for name in (*_FONTS, *_HATS)),
    ],
    prepend=True,
)
#: What the library raises for source that is broken, or nested a hundred deep.
_FAILURES = (latexwalker.LatexWalkerError, RecursionError, LookupError, AttributeError, TypeError)
_printer = latex2text.LatexNodes2Text()


def without_latex(source: str) -> str:
    walker = latexwalker.LatexWalker(source, latex_context=_GRAMMAR, tolerant_parsing=False)
    try:
        text = "".join(map(_text, walker.get_latex_nodes()[0]))
    except _FAILURES:
        raise ValueError("formula is not well-formed LaTeX. Close every { and $.") from None
    # A subscript, a power or a bracket belongs to the name before it.
    return re.sub(f"{JOINT}+(?=[_^(])|(?<=_){JOINT}+", "", text)


def _text(node: latexwalker.LatexNode) -> str:
    if isinstance(node, latexwalker.LatexMathNode):
        return _contents(node)
    if isinstance(node, latexwalker.LatexGroupNode):
        # The braces of {\rm KL} only limit a font.
        is_font = node.latex_verbatim().startswith(r"{\rm")
        return JOINT + _contents(node) + JOINT if is_font else f"({_contents(node)})"
    if isinstance(node, latexwalker.LatexMacroNode):
        return _command_text(node)
    return str(node.latex_verbatim()).replace("~", " ")


def _contents(node: latexwalker.LatexNode) -> str:
    return "".join(map(_text, getattr(node, "nodelist", [node])))


def _command_text(node: latexwalker.LatexMacroNode) -> str:
    name, arguments = node.macroname, node.nodeargd.argnlist if node.nodeargd else ()
    parts = [_contents(each) for each in arguments if each is not None]
    if name in _FRACTIONS:
        # The reader takes braces after a name for a product, and never for its argument.
        return f"{{({parts[0]})/({parts[1]})}}"
    if name == "sqrt":
        return f"√({parts[0]})" if len(parts) == 1 else f"{{({parts[1]})^(1/({parts[0]}))}}"
    if name in _HATS:
        return f"{JOINT}{parts[0].strip(JOINT)}\u0302"
    if name in _FONTS:
        return JOINT + parts[0] + JOINT
    if _SIZES.fullmatch(name):
        return ""
    # Any other command must be one letter or sign, so that none is dropped unseen.
    sign: str = "" if parts else _printer.node_to_text(node).strip()
    if name not in _COMMANDS and len(sign) != 1:
        raise ValueError(f"formula cannot hold the LaTeX command \\{name}. Write it out.")
    return _COMMANDS.get(name, sign)
