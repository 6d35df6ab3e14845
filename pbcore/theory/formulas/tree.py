"""A formula as people type it, read into a tree of allowed operations.

Each token becomes a placeholder or an operator of Python, and `ast` arranges those. Nothing that
was typed reaches Python's parser, and nothing is ever compiled or run.
"""

import ast
import re
from collections.abc import Mapping
from typing import NamedTuple

from pbcore.theory.formulas.reach import with_brackets
from pbcore.theory.formulas.tokens import mistake, tokens_of
from pbcore.theory.formulas.typeset import as_typed

MAX_LENGTH, MAX_DEPTH = 300, 40

_GIVEN = re.compile(r"[,;]?\s+given\s+")
_OPERATORS = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.MatMult: "*",
    ast.Div: "/",
    ast.Pow: "^",
}
#: Each token takes this many characters of the Python, so a column there tells the token.
_WIDTH = 3
_OUT_OF_PLACE = "something is missing or out of place"
_TOO_DEEP = f"operations lie more than {MAX_DEPTH} deep. Simplify it"


class Node(NamedTuple):
    """An operator or a function with its operands, or without any a name or a number."""

    word: str
    operands: tuple["Node", ...] = ()


def read(text: str, functions: Mapping[str, int]) -> tuple[Node, list[str]]:
    """The tree of `text`, and the names after any closing "given".

    `functions` has the number of arguments that each takes.
    """
    if not isinstance(text, str) or not text.strip():
        raise ValueError(f"formula must be text like r + sqrt(KL/n), got {text!r}.")
    if len(text) > MAX_LENGTH:
        raise ValueError(f"formula has {len(text):,} characters. Shorten it to {MAX_LENGTH}.")
    formula, *lists = _GIVEN.split(as_typed(text))
    given = re.findall(r"\w+", " ".join(lists))
    if re.search(r"[^\w\s,\u2062]", "".join(lists)):
        raise ValueError("formula may have only names after “given”, as in “given m, K”.")
    return _Reader(formula, functions, given).tree(), given


class _Reader:
    def __init__(self, text: str, functions: Mapping[str, int], given: list[str]) -> None:
        self._text, self._functions = text, functions
        self._tokens = with_brackets(text, tokens_of(text, functions, given))

    def tree(self) -> Node:
        source = "".join(token.python.ljust(_WIDTH) for token in self._tokens)
        try:
            return self._node(ast.parse(source, mode="eval").body, depth=1)
        except SyntaxError as error:
            at = ((error.offset or 0) - 1) // _WIDTH
            place = self._tokens[at].start if 0 <= at < len(self._tokens) else len(self._text)
            raise mistake(self._text, place, _OUT_OF_PLACE) from None
        except MemoryError:
            # Python's parser raises this for brackets that lie too deep.
            raise mistake(self._text, 0, _TOO_DEEP) from None

    def _node(self, node: ast.expr, depth: int) -> Node:
        token = self._tokens[node.col_offset // _WIDTH]
        if depth > MAX_DEPTH:
            raise mistake(self._text, token.start, _TOO_DEEP)
        match node:
            case ast.Name(id="x"):
                return Node(token.word)
            case ast.UnaryOp(op=ast.USub() | ast.UAdd()):
                operand = self._node(node.operand, depth + 1)
                return Node("negative", (operand,)) if token.python == "-" else operand
            case ast.BinOp() if type(node.op) in _OPERATORS:
                left, right = (self._node(side, depth + 1) for side in (node.left, node.right))
                return Node(_OPERATORS[type(node.op)], (left, right))
            case ast.Call(func=ast.Name(id="f"), keywords=[]):
                wanted = self._functions[token.word]
                if len(node.args) != wanted:
                    takes = "one value" if wanted == 1 else "two values, with a comma between"
                    raise mistake(self._text, token.start, f"{token.word} takes {takes}")
                return Node(token.word, tuple(self._node(each, depth + 1) for each in node.args))
            case ast.Tuple(elts=[_, *_]):
                comma = next(t for t in self._tokens[node.col_offset // _WIDTH :] if t.word == ",")
                reason = "a comma has no place. A number is written like 1000.5"
                raise mistake(self._text, comma.start, reason)
        raise mistake(self._text, token.start, _OUT_OF_PLACE)
