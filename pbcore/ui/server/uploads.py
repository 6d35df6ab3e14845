"""Visitors' tables in memory. Each lives only as long as its visitor's storage refers to it."""

import secrets
import threading
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar
from weakref import WeakSet, WeakValueDictionary

from pbcore.tables.encoding import Encoded
from pbcore.tables.files.workbook import is_workbook, sheet_names
from pbcore.tables.reader import Table, TableError, read_table
from pbcore.ui.limits import LIMITS
from pbcore.ui.settings.kinds import Values
from pbcore.ui.settings.table import ANSWERS

#: A table takes about this many times its file.
_GROWTH = 4
#: Reading, encoding and checking have a large peak, so visitors take turns at them.
ONE_AT_A_TIME = threading.Lock()
_Result = TypeVar("_Result")
_uploads: WeakSet["Upload"] = WeakSet()
#: Routes have no session, so they find a visitor's data by an unguessable token.
TRAINING_DATA: WeakValueDictionary[str, "TrainingUpload"] = WeakValueDictionary()


class Upload:
    """A visitor's file or pasted text, with the last table read from it and the last result."""

    def __init__(self, name: str, data: bytes | str) -> None:
        self.name, self.data, self.size = name, data, len(data)
        #: Tells it from every other upload, even of the same file. It gives no access to anything.
        self.key = secrets.token_hex(8)
        self.checksum = f"{zlib.crc32(data if isinstance(data, bytes) else data.encode()):08x}"
        with ONE_AT_A_TIME:
            require_room(self.size)
            self.sheets = sheet_names(data) if isinstance(data, bytes) and is_workbook(data) else []
        self.sheet_count = max(1, len(self.sheets))
        #: On Train, its rows for each choice and seed, and the ticks that the visitor has set.
        self.training: list[TrainingUpload] = []
        self.ticks: set[str] = set()
        self._last: dict[str, tuple[object, Any]] = {}
        _uploads.add(self)

    @cached_property
    def first_width(self) -> int:
        """The number of columns before the visitor has chosen a sheet or a header."""
        try:
            return len(self.table(**self.reading({"sheet": "", "header": ""})).header)
        except TableError:
            return 0

    def is_file_of(self, values: Values) -> bool:
        """Whether these settings were chosen for this very file."""
        return str(values["table"]).startswith(self.checksum)

    def source(self, values: Values) -> str:
        """The setting `table` for the sheet that these settings choose."""
        return f"{self.checksum}-{values['sheet'] or 0}"

    def reading(self, values: Values) -> dict[str, Any]:
        """The keywords of `table` for these settings."""
        if (sheet := int(values["sheet"] or 0)) >= self.sheet_count:
            raise TableError("The link names a sheet that this file does not have.")
        given = {"header": ANSWERS[values["header"]]} if values["header"] else {}
        return given | ({"sheet": self.sheets[sheet]} if self.sheet_count > 1 else {})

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

        if isinstance(table := self.result((header, sheet), read, kind="table"), str):
            raise TableError(table)
        return table

    def result(self, choices: object, compute: Callable[[], _Result], kind: str = "") -> _Result:
        """What `compute` gives. The last result of each `kind` is kept until `choices` differ."""
        if kind not in self._last or self._last[kind][0] != choices:
            # The old result goes first, since the two together may not fit.
            self._last.pop(kind, None)
            with ONE_AT_A_TIME:
                self._last[kind] = choices, compute()
        result: _Result = self._last[kind][1]
        return result


@dataclass(eq=False, kw_only=True)
class TrainingUpload:
    """An upload, encoded for one set of choices and one seed."""

    file_name: str
    upload_key: str
    sheet_count: int
    first_width: int
    header: tuple[str, ...]
    #: The settings about the table, and the seed.
    choices: Values
    #: The keywords of `read_dataset` that repeat this encoding.
    arguments: dict[str, Any]
    encoded: Encoded
    #: A reason to think that a certificate would be false, which only the visitor can rule out.
    doubt: str
    #: The upload's own set, so that a tick counts for every run on that file.
    ticks: set[str]
    token: str = field(default_factory=secrets.token_urlsafe)

    def __post_init__(self) -> None:
        # A worker gets these as they are, and copies rows that could change. They may take 640 MB.
        self.encoded.dataset.x_train.flags.writeable = False
        TRAINING_DATA[self.token] = self

    @property
    def tick(self) -> str:
        """What the tick that answers the doubt holds. No other upload or sheet has this value."""
        return f"{self.upload_key}-{self.choices['sheet'] or 0}"

    @property
    def is_refused(self) -> bool:
        return bool(self.doubt) and self.tick not in self.ticks

    def sibling(self, choices: Values) -> "TrainingUpload | None":
        """The same upload for these choices, if it is ready to train on."""
        for each in list(TRAINING_DATA.values()):
            if (each.upload_key, each.choices) == (self.upload_key, choices):
                return None if each.is_refused else each
        return None


def require_room(size: int) -> None:
    """Refuse a further file of `size` bytes if all the tables would then pass the limit."""
    sets = [each.encoded.dataset for each in list(TRAINING_DATA.values())]
    encoded = sum(data.x_train.nbytes + data.x_test.nbytes for data in sets)
    if _GROWTH * (size + sum(each.size for each in list(_uploads))) + encoded > LIMITS.tables:
        raise TableError("The server is full of other visitors' files. Try again in a few minutes.")
