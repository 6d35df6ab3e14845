"""The names, numbers and signs of a formula. A word that was probably no name is refused."""

import math
import re
from collections.abc import Collection
from typing import NamedTuple

#: Unicode's invisible times. It parts two names, and unlike a space it leaves them one product.
JOINT = "\u2062"

_TOKEN = re.compile(
    r"(?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)"
    r"|(?P<inverse>(?i:kl)(?:\^|\*\*)(?:[-−–]1|[({][-−–]1[)}])(?=[\s\u2062]*[(\[]))"
    r"|(?P<name>[Α-Ωα-ω](?:_\w+)?|√|log_(?:2|10|e)|[A-Za-z]\w*)"
    r"|\*\*|.",
    re.ASCII | re.DOTALL,
)
_SIGNS = {
    "+": "+",
    "-": "-−–‐",
    "*": "*·×⋅∗∙",
    "/": "/÷∕⁄",
    "**": "^",
    "(": "([{",
    ")": ")]}",
    ",": ",",
}
_PYTHON = {sign: python for python, signs in _SIGNS.items() for sign in (python, *signs)}
_OTHER_NAMES = {"r": "empirical_risk", "risk": "empirical_risk", "KL": "kl", "δ": "delta"}
_OTHER_NAMES |= {"Kl": "kl", "λ": "lam", "lambda": "lam", "π": "pi", "√": "sqrt", "ξ": "xi"}
_OTHER_NAMES |= {"ln": "log", "log_e": "log", "log_2": "log2", "log_10": "log10"}
#: As in r(1 − r), these multiply a sum in brackets. No paper makes them a function of one.
_FACTORS = ("empirical_risk", "n", "delta", "lam")
#: The words that people run together, as in logn or rKL.
_FUNCTIONS = ("sqrt", "log", "ln", "exp")
_INPUTS = ("lambda", "lam", "delta", "KL", "kl", "r", "n")
_PIECE = re.compile("|".join((*_FUNCTIONS, *_INPUTS, r"\d+", ".")))


class Token(NamedTuple):
    #: A sign, "x" for a name or a number, "f" for a function, or "@" for a product without a sign.
    python: str
    word: str
    start: int
    end: int

    @property
    def is_number(self) -> bool:
        return self.python == "x" and not self.word[0].isalpha()


def mistake(text: str, place: int, reason: str) -> ValueError:
    marked = f"{text[:place]}▸{text[place:]}"
    return ValueError(f"At the mark in “{marked}”, {reason}.".replace(JOINT, ""))


def tokens_of(text: str, functions: Collection[str], given: Collection[str]) -> list[Token]:
    """The tokens of `text`. The names in `given` are inputs, whatever they look like."""
    tokens: list[Token] = []
    for match in _TOKEN.finditer(text):
        typed = match[0]
        if typed.isspace() or typed == JOINT:
            continue
        word = "kl_inverse" if match.lastgroup == "inverse" else _OTHER_NAMES.get(typed, typed)
        if (lower := _OTHER_NAMES.get(typed.lower(), typed.lower())) in functions:
            word = lower
        token = Token(_PYTHON.get(word, "f" if word in functions else "x"), word, *match.span())
        if reason := _fault(match, token, functions, given):
            raise mistake(text, token.start, reason)
        if tokens and tokens[-1].python in ("x", ")") and token.python in ("x", "f", "("):
            if token.is_number:
                raise mistake(text, token.start, "a sign such as *, + or ^ is missing")
            tokens.append(Token("@", "*", tokens[-1].end, token.start))
        tokens.append(token)
    return tokens


def _fault(
    match: re.Match[str], token: Token, functions: Collection[str], given: Collection[str]
) -> str:
    """What is wrong with this token by itself, if anything."""
    typed, rest = match[0], match.string[match.end() :].replace(JOINT, "").lstrip()
    if typed in "=<>≤≥⩽⩾":
        return f"{typed!r} has no place. Type only the side that is the bound"
    if not match.lastgroup and typed not in _PYTHON:
        return f"{typed!r} has no meaning. Use + - * / ^ and brackets"
    if token.is_number:
        return "the number is too large" if math.isinf(float(typed)) else ""
    if token.python == "f":
        return _fault_of_function(typed, token.word, rest)
    if token.python != "x":
        return ""
    if typed not in given and (meant := _run_together(typed)):
        return (
            f"{typed} probably means {meant}. Write that or, if it is one further input, end the "
            f"formula with “given {typed}”"
        )
    if not rest.startswith(("(", "[")) or (token.word in _FACTORS and _opens_sum(rest)):
        return ""
    if token.word == "kl":
        return f"{typed} is one number. Write it alone, or with * before a bracket"
    if len(typed) == 1 or typed in given or token.word in _FACTORS:
        return (
            f"{typed}(…) could mean the product {typed}*(…), or a function. For the product, write "
            f"the *. For a function's value, write {typed} alone"
        )
    return f"there is no function {typed}. There are {', '.join(functions)}. A product needs *"


def _fault_of_function(typed: str, word: str, rest: str) -> str:
    if rest.startswith(("(", "[", "{")):
        return ""
    if typed.lower() in ("log2", "log10"):
        return f"{typed} could mean log({typed[3:]}) or {typed}(…). Write the one that you mean"
    # A root or a logarithm may stand before a bare value, as in √n.
    if word.startswith(("sqrt", "log")) and re.match(r"[\w√.]", rest):
        return ""
    return f"{typed} needs brackets straight after it, as in {typed}(n)"


def _opens_sum(text: str) -> bool:
    """Whether the bracket that `text` begins with holds a sum or a difference."""
    depth = 0
    for character in text:
        sign = _PYTHON.get(character, "")
        depth += (sign == "(") - (sign == ")")
        if depth == 0 or (depth == 1 and sign in ("+", "-")):
            break
    return depth == 1


def _run_together(name: str) -> str:
    """What a name such as logn stands for, or "" if it seems to be one word.

    >>> [_run_together(name) for name in ("nlogK", "ln2", "rKL", "n2", "variance")]
    ['n*log(K)', 'ln(2)', 'r*KL', 'n^2', '']
    """
    pieces = _PIECE.findall(name)
    known = [piece for piece in pieces if piece in (*_FUNCTIONS, *_INPUTS)]
    others = [piece for piece in pieces if piece not in known and not piece.isdigit()]
    if len(pieces) == 1 or not known or len(others) > 1 or "_" in name or name == "nu":
        return ""
    meant: str = pieces.pop()
    for piece in reversed(pieces):
        if piece in _FUNCTIONS:
            meant = f"{piece}({meant})"
        else:
            meant = f"{piece}{'^' if meant[0].isdigit() else '*'}{meant}"
    return meant
