"""Where each field of a table comes from, and what has to be said or asked about that."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from pbcore.checking import scales
from pbcore.checking.columns import (
    complete_columns,
    holds_numbers,
    possible_columns,
    unused_columns,
)
from pbcore.checking.fields import (
    FIELDS,
    LABELS,
    TEXT_FIELDS,
    bound_named,
    candidates,
    filled_fields,
    is_accuracy,
    missing_fields,
    own_names,
    says_kl_over_n,
    spelling,
)
from pbcore.checking.scales import Scale
from pbcore.checking.spacing import require_clear_columns
from pbcore.tables.numbers import quote, quote_some, read_number
from pbcore.tables.papers.printed import bare, plain_text
from pbcore.tables.table import Table, TableError
from pbcore.theory.catalogue import BOUNDS, FURTHER_INPUTS, INPUTS
from pbcore.theory.formulas.formula import Formula
from pbcore.theory.inputs import Input

#: Text copied from a PDF has 104 for 10⁴.
_FLAT = re.compile("10[2-9]")
#: Parts of a name that make a column worth a mention for a field, though not a guess.
_HINTS = {
    "empirical_risk": "train(?!er(over)?(global)?step)|emp|rhat|^(acc|accuracy|err|error)$",
    "kl": "kl|div",
    "n": "size|sample|example|^num|^[nm].?$",
    "delta": "delta",
    "claimed": "bound|cert|claim|guarantee|^risk$",
}


class Unanswered(TableError):
    """A table cannot be checked until the caller gives this field's source, or its scale."""

    def __init__(
        self, question: str, field: str = "", *, of_scale: bool = False, also: Sequence[str] = ()
    ) -> None:
        arguments = "scales" if of_scale else "columns or constants"
        key = f" In {arguments}, the key is {field!r}." if field else ""
        super().__init__(question + key)
        #: The message for someone who sees labels, and not the arguments of `check_table`.
        self.question = question
        self.field, self.of_scale = field, of_scale
        #: Further fields that the same question is about.
        self.also = also


@dataclass(frozen=True)
class Sources:
    """The column, the value for all rows, and the scale of each field that has one."""

    columns: Mapping[str, str]
    constants: Mapping[str, str]
    scales: Mapping[str, Scale]
    #: Questions about this reading, which are asked unless every claim matches it.
    doubts: tuple[Unanswered, ...]

    def phrases(self) -> dict[str, str]:
        """A phrase for each field that plays a part."""
        phrases = {}
        for field in dict.fromkeys([*FIELDS, *self.columns, *self.constants]):
            column, constant = self.columns.get(field), self.constants.get(field)
            if column:
                scale = self.scales.get(field, Scale())
                times = "" if scale == Scale() else f", times {scale}"
                blanks = f", or {constant} where that is blank" if constant else ""
                phrases[field] = f"{_one_less(field, column)}column {quote(column)}{times}{blanks}"
            elif constant or field == "bound":
                phrases[field] = f"{constant or 'Maurer'} for all rows"
        return phrases


def find_sources(
    table: Table,
    columns: Mapping[str, str] | None,
    constants: Mapping[str, str] | None,
    factors: Mapping[str, str] | None,
    notes: list[str],
    formula: Formula | None,
) -> Sources:
    """The sources, with `notes` on any choice among them, or a TableError that asks for more."""
    own = own_names(formula)
    constants, factors = filled_fields(constants, own), filled_fields(factors)
    chosen = complete_columns(table) if columns is None else filled_fields(columns, own)
    names = {field: table.name(name) for field, name in chosen.items() if field not in own}
    if "bound" in names and holds_numbers(table, names["bound"]):
        names.setdefault("claimed", names["bound"])
    if "claimed" in names and names.get("bound") == names["claimed"]:
        del names["bound"]
    doubts = []
    for each in _unused_measurements(table, names, constants, formula):
        takers = " or ".join(bound.name for bound in BOUNDS.values() if each in bound.inputs)
        unused = (
            f"Column {quote(names.pop(each.name))} is not used. If the claims are of “{takers}”, "
            "give that as the bound."
        )
        notes.append(unused)
        if not formula and "bound" not in names | constants:
            doubts.append(Unanswered(f"{unused} If they are Maurer's, give “Maurer”.", "bound"))
    require_clear_columns(table, names)
    for field, rivals in possible_columns(table, names).items():
        if len(rivals) > 1 and field not in names | constants:
            question = f"{LABELS[field]} may be {_one_of(rivals[:5])}. Choose its column."
            raise Unanswered(question, field)
    idle = {each.name for each in INPUTS.values() if formula and not formula.row.uses(each)}
    if missing := [field for field in missing_fields(names | constants) if field not in idle]:
        raise _asking_for(missing, table, names)
    notes += _notes(table, names, constants)
    found = _scales(table, names, factors, notes)
    doubts += _caption_doubts(table, names, found, notes, answered=bool(factors))
    doubts += _column_doubts(table, {f: name for f, name in names.items() if f not in factors})
    if formula:
        names.pop("bound", None)
        names |= _own_columns(table, own, chosen, constants)
        constants["bound"] = formula.text
    return Sources(names, constants, found, tuple(doubts))


def _column_doubts(table: Table, names: Mapping[str, str]) -> Iterator[Unanswered]:
    """Questions about these columns, which a scale of 1 would answer."""
    if says_kl_over_n(names.get("kl", "")):
        yield Unanswered(
            f"Column {quote(names['kl'])} was chosen as the whole KL. Is it KL divided by n, as "
            "its name says? If so, choose it for KL/n (kl_over_n). If not, give it the scale 1.",
            "kl",
            of_scale=True,
        )
    for field in ("kl", "n", "draws"):
        cells = table.column(names[field])[:100] if table.spaced and field in names else ()
        for flat in filter(_FLAT.fullmatch, cells):
            yield Unanswered(
                f"In text from a PDF, {flat} may have been 10^{flat[2]}. If so, write that. If "
                f"not, give {LABELS[field]} the scale 1.",
                field,
                of_scale=True,
            )


def _unused_measurements(
    table: Table, names: Mapping[str, str], constants: Mapping[str, str], formula: Formula | None
) -> list[Input]:
    """The further measurements, such as a variance, that have a column and no bound to use it."""
    measured = [each for each in FURTHER_INPUTS if each.measured and each.name in names]
    texts = {constants.get("bound", "")}
    if measured and "bound" in names:
        texts.update(table.column(names["bound"]))
    bounds = [formula.row] if formula else filter(None, map(bound_named, texts))
    taken = {each.name for bound in bounds for each in bound.inputs}
    return [each for each in measured if each.name not in taken]


def _own_columns(
    table: Table, own: Sequence[str], chosen: Mapping[str, str], constants: Mapping[str, str]
) -> dict[str, str]:
    """The columns of a formula's `own` inputs, which go by their names unless one is `chosen`."""
    by_text = {plain_text(name[:100]): name for name in table.header}
    columns = {}
    for name in own:
        if column := chosen.get(name, by_text.get(name)):
            columns[name] = table.name(column)
        elif name not in constants:
            remedy = "Name a column so, or give one value for all rows."
            raise Unanswered(f"Your formula needs {name}. {remedy}", name)
    return columns


def _scales(
    table: Table, names: Mapping[str, str], factors: Mapping[str, str], notes: list[str]
) -> dict[str, Scale]:
    """The scale of each column that has one, typed or in its header."""
    found = {field: scales.typed_scale(field, LABELS[field], x) for field, x in factors.items()}
    if stray := [field for field in found if field not in names or field in TEXT_FIELDS]:
        raise TableError(f"{LABELS[stray[0]]} has a scale, but no column of numbers. Remove it.")
    for field, name in names.items():
        if field in TEXT_FIELDS:
            continue
        stated = scales.header_scale(table, field, name)
        if field in factors:
            if asked := scales.about_missing_unit(table, field, name, factors[field]):
                raise Unanswered(asked, field, of_scale=True)
            if stated not in (None, Scale(), found[field]):
                notes.append(f"Your scale for {quote(name)} replaces its header's, {stated}.")
        elif stated is None:
            asked = scales.question(table, field, LABELS[field], name)
            raise Unanswered(asked, field, of_scale=True)
        elif stated != Scale():
            found[field] = stated
            if stated != Scale(-2):
                notes.append(
                    f"Column {quote(name)} was multiplied by {stated}, as its header says."
                )
    return found


def _caption_doubts(
    table: Table,
    names: Mapping[str, str],
    found: Mapping[str, Scale],
    notes: list[str],
    *,
    answered: bool,
) -> list[Unanswered]:
    """Asks about a scale that a title or caption states, unless the caller has `answered`."""
    if names.keys() <= set(TEXT_FIELDS):
        return []
    unscaled = [
        names[field]
        for field in names.keys() & {"empirical_risk", "claimed"}
        if found.get(field) != Scale(-2)
        and not bare(table.rows[0][table.position(names[field])]).text.endswith("%")
    ]
    stated = scales.caption_scale_note(table, skip_percent=not unscaled)
    if not stated:
        return []
    if answered:
        notes.append(f"{stated} Only the scales that you gave, and those in headers, were applied.")
        return []
    # A title often says % of other columns. Numbers that match as fractions are fractions.
    if not any(_has_value_above_one(table, name) for name in unscaled):
        if not (other := scales.caption_scale_note(table, skip_percent=True)):
            notes.append(f"{stated} The numbers match as fractions, and were read so.")
            question = (
                f"{stated} The numbers could be fractions too. Are they percentages? If so, give "
                "their columns the scale 0.01. If not, give any one column the scale 1."
            )
            return [Unanswered(question, of_scale=True)]
        stated = other
    raise Unanswered(
        f"{stated} Give the scale of each column that it is about: the factor that turns the "
        "printed numbers into the real ones. If it is about none, give any one the scale 1.",
        of_scale=True,
    )


def _has_value_above_one(table: Table, name: str) -> bool:
    at = table.position(name)
    for row in table.rows[:100]:
        with suppress(ValueError):
            if read_number(bare(row[at]).text).value > 1:
                return True
    return False


def _one_less(field: str, name: str) -> str:
    return "1 − " if field == "empirical_risk" and is_accuracy(name) else ""


def _one_of(names: list[str], field: str = "") -> str:
    return " or ".join(_one_less(field, name) + quote(name) for name in names)


def _asking_for(missing: list[str], table: Table, names: Mapping[str, str]) -> Unanswered:
    """The question about the required fields that have no source, with the likely columns."""
    likely = {field: unused_columns(table, names, _HINTS[field]) for field in missing}
    asked_field = missing[0]
    if ratios := [name for name in likely.get("kl", ()) if says_kl_over_n(name)]:
        likely["kl"] = [name for name in likely["kl"] if name not in ratios]
        likely["kl_over_n"] = ratios
        if asked_field == "kl" and not likely["kl"]:
            asked_field = "kl_over_n"
    parts = [
        f"{LABELS[field]} may be {_one_of(each, field)}" for field, each in likely.items() if each
    ]
    confidences = unused_columns(table, names, "conf") if "delta" in missing else []
    mentioned = {*confidences, *(name for found in likely.values() for name in found)}
    free = [name for name in unused_columns(table, names) if name not in mentioned]
    if free and len(parts) < len(missing):
        parts.append(f"numbers that no field reads are in {', '.join(map(quote, free))}")
    if not parts and not confidences:
        parts = [f"the columns are {quote_some(table.header)}"]
    lacking = f"No column holds {' or '.join(LABELS[field] for field in missing)}"
    sentences = ["; ".join([lacking, *parts]) + "."]
    if confidences:
        sentences.append(
            f"Does {_one_of(confidences)} hold δ itself, or 1 − δ? For a confidence of 0.95, δ is "
            "0.05."
        )
    sentences += ["Choose a column, or give one value for all rows.", *table.notes]
    return Unanswered(" ".join(sentences), asked_field, also=missing[1:])


def _notes(table: Table, names: Mapping[str, str], constants: Mapping[str, str]) -> list[str]:
    """Sentences on what could have been read in another way."""
    notes = []
    if spelling(names.get("claimed", "")) == "bound":
        notes.append(
            f"Column {quote(names['claimed'])} holds numbers, so it was read as the claim."
        )
    if is_accuracy(risk := names.get("empirical_risk", "")):
        notes.append(f"Column {quote(risk)} is an accuracy, so the error is 1 less its value.")
    possible = possible_columns(table, names)
    for field, columns in candidates(table.header).items():
        others = [c for c in dict.fromkeys(possible[field] + columns) if c not in names.values()]
        if field in _HINTS:
            others += [
                name for name in unused_columns(table, names, _HINTS[field]) if name not in others
            ]
        if field in names and others and field != "name":
            notes.append(
                f"{LABELS[field]} was read from {quote(names[field])}, not {_one_of(others[:5])}."
            )
        elif field == "claimed" and others and field not in constants:
            notes.append(f"No column was read as the claim. It may be {_one_of(others[:5])}.")
        if field in names and field in constants:
            notes.append(f"{LABELS[field]} has a column, so its one value fills only the blanks.")
    return notes
