"""A formula that was copied from a PDF or a LaTeX source, as the plain text that one would type."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import groupby
from typing import Any

#: Unicode's invisible times. It parts two names, and unlike a space it leaves them one product.
JOINT = "\u2062"

_FRACTIONS = ("frac", "dfrac", "tfrac", "nicefrac")
_FONTS = re.compile(r"text(rm|it|sf|bf)?|math(rm|it|sf|bf)|operatorname|mbox|ensuremath")
_SIZES = re.compile(r"left|right|middle|[bB]igg?[lrm]?|(display|text)style|rm|!")
_COMMANDS = {
    **{name: JOINT + name + JOINT for name in ("log", "ln", "lg", "exp", "min", "max", "KL")},
    **dict.fromkeys((",", ";", ":", " ", "quad", "qquad"), " "),
    "{": "(",
    "}": ")",
    "lceil": "⌈",
    "rceil": "⌉",
    "lfloor": "⌊",
    "rfloor": "⌋",
    "mid": "|",
    "|": "‖",
    "Vert": "‖",
    "parallel": "‖",
}
_IN_PRINT = {
    "⌈": f"{JOINT}ceil(",
    "⌊": f"{JOINT}floor(",
    "[⌉⌋]": ")",
    r"_[({]\u2062*(\w+)\u2062*[)}]": r"_\1",
    "[rRL]\u0302": "r",
    # The arguments only name the posterior and the prior.
    r"(D_)?KL[\s\u2062]*[(\[]\s*[Qqρ]\s*(\|\|?|[‖∥,])\s*[Ppπ]\s*[)\]]": f"KL{JOINT}",
    r"D_KL\b": "KL",
    # The end of the sentence that the formula stood in.
    r"[\s\u2062.,;]+$": "",
}


def as_typed(text: str) -> str:
    r"""`text` without LaTeX, raised or lowered characters, or mathematical alphabets.

    >>> as_typed("𝑟 + log₂(𝑛) 𝑛⁻¹"), as_typed(r"$\frac{\lambda}{2n}$.")
    ('r + log_2(n) n^(-1)', '{(λ)/(2n)}')
    """
    if "\\" in text or "$" in text:
        text = _without_latex(text)
    text = "".join(_on_the_line(form, "".join(run)) for form, run in groupby(text, _form))
    for printed, typed in _IN_PRINT.items():
        text = re.sub(printed, typed, text)
    return text


def _form(character: str) -> str:
    """Unicode's tag for how a character is set, such as <super>."""
    if unicodedata.category(character) == "Cf" or "\ufe00" <= character <= "\ufe0f":
        return "<invisible>"
    return unicodedata.decomposition(character).partition(" ")[0]


def _on_the_line(form: str, run: str) -> str:
    # Normalising alone would turn 10² into 102.
    shapes = {"<super>": "^({})", "<sub>": "_{}", "<fraction>": "{{{}}}", "<invisible>": JOINT}
    return shapes.get(form, "{}").format(unicodedata.normalize("NFKC", run).replace("−", "-"))


def _without_latex(source: str) -> str:
    # Deferred: most formulas hold no LaTeX, and its parser would slow every start.
    from pbcore.tables.papers import latex_text

    def printed(nodes: Sequence[Any]) -> str:
        return "".join(map(printed_node, nodes))

    def inside(argument: Any) -> str:
        return printed(getattr(argument, "nodelist", [argument]))

    def printed_node(node: Any) -> str:
        if hasattr(node, "displaytype"):
            return inside(node)
        if hasattr(node, "delimiters"):
            # Braces round one word, as in {\rm KL}, only set its font.
            text = inside(node).strip(JOINT)
            return JOINT + text + JOINT if r"\rm" in node.latex_verbatim()[:5] else f"({text})"
        if not hasattr(node, "macroname"):
            return str(node.latex_verbatim()).replace("~", " ")
        name = node.macroname
        given = node.nodeargd.argnlist if node.nodeargd else ()
        parts = [inside(each) for each in given if each is not None]
        if name in _FRACTIONS:
            # The reader takes braces after a name for a product, and never for its argument.
            return f"{{({parts[0]})/({parts[1]})}}"
        if name == "sqrt":
            return f"√({parts[0]})" if len(parts) == 1 else f"{{({parts[1]})^(1/({parts[0]}))}}"
        if name in ("hat", "widehat"):
            return f"{JOINT}{parts[0]}\u0302"
        if _FONTS.fullmatch(name):
            return JOINT + parts[0] + JOINT
        if _SIZES.fullmatch(name):
            return ""
        # Any other command must be one letter or sign, so that none is dropped unseen.
        sign = "" if parts else latex_text.text_of([node])
        if name not in _COMMANDS and len(sign) != 1:
            raise ValueError(f"formula cannot hold the LaTeX command \\{name}. Write it out.")
        return _COMMANDS.get(name, sign)

    try:
        text = printed(latex_text.parser(source).get_latex_nodes()[0])
    except latex_text.FAILURES:
        raise ValueError("formula is not well-formed LaTeX. Close every { and $.") from None
    return re.sub(f"{JOINT}+(?=[_^(])|(?<=_){JOINT}+", "", text)
