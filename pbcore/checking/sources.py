"""Where each field of a table comes from, and what has to be said or asked about that."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from pbcore.checking import scales
from pbcore.checking.cells import is_blank, says_vacuous
from pbcore.checking.fields import (
    FIELDS,
    LABELS,
    TEXT_FIELDS,
    bound_named,
    candidates,
    given,
    missing_fields,
    own_names,
    says_kl_over_n,
    spelling,
)
from pbcore.checking.spacing import require_clear_columns
from pbcore.rounding import exact
from pbcore.tables.numbers import first_quoted, quoted, read_number
from pbcore.tables.papers.markup import plain_text
from pbcore.tables.papers.printed import bare, is_printed_number
from pbcore.tables.table import Table, TableError
from pbcore.theory.catalogue import BOUNDS, FURTHER_INPUTS
from pbcore.theory.formula import Formula
from pbcore.theory.inputs import Input

#: Text copied from a PDF has 104 for 10⁴.
_FLAT = re.compile("10[2-9]")
_DELTAS = {"delta", "delta_mc"}
#: Parts of a name that make a column worth a mention for a field, though not a guess.
_HINTS = {
    "empirical_risk": "train|emp|rhat",
    "kl": "kl|div",
    "n": "size|sample|example|^num|^[nm].?$",
    "delta": "delta",
    "claimed": "bound|cert|claim|guarantee",
}


class Unanswered(TableError):
    """A table cannot be checked until the caller gives this field's source, or its scale."""

    def __init__(self, question: str, field: str = "", *, of_scale: bool = False) -> None:
        arguments = "scales" if of_scale else "columns or constants"
        key = f" In {arguments}, the key is {field!r}." if field else ""
        super().__init__(question + key)
        #: The message for someone who sees labels, and not the arguments of `check_table`.
        self.question = question
        self.field, self.of_scale = field, of_scale


@dataclass(frozen=True)
class Sources:
    """The column, the value for all rows, and the power of ten of each field that has one."""

    columns: Mapping[str, str]
    constants: Mapping[str, str]
    powers: Mapping[str, int]
    #: Doubts about these sources that do not stop the check. They concern every row.
    questions: tuple[str, ...]

    def described(self) -> dict[str, str]:
        """A phrase for each field that plays a part."""
        phrases = {}
        for field in dict.fromkeys([*FIELDS, *self.columns, *self.constants]):
            column, constant = self.columns.get(field), self.constants.get(field)
            if column:
                power = self.powers.get(field)
                scale = f", times {exact(float(f'1e{power}'))}" if power else ""
                blanks = f", or {constant} where that is blank" if constant else ""
                phrases[field] = f"column {quoted(column)}{scale}{blanks}"
            elif constant or field == "bound":
                phrases[field] = f"{constant or 'Maurer'} for all rows"
        return phrases


def complete_columns(table: Table, chosen: Mapping[str, str] | None = None) -> dict[str, str]:
    """The `chosen` column of each field, and a guess for the others. "" turns a guess off."""
    chosen = {field: name and table.name(name) for field, name in (chosen or {}).items()}
    guessed = {}
    for field, columns in _candidates(table).items():
        # One column may give both δ, but no other two fields.
        taken = {name for other, name in chosen.items() if not {field, other} <= _DELTAS}
        guessed[field] = next((name for name in columns if name not in taken), "")
    return given(guessed | chosen)


def find_sources(
    table: Table,
    columns: Mapping[str, str] | None,
    constants: Mapping[str, str] | None,
    factors: Mapping[str, str] | None,
    notes: list[str],
    formula: Formula | None,
) -> Sources:
    """The sources, with `notes` on any choice among them, or a TableError that asks for more."""
    constants = given(constants)
    names = complete_columns(table) if columns is None else given(columns)
    names = {field: table.name(name) for field, name in names.items()}
    if "bound" in names and _holds_numbers(table, names["bound"]):
        names.setdefault("claimed", names["bound"])
    if "claimed" in names and names.get("bound") == names["claimed"]:
        del names["bound"]
    for each in _not_taken(table, names, constants, formula):
        takers = " or ".join(bound.name for bound in BOUNDS.values() if each in bound.inputs)
        notes.append(
            f"Column {quoted(names.pop(each.name))} is not used. If the claims are of “{takers}”, "
            "give that as the bound."
        )
    require_clear_columns(table, names)
    if missing := missing_fields(names, constants):
        raise _asking_for(missing, table, names)
    notes += _notes(table, names, constants)
    powers = _powers(table, names, given(factors), notes)
    questions = _caption_questions(table, names, powers, notes, answered=bool(given(factors)))
    if says_kl_over_n(names.get("kl", "")):
        questions.append(
            f"Column {quoted(names['kl'])} was read as the whole KL. Is it KL divided by n, as its "
            "name says? If so, choose it for KL/n (kl_over_n). If not, rename it."
        )
    return Sources(names, constants, powers, tuple(questions))


def _not_taken(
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


def with_formula(
    sources: Sources,
    table: Table,
    formula: Formula,
    columns: Mapping[str, str],
    constants: Mapping[str, str],
) -> Sources:
    """The sources with `formula` as every row's bound. Its own inputs go by their names."""
    names = {field: name for field, name in sources.columns.items() if field != "bound"}
    by_text = {plain_text(name[:100]): name for name in table.header}
    for own in own_names(formula):
        if column := columns.get(own, by_text.get(own)):
            names[own] = table.name(column)
        elif own not in constants:
            raise Unanswered(
                f"Your formula needs {own}. Name a column so, or give one value for all rows.", own
            )
    typed = {**sources.constants, **constants, "bound": formula.text}
    return replace(sources, columns=names, constants=typed)


def _powers(
    table: Table, names: Mapping[str, str], factors: Mapping[str, str], notes: list[str]
) -> dict[str, int]:
    """The power of ten of each column that has a scale, typed or in its header."""
    powers = {field: scales.power_of_ten(LABELS[field], text) for field, text in factors.items()}
    if stray := [field for field in powers if field not in names or field in TEXT_FIELDS]:
        raise TableError(f"{LABELS[stray[0]]} has a scale, but no column of numbers. Remove it.")
    for field, name in names.items():
        if field not in (*powers, *TEXT_FIELDS):
            if (power := scales.header_power(table, field, name)) is None:
                raise Unanswered(scales.question(table, LABELS[field], name), field, of_scale=True)
            powers[field] = power
            if power not in (0, -2):
                factor = exact(float(f"1e{power}"))
                notes.append(
                    f"Column {quoted(name)} was multiplied by {factor}, as its header says."
                )
    return {field: power for field, power in powers.items() if power}


def _caption_questions(
    table: Table,
    names: Mapping[str, str],
    powers: Mapping[str, int],
    notes: list[str],
    *,
    answered: bool,
) -> list[str]:
    """Asks about a scale that a title or caption states, unless the caller has `answered`."""
    if names.keys() <= set(TEXT_FIELDS):
        return []
    unscaled = [
        names[field]
        for field in names.keys() & {"empirical_risk", "claimed"}
        if powers.get(field) != -2
        and not bare(table.rows[0][table.position(names[field])]).text.endswith("%")
    ]
    stated = scales.stated_elsewhere(table, skip_percent=not unscaled)
    if not stated:
        return []
    if answered:
        notes.append(f"{stated} Only the scales that you gave, and those in headers, were applied.")
        return []
    # A title often says % of other columns. Numbers that can be fractions are checked as such.
    if not any(_has_value_above_one(table, name) for name in unscaled):
        if not (other := scales.stated_elsewhere(table, skip_percent=True)):
            return [
                f"{stated} The numbers were read as fractions. Are they percentages? If so, give "
                "their columns the scale 0.01. If not, give any one column the scale 1."
            ]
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


def _candidates(table: Table) -> dict[str, list[str]]:
    """As `candidates`, but a column named "Bound" that holds numbers is a claim, as in papers."""
    found = candidates(table.header)
    numeric = [name for name in found["bound"] if _holds_numbers(table, name)]
    found["bound"] = [name for name in found["bound"] if name not in numeric]
    found["claimed"] += numeric
    return found


def _holds_numbers(table: Table, name: str) -> bool:
    at = table.position(name)
    cells = [row[at] for row in table.rows[:20] if not is_blank(bare(row[at]).text)]
    return 2 * sum(is_printed_number(c) or says_vacuous(bare(c).text) for c in cells) > len(cells)


def _unused(table: Table, names: Mapping[str, str], hint: str = "") -> list[str]:
    """The first few columns of numbers that no field reads, and whose names hold the `hint`."""
    free = (name for name in table.header[:200] if name not in names.values())
    return [n for n in free if re.search(hint, spelling(n)) and _holds_numbers(table, n)][:5]


def _listed(names: list[str]) -> str:
    return " or ".join(map(quoted, names))


def _asking_for(missing: list[str], table: Table, names: Mapping[str, str]) -> Unanswered:
    """The question about the required fields that have no source, with the likely columns."""
    likely = {field: _unused(table, names, _HINTS[field]) for field in missing}
    asked_field = missing[0]
    if ratios := [name for name in likely.get("kl", ()) if says_kl_over_n(name)]:
        likely["kl"] = [name for name in likely["kl"] if name not in ratios]
        likely["kl_over_n"] = ratios
        if asked_field == "kl" and not likely["kl"]:
            asked_field = "kl_over_n"
    parts = [f"{LABELS[field]} may be {_listed(found)}" for field, found in likely.items() if found]
    confidences = _unused(table, names, "conf") if "delta" in missing else []
    mentioned = {*confidences, *(name for found in likely.values() for name in found)}
    free = [name for name in _unused(table, names) if name not in mentioned]
    if free and len(parts) < len(missing):
        parts.append(f"numbers that no field reads are in {', '.join(map(quoted, free))}")
    if not parts and not confidences:
        parts = [f"the columns are {first_quoted(table.header)}"]
    lacking = f"No column holds {' or '.join(LABELS[field] for field in missing)}"
    sentences = ["; ".join([lacking, *parts]) + "."]
    if confidences:
        sentences.append(
            f"Does {_listed(confidences)} hold δ itself, or 1 − δ? For a confidence of 0.95, δ is "
            "0.05."
        )
    sentences += ["Choose a column, or give one value for all rows.", *table.notes]
    return Unanswered(" ".join(sentences), asked_field)


def _notes(table: Table, names: Mapping[str, str], constants: Mapping[str, str]) -> list[str]:
    """Sentences on what could have been read in another way."""
    notes = []
    if spelling(names.get("claimed", "")) == "bound":
        notes.append(
            f"Column {quoted(names['claimed'])} holds numbers, so it was read as the claim."
        )
    numbers = (n for field, n in names.items() if table.spaced and field in ("kl", "n", "draws"))
    if flat := [c for name in numbers for c in table.column(name)[:100] if _FLAT.fullmatch(c)]:
        notes.append(f"{flat[0]} was read as it stands. In a PDF it may have been 10^{flat[0][2]}.")
    for field, columns in _candidates(table).items():
        others = [column for column in columns if column not in names.values()]
        if field in _HINTS:
            others += [name for name in _unused(table, names, _HINTS[field]) if name not in others]
        if field in names and others and field != "name":
            notes.append(
                f"{LABELS[field]} was read from {quoted(names[field])}, not {_listed(others[:5])}."
            )
        elif field == "claimed" and others and field not in constants:
            notes.append(f"No column was read as the claim. It may be {_listed(others[:5])}.")
        if field in names and field in constants:
            notes.append(f"{LABELS[field]} has a column, so its one value fills only the blanks.")
    return notes
