"""The settings for a formula of the visitor's own: its text, and the inputs that it brings."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Self

from pbcore.tables.numbers import refuse_round_thousands
from pbcore.theory.bounds import Bound
from pbcore.theory.formulas.formula import OWN_KEYS, Formula, own_input
from pbcore.ui.settings.inputs import slider
from pbcore.ui.settings.kinds import Number, Setting, Values

#: Each formula to start from, with its label.
STARTERS = {
    "r + sqrt((KL + log(n/δ)) / 2(n - 1))": "Shalev-Shwartz and Ben-David (2014), ch. 31",
    "r + sqrt((KL + log(1/δ) + log(n) + 2) / (2n - 1))": "McAllester (2003)",
    "r + sqrt((KL + log(2K sqrt(n)/δ)) / 2n)": "McAllester, paying for K priors",
    "r + (KL + log(1/δ)) / n": "A mistake: no square root",
    "r + sqrt((KL + log10(1/δ)) / 2n)": "A mistake: logarithms to base 10",
    "kl_inverse(r, (KL + log(2 sqrt(n)/(1 - δ))) / n)": "A mistake: 1 − δ in place of δ",
}

#: Cached because each request of a drag, and each link in an answer, reads the same text again.
_read = lru_cache(maxsize=256)(Formula)


@dataclass(frozen=True, kw_only=True)
class _Text(Setting):
    def parse(self, text: str) -> Formula | None:
        return _read(text.strip()) if text.strip() else None

    def to_text(self, value: Formula | None) -> str:
        return value.text if value else ""

    def _look(self) -> dict[str, Any]:
        return {"kind": "text", "options": list(STARTERS.items())}


@dataclass(frozen=True, kw_only=True)
class _OwnInput(Number):
    def on_screen(self, values: Values) -> Self:
        names = {key: name for name, key in _own_keys(values).items()}
        return replace(self, label=names.get(self.name, self.label))

    def parse(self, text: str) -> Any:
        refuse_round_thousands(text)
        return super().parse(text)


def _own_input(key: str) -> Number:
    each = own_input(f"Your formula's input {key[-1]}", key)
    return replace(slider(each, _OwnInput), hint=each.hint)


FORMULA = _Text(
    name="formula",
    label="A formula of your own",
    hint="in r, KL, n, delta, lam and names of your own",
    help="It knows + - * / ^, sqrt, log, exp, min, max and kl_inverse, and reads KL/2n as KL/(2n). "
    "You may paste LaTeX.",
    default=None,
    # These go by position, which a new formula changes. `own_values_by_name` fills them again.
    also=dict.fromkeys(OWN_KEYS),
)
OWN_INPUTS = tuple(map(_own_input, OWN_KEYS))


def own_values_by_name(before: Values, after: Values) -> dict[str, Any]:
    """By its key `after` a change of formula, the value of each own input that kept its name."""
    kept = {name: before[key] for name, key in _own_keys(before).items()}
    return {key: kept[name] for name, key in _own_keys(after).items() if name in kept}


def _own_keys(values: Values) -> dict[str, str]:
    inputs = (each for bound in own_bound(values) for each in bound.inputs)
    return {each.name: each.key for each in inputs if each.key in OWN_KEYS}


def own_bound(values: Values) -> list[Bound]:
    """The visitor's formula as a bound, or nothing."""
    return [values["formula"].row] if values.get("formula") else []
