"""What a visitor has said about their columns. It outlasts a new header or a mended file."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from pbcore.tables.numbers import quote_some


@dataclass
class ColumnChoices:
    """The names chosen in each box, and the table that they are names of."""

    #: Tells one upload and sheet from another, however its header is read.
    source: str = ""
    header: tuple[str, ...] = ()
    chosen: dict[str, list[str]] = field(default_factory=dict)
    #: Chosen names for which the present table has no column.
    lost: list[str] = field(default_factory=list)
    #: The link's count of opened runs when the panel last saw it.
    opened: int | None = None
    #: The key of an upload that came with a link whose choices were about another file.
    unlinked: str = ""

    def choose(self, positions: Mapping[str, Collection[int]]) -> None:
        """Replace every choice by the columns at these positions."""
        self.lost = []
        self.chosen = {
            box: [name for at, name in enumerate(self.header) if at in chosen]
            for box, chosen in positions.items()
        }

    def carry_to(self, source: str, header: tuple[str, ...]) -> None:
        """Follow each chosen column into this table."""
        if (source, header) == (self.source, self.header):
            return
        if source == self.source:
            # Another answer about the header renames the columns, but leaves them in their places.
            new_names = dict(zip(self.header, header, strict=False))
        else:
            new_names = {name: name for name in header}
        names = dict.fromkeys(name for names in self.chosen.values() for name in names)
        self.lost = [name for name in names if name not in new_names]
        self.chosen = {
            box: [new_names[name] for name in names if name in new_names]
            for box, names in self.chosen.items()
        }
        self.source, self.header = source, header

    def notes(self) -> list[str]:
        if self.unlinked and self.source.startswith(self.unlinked):
            return ["The link's columns were chosen for another file, so choose them again."]
        if not self.lost:
            return []
        return [
            f"This table has no column {quote_some(self.lost)}, so your earlier choice about "
            "it was dropped."
        ]
