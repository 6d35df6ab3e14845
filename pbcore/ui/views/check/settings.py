"""The settings of Check. Names, options and their meanings are public: links hold them."""

from dataclasses import dataclass, replace
from typing import Any, Self

from pbcore.checking.fields import FIELDS, LABELS, TEXT_FIELDS, is_accuracy
from pbcore.checking.logs import LOGGED_ERRORS
from pbcore.tables.numbers import is_number, parse_number
from pbcore.tables.papers.printed import bare, without_multiple
from pbcore.theory import catalogue
from pbcore.theory.catalogue import FURTHER_INPUTS
from pbcore.ui.settings.common import BOUND, DELTA, KL, RISK, N
from pbcore.ui.settings.formula import FORMULA, OWN_INPUTS
from pbcore.ui.settings.inputs import GRADED, INPUTS, LOSS_RANGE, OTHER_RANGE
from pbcore.ui.settings.kinds import Flag, Number, Values, loss_of
from pbcore.ui.settings.page import PageSettings
from pbcore.ui.settings.table import HEADER, NO_COLUMN, SHEET, TABLE, Column, Question, TableSetting

_EXAMPLE = {"risk": "0.028", "kl": "5144"}
#: What each field is, for a visitor who has not read the manual. Others show their `FIELDS` text.
_EXPLAINED = {
    "name": "what to call the row",
    "bound": "which formula; Maurer if none is named",
    **{each.name: each.column_hint for each in catalogue.INPUTS.values() if each.column_hint},
    "kl_over_n": "KL divided by n, if the table has that instead",
    "claimed": "the number to check",
    "draws": "only if the error was sampled",
    "delta_mc": "the chance that this estimate fails",
}


def _plain(text: str) -> str:
    """A cell such as 55k or 0.161*, as any other box would take it."""
    number, power = without_multiple(bare(text.strip()).text)
    if not is_number(number):
        return text
    return f"{parse_number(number)!r}e{power}" if power else number


@dataclass(frozen=True, kw_only=True)
class _Count(Number):
    """A whole number, written in any way that a table's cell may be."""

    def parse(self, text: str) -> Any:
        return super().parse(_plain(text))


@dataclass(frozen=True, kw_only=True)
class _Cell(Number):
    """A number written as a table's cell may be. It stays as typed, since its digits count."""

    def parse(self, text: str) -> str:
        super().parse(_plain(text))
        return text.strip()

    def to_text(self, value: str) -> str:
        return value


def _example_risk(values: Values) -> str:
    return loss_of(values).say(float(_EXAMPLE["risk"]))


def _is_example(values: Values) -> bool:
    return all(parse_number(_plain(values[name])) == float(_EXAMPLE[name]) for name in _EXAMPLE)


@dataclass(frozen=True, kw_only=True)
class _ErrorColumn(Column):
    def on_screen(self, values: Values) -> Self:
        table = super().on_screen(values).at_hand
        names = [f"1 − {name}" if is_accuracy(name) else name for name in table.header]
        return replace(self, at_hand=replace(table, header=names))


def _field_settings(field: str) -> list[TableSetting]:
    """A field's column, one value for all rows, and the column's scale."""
    label, hint = LABELS[field], _EXPLAINED.get(field, FIELDS[field])
    kind = _ErrorColumn if field == "empirical_risk" else Column
    column = kind(name=f"column_{field}", label=label, hint=hint, pattern=rf"\d{{0,4}}|{NO_COLUMN}")
    value = TableSetting(name=f"all_{field}", label=f"{label} for all rows without one")
    scale = TableSetting(name=f"scale_{field}", label=f"Scale of {label}")
    if field in TEXT_FIELDS:
        return [column] if field == "name" else [column, value]
    return [column, value, scale]


CHECK = PageSettings(
    "check",
    LOSS_RANGE,
    GRADED,
    BOUND,
    RISK.as_kind(_Cell, default=_example_risk, remedy=OTHER_RANGE),
    KL.as_kind(_Cell, default=_EXAMPLE["kl"]),
    N.as_kind(_Count, default=55_000),
    replace(DELTA, default=0.025),
    RISK.as_kind(
        _Cell,
        name="claimed",
        label=LABELS["claimed"],
        help="",
        limits=(0, 1e15),
        optional=True,
        # The example's claim is not a claim about anyone else's inputs.
        default=lambda values: "0.161" if _is_example(values) else "",
    ),
    *(
        INPUTS[each.key].as_kind(_Cell, default="", optional=True)
        if each.measured
        else replace(INPUTS[each.key], default=None, optional=True)
        for each in FURTHER_INPUTS
    ),
    replace(FORMULA, label="The paper's own formula"),
    *(replace(each, default=None, optional=True) for each in OWN_INPUTS),
    N.as_kind(
        _Count,
        name="draws",
        label=LABELS["draws"],
        help="Leave it empty if the training error is exact, or includes the sampling allowance.",
        default=None,
        slider=None,
        optional=True,
    ),
    replace(
        DELTA, name="delta_mc", label=LABELS["delta_mc"], default=None, slider=None, optional=True
    ),
    Flag(
        name="rounded",
        label="The error and KL are rounded as printed",
        help="So is any other measured input: 0.10 then stands for 0.095 to 0.105.",
        default=True,
    ),
    TABLE,
    SHEET,
    HEADER,
    Question(
        name="transposed",
        label="Does each column hold one model?",
        also={f"column_{field}": None for field in FIELDS},
    ),
    Question(
        name="logged_error",
        label="The error column holds",
        hint="the mean net's error, a running mean over batches and a surrogate loss are "
        "“Something else”",
        pattern=f"({'|'.join(LOGGED_ERRORS)})?",
        expected=f"one of {', '.join(LOGGED_ERRORS)}",
        options=list(LOGGED_ERRORS.items()),
    ),
    *(setting for field in FIELDS for setting in _field_settings(field)),
)
