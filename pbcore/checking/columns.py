"""Which columns of a table could hold each field. Where two could, neither is guessed."""

import re
from collections.abc import Mapping

from pbcore.checking.cells import is_blank, says_vacuous
from pbcore.checking.fields import candidates, filled_fields, spelling
from pbcore.checking.scales import without_scale
from pbcore.tables.papers.printed import bare, is_printed_number, plain_text
from pbcore.tables.table import Table

_DELTAS = {"delta", "delta_mc"}
#: Names that leave no doubt, whatever stands beside them.
_DECISIVE = re.compile(r"gibbs|snn|stochastic|^(empiricalrisk|nbound|deltabound|claimed(bound)?)$")
#: Papers also call their bound "risk", and a training loss is often not the error.
_VAGUE_RISKS = {"risk", "r"}
_TRAINING_ERROR = r"^(?!.*test).*(train|emp|gibbs|stoch|snn).*(err|risk)"
_TRAINING_LOSS = r"(train|emp).*loss|^(?![nm]|size).*train(01)?$"


def complete_columns(table: Table, chosen: Mapping[str, str] | None = None) -> dict[str, str]:
    """The `chosen` column of each field, and a guess where one column fits. "" turns that off."""
    chosen = {field: name and table.name(name) for field, name in (chosen or {}).items()}
    possible = possible_columns(table, chosen)
    return filled_fields(
        {field: names[0] for field, names in possible.items() if len(names) == 1} | chosen
    )


def possible_columns(table: Table, chosen: Mapping[str, str]) -> dict[str, list[str]]:
    """For each field, the columns that could hold it and are not `chosen` for another."""
    possible = {}
    for field, names in _columns_by_field(table).items():
        # One column may give both δ, but no other two fields.
        taken = {name for other, name in chosen.items() if not {field, other} <= _DELTAS}
        free = [name for name in names if name not in taken]
        decisive = [name for name in free if _DECISIVE.search(_quantity(name))]
        # A row's name decides nothing, and a second name of a bound is seldom one.
        possible[field] = free[:1] if field in ("name", "bound") else _distinct(decisive or free)
    return possible


def _columns_by_field(table: Table) -> dict[str, list[str]]:
    found = candidates(table.header)
    # A column named "Bound" that holds numbers is a claim, as in papers.
    numeric = [name for name in found["bound"] if holds_numbers(table, name)]
    found["bound"] = [name for name in found["bound"] if name not in numeric]
    found["claimed"] += numeric
    if risks := found["empirical_risk"]:
        is_vague = _quantity(risks[0]) in _VAGUE_RISKS
        rival = f"{_TRAINING_ERROR}|{_TRAINING_LOSS}" if is_vague else _TRAINING_ERROR
        others = {field: names[0] for field, names in found.items() if names}
        risks += [name for name in unused_columns(table, others, rival) if name not in risks]
    return found


def _quantity(name: str) -> str:
    return spelling(without_scale(plain_text(name[:100])))


def _distinct(names: list[str]) -> list[str]:
    """The first column of each quantity, since "KL" and "KL (bits)" hold the same."""
    first: dict[str, str] = {}
    for name in names:
        first.setdefault(_quantity(name), name)
    return list(first.values())


def holds_numbers(table: Table, name: str) -> bool:
    at = table.position(name)
    cells = [row[at] for row in table.rows[:20] if not is_blank(bare(row[at]).text)]
    return 2 * sum(is_printed_number(c) or says_vacuous(bare(c).text) for c in cells) > len(cells)


def unused_columns(table: Table, names: Mapping[str, str], hint: str = "") -> list[str]:
    """The first few columns of numbers that no field reads, and whose names hold the `hint`."""
    # An exported chart has a __MIN and a __MAX beside each curve.
    curves = (name for name in table.header[:200] if not name.endswith(("__MIN", "__MAX")))
    free = (name for name in curves if name not in names.values())
    return [n for n in free if re.search(hint, spelling(n)) and holds_numbers(table, n)][:5]
