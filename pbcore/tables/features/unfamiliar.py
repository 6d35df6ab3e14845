"""Cells that a net cannot take as they are, and whether new rows are unlike those of training."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from pbcore.tables.numbers import quote
from pbcore.theory.baselines import clopper_pearson

Fault: TypeAlias = Literal["gap", "text", "comma", "thousands", "unseen"]
#: The rows that have each fault, by column name and fault.
Faults: TypeAlias = Mapping[tuple[str, Fault], Sequence[int]]

FAULT_WORDS: Mapping[Fault, str] = {
    "gap": "has no value",
    "text": "is not a number",
    "comma": "has a comma that could mark decimals or thousands",
    "thousands": "has a mark that is read as thousands but could mean decimals",
    "unseen": "is a rare or unseen category",
}
#: A share must exceed that in training by this much, and by more than chance explains.
_MARGIN, _CHANCE = 0.05, 1e-4
#: Nets saved by release 1.1.0 have no counts. This is the most that they are taken to have had.
_SHARE_IF_UNCOUNTED: Mapping[Fault, float] = {"gap": 0.5, "unseen": 0.5, "thousands": 0.5}


@dataclass(frozen=True)
class FaultCounts:
    """How often each column had each fault, in the rows that a net was trained on.

    It decides refusals and changes no answer, so it may be counted on the rows that certify.
    """

    rows: int
    by_column: dict[str, dict[Fault, int]]

    @classmethod
    def of(cls, *parts: Faults, rows: int) -> "FaultCounts":
        by_column: dict[str, dict[Fault, int]] = {}
        for faults in parts:
            for (name, fault), found in faults.items():
                counts = by_column.setdefault(name, {})
                counts[fault] = counts.get(fault, 0) + len(found)
        return cls(rows, by_column)


def unusual_faults(faults: Faults, rows: int, usual: FaultCounts | None) -> Iterator[str]:
    """A sentence for each fault that training never had, or that these rows have far more of."""
    from scipy.special import bdtrc  # Deferred: it would double start-up time.

    for (name, fault), found in faults.items():
        if usual is None:
            most, comparison = _SHARE_IF_UNCOUNTED.get(fault, 0.0), ""
        elif before := usual.by_column.get(name, {}).get(fault, 0):
            most = clopper_pearson(errors=before, n=usual.rows, delta=0.01)
            comparison = f", against {before:,} of {usual.rows:,} in training"
        else:
            most, comparison = 0.0, ", and in none in training"
        if most == 0 or bdtrc(len(found) - 1, rows, min(1.0, most + _MARGIN)) < _CHANCE:
            yield (
                f"Column {quote(name)} {FAULT_WORDS[fault]} in {len(found):,} of the {rows:,} "
                f"rows{comparison}."
            )
