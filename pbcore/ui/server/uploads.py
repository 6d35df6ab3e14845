"""Visitors' tables in memory. Each lives only as long as its visitor's storage refers to it."""

import secrets
import threading
import zlib
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, TypeVar
from weakref import WeakSet, WeakValueDictionary

import numpy as np

from pbcore.tables.encoding import Encoded
from pbcore.tables.files.workbook import is_workbook, sheet_names
from pbcore.tables.reader import Table, TableError, read_table
from pbcore.ui.server.limits import LIMITS
from pbcore.ui.server.table_choices import HEADER_ANSWERS, TableChoices

#: A table takes about this many times its file.
_GROWTH = 4
#: Reading, encoding and checking have a large peak, so visitors take turns at them.
_ONE_AT_A_TIME = threading.Lock()
_Result = TypeVar("_Result")
_uploads: WeakSet["Upload"] = WeakSet()
#: Routes have no session, so they find a visitor's data by an unguessable token.
TRAINING_DATA: WeakValueDictionary[str, "TrainingUpload"] = WeakValueDictionary()


class Upload:
    """A visitor's file or pasted text, with the last table read from it and the last result."""

    def __init__(self, name: str, data: bytes | str) -> None:
        self.name, self.data, self.size = name, data, len(data)
        #: Part of its widgets' keys. An `id` would come again for a later upload.
        self.key = secrets.token_hex()
        with _ONE_AT_A_TIME:
            require_room(self.size)
            self.sheets = sheet_names(data) if isinstance(data, bytes) and is_workbook(data) else []
        #: On Train, its rows for each choice and seed, and the doubts that have been answered.
        self.training: dict[tuple[TableChoices, int], TrainingUpload] = {}
        self.ticks: set[Hashable] = set()
        self._last: dict[str, tuple[object, Any]] = {}
        _uploads.add(self)

    @cached_property
    def checksum(self) -> str:
        return f"{zlib.crc32(self.data if isinstance(self.data, bytes) else self.data.encode()):x}"

    @cached_property
    def first_width(self) -> int:
        """The number of columns before the visitor has chosen a sheet or a header."""
        try:
            return len(self.table(**self.reading(0, 0)).header)
        except TableError:
            return 0

    def reading(self, sheet: int, header: int) -> dict[str, Any]:
        """The keywords of `table` for these fields of `TableChoices`."""
        if sheet >= max(1, len(self.sheets)):
            raise TableError("The link names a sheet that this file does not have.")
        given = {"header": HEADER_ANSWERS[header]} if header else {}
        return given | ({"sheet": self.sheets[sheet]} if len(self.sheets) > 1 else {})

    def table(self, *, header: bool | None = None, sheet: str | None = None) -> Table:
        """`read_table` of the data."""

        def read() -> Table | str:
            try:
                table = read_table(self.data, header=header, sheet=sheet)
            except TableError as error:
                # A refusal may have taken seconds, so it is remembered too.
                return str(error)
            # A workbook is packed, and its table may be far larger.
            self.size = max(len(self.data), sum(map(len, table.rows.joined)))
            return table

        if isinstance(table := self._remembered("table", (header, sheet), read), str):
            raise TableError(table)
        return table

    def derived(self, choices: object, compute: Callable[[], _Result]) -> _Result:
        """What `compute` gives. It is computed again only when `choices` differ from the last."""
        return self._remembered("derived", choices, compute)

    @staticmethod
    def in_turn(compute: Callable[[], _Result]) -> _Result:
        with _ONE_AT_A_TIME:
            return compute()

    def _remembered(self, kind: str, choices: object, compute: Callable[[], _Result]) -> _Result:
        if kind not in self._last or self._last[kind][0] != choices:
            # The old result goes first, since the two together may not fit.
            self._last.pop(kind, None)
            self._last[kind] = choices, self.in_turn(compute)
        result: _Result = self._last[kind][1]
        return result


class Doubt(NamedTuple):
    """A reason to think that a certificate would be false, which only the visitor can rule out."""

    cause: str
    #: The words of the tick that does so, and what in the file it speaks of.
    statement: str
    about: Hashable


@dataclass(eq=False, kw_only=True)
class TrainingUpload:
    """An upload, encoded for one set of choices and one seed."""

    file_name: str
    upload_key: str
    sheet_count: int
    first_width: int
    header: tuple[str, ...]
    choices: TableChoices
    #: The keywords of `read_dataset` that repeat this encoding.
    arguments: dict[str, Any]
    encoded: Encoded
    doubts: Sequence[Doubt]
    #: The upload's own set, so that a tick counts for every run on that file.
    ticks: set[Hashable]
    token: str = field(default_factory=secrets.token_urlsafe)

    def __post_init__(self) -> None:
        # The trainer copies rows that could change under it, and these may take 640 MB.
        rows = self.encoded.dataset.x_train
        for array in (rows, rows.base):
            if isinstance(array, np.ndarray):
                array.flags.writeable = False
        TRAINING_DATA[self.token] = self

    @property
    def is_refused(self) -> bool:
        return any(doubt.about not in self.ticks for doubt in self.doubts)

    def sibling(self, choices: TableChoices | None, seed: int) -> "TrainingUpload | None":
        """The same upload for these choices and this seed, if it is ready to train on."""
        for each in list(TRAINING_DATA.values()):
            found = each.upload_key, each.choices, each.arguments["seed"]
            if found == (self.upload_key, choices, seed) and not each.is_refused:
                return each
        return None


def require_room(size: int) -> None:
    """Refuse a further file of `size` bytes if all the tables would then pass the limit."""
    sets = [each.encoded.dataset for each in list(TRAINING_DATA.values())]
    encoded = sum(data.x_train.nbytes + data.x_test.nbytes for data in sets)
    if _GROWTH * (size + sum(each.size for each in list(_uploads))) + encoded > LIMITS.tables:
        raise TableError("The server is full of other visitors' files. Try again in a few minutes.")
