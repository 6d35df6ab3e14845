"""A formula that was copied from a PDF or a LaTeX source, as the plain text that one would type."""

import re
import unicodedata
from itertools import groupby

from pbcore.theory.formulas.tokens import JOINT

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
        # Deferred: most formulas hold no LaTeX, and its parser would slow every start.
        from pbcore.theory.formulas.latex import without_latex

        text = without_latex(text)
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
