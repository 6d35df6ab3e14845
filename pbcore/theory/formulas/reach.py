"""How far a fraction bar, a root, a logarithm or a power reaches where no bracket says so.

Print shows that by position, which one line of text has lost. Where custom settles it, as in KL/2n,
the brackets are put in. Where it does not, the formula is refused with both readings.
"""

import math
from collections import Counter

from pbcore.theory.formulas.tokens import Token, mistake


def with_brackets(text: str, tokens: list[Token]) -> list[Token]:
    """These tokens of `text` with the brackets that it implies."""
    reach = _Reach(text, tokens)
    spans = [span for at in range(len(tokens)) if (span := reach.implied_span(at))]
    opening, closing = Counter(first for first, _ in spans), Counter(end for _, end in spans)
    bracketed = []
    for at, token in enumerate(tokens):
        bracketed += [token._replace(python="(")] * opening[at]
        bracketed.append(token)
        bracketed += [token._replace(python=")")] * closing[at + 1]
    return bracketed


class _Reach:
    """Places are indices of tokens, and an end is the place after the last."""

    def __init__(self, text: str, tokens: list[Token]) -> None:
        self._text, self._tokens = text, tokens
        self._partners: dict[int, int] = {}
        unclosed: list[int] = []
        for at, token in enumerate(tokens):
            if token.python == "(" or (token.python == ")" and not unclosed):
                unclosed.append(at)
            elif token.python == ")" and tokens[unclosed[-1]].python == "(":
                opening = unclosed.pop()
                self._partners |= {opening: at, at: opening}
        if unclosed:
            raise mistake(text, tokens[unclosed[-1]].start, "this bracket has no partner")

    def implied_span(self, at: int) -> tuple[int, int] | None:
        """The tokens that belong in brackets after the one at this place, if any do."""
        sign, is_bare = self._token(at).python, self._token(at + 1).python != "("
        if sign == "/":
            return self._denominator(at)
        if sign == "f" and is_bare:
            return self._argument(at)
        if sign == "**" and is_bare:
            self._check_exponent(at)
        return None

    def _denominator(self, bar: int) -> tuple[int, int] | None:
        near, far = self._end_of_factor(bar + 1), self._end_of_product(bar + 1)
        if near == far:
            return None
        above, below = self._token(bar - 1), self._token(bar + 1)
        # A fraction of two numbers is as often a coefficient, as in 5/2 ln(n).
        is_coefficient = above.is_number and below.is_number and self._token(bar - 2).python != "**"
        at = near
        while at < far:
            joint, factor, end = self._token(at), self._token(at + 1), self._end_of_factor(at + 1)
            if factor.python == "x":
                is_under = factor.word == "n" or not is_coefficient
            else:
                # Only a multiple of a size is customary, as in 2(n − 1) and 2√n.
                names = {each.word for each in self._tokens[at:end] if each.word[0].isalpha()}
                is_multiple = at == near and below.is_number and not is_coefficient
                is_under = is_multiple and names - {"sqrt"} == {"n"}
            if not (is_under and below.python == "x" and not self._is_spaced(joint)):
                raise self._two_readings(bar, near, far)
            at = end
        return bar + 1, far

    def _argument(self, function: int) -> tuple[int, int]:
        near = self._end_of_value(function + 1)
        after = self._token(near)
        is_root, operand = self._token(function).word == "sqrt", self._token(function + 1)
        if is_root and operand.word == "n":
            # Bounds are full of 2√n/δ, and none has the root of n times something.
            is_clear = after.python != "@" or self._is_spaced(after)
        elif is_root and operand.is_number and after.python in ("@", "*"):
            is_clear = after.python == "*" or self._is_spaced(after)
        else:
            is_clear = after.python not in ("@", "*", "/", "**")
        if not is_clear:
            raise self._two_readings(function, near, self._end_of_term(near))
        return function + 1, near

    def _check_exponent(self, power: int) -> None:
        near = self._end_of_value(power + 1)
        exponent, after, beyond = (self._token(near + step) for step in (-1, 0, 1))
        if after.python not in ("@", "*", "/"):
            return
        far = self._end_of_term(near)
        if after.python == "/" and beyond.word == "delta":
            # As in log(2^K/δ). No exponent is divided by δ.
            is_clear = True
        elif not exponent.is_number:
            is_clear = after.python == "*" and self._token(power - 1).word != "e"
        elif after.python == "/":
            # Nobody writes the power 2/8, so λ^2/8 is clear. n^2/3 is not.
            is_fraction = exponent.word.isdigit() and beyond.word.isdigit()
            in_lowest_terms = is_fraction and math.gcd(int(exponent.word), int(beyond.word)) == 1
            is_clear = exponent.word != "1" and not in_lowest_terms
            far = self._end_of_value(near + 1)
        elif after.python == "@":
            is_apart = self._is_spaced(after) or beyond.python != "x"
            is_clear = is_apart and self._token(power - 1).word != "e"
        else:
            is_clear = True
        if not is_clear:
            raise self._two_readings(power, near, far)

    def _two_readings(self, sign: int, near: int, far: int) -> ValueError:
        """The error for a sign that may reach to either of these ends."""
        first = sign if self._token(sign).python == "f" else self._start_of_factor(sign - 1)
        start, split = self._token(first).start, self._token(near).start
        text, operand = self._text, self._token(sign + 1).start
        head, short = text[start:operand], text[operand:split]
        rest = text[split : self._token(far - 1).end]
        apart = f"*{rest.lstrip()}" if self._token(near).python == "@" else rest
        readings = f"{head.rstrip()}({short}{rest}) or ({head}{short.rstrip()}){apart}"
        reason = f"it is unclear whether you mean {readings}. Write one of them"
        return mistake(text, split + len(rest) - len(rest.lstrip()), reason)

    def _token(self, at: int) -> Token:
        size = len(self._text)
        return self._tokens[at] if 0 <= at < len(self._tokens) else Token("", "", size, size)

    def _is_spaced(self, joint: Token) -> bool:
        return any(map(str.isspace, self._text[joint.start : joint.end]))

    def _end_of_value(self, at: int) -> int:
        """A value is a name, a number or a bracket, with any sign or function before it."""
        while self._token(at).python in ("+", "-", "f"):
            at += 1
        return self._partners[at] + 1 if self._token(at).python == "(" else at + 1

    def _end_of_factor(self, at: int) -> int:
        return self._end_of_chain(self._end_of_value(at), "**")

    def _end_of_product(self, at: int) -> int:
        return self._end_of_chain(self._end_of_value(at), "**", "@")

    def _end_of_term(self, end: int) -> int:
        return self._end_of_chain(end, "**", "@", "*", "/")

    def _end_of_chain(self, end: int, *signs: str) -> int:
        while self._token(end).python in signs:
            end = self._end_of_value(end + 1)
        return end

    def _start_of_factor(self, last: int) -> int:
        at = self._partners[last] if self._token(last).python == ")" else last
        while self._token(at - 1).python == "f":
            at -= 1
        return self._start_of_factor(at - 2) if self._token(at - 1).python == "**" else max(at, 0)
