"""Visitors' tables in memory. Each lives only as long as its visitor's storage refers to it."""

import secrets
import threading
import zlib
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from weakref import WeakSet, WeakValueDictionary

from pbcore.tables.encoding import Encoded
from pbcore.tables.reader import Table, TableError

#: What all visitors' tables may take together. A table takes about four times its file.
_MOST_BYTES, _GROWTH = 2 * 2**30, 4
#: Reading, encoding and checking have a large peak, so visitors take turns at them.
ONE_AT_A_TIME = threading.Lock()
_uploads: WeakSet["Upload"] = WeakSet()
#: Routes have no session, so they find a visitor's data by an unguessable token.
TRAINING_DATA: WeakValueDictionary[str, "TrainingUpload"] = WeakValueDictionary()


@dataclass(eq=False)
class Upload:
    name: str
    table: Table
    size: int
    #: Whatever was last computed from the table, with the choices that it was computed for.
    derived: dict[object, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        _uploads.add(self)


@dataclass(eq=False)
class TrainingUpload:
    """An upload, encoded for one label and seed."""

    file_name: str
    label: str
    seed: int
    #: The rows of the whole table.
    rows: int
    encoded: Encoded
    #: The visitor's other keywords of `read_dataset`, where they differ from the defaults.
    choices: dict[str, Any] = field(default_factory=dict)
    token: str = field(default_factory=secrets.token_urlsafe)

    def __post_init__(self) -> None:
        # The trainer copies rows that could change under it, and these may take 640 MB.
        self.encoded.dataset.x_train.flags.writeable = False
        TRAINING_DATA[self.token] = self

    @property
    def arguments(self) -> dict[str, Any]:
        """The keywords of `read_dataset` that repeat this encoding."""
        return {"label": self.label, "seed": self.seed, **self.choices}

    @cached_property
    def fingerprint(self) -> str:
        """Tells these rows from those of another file, label or choice of columns."""
        data = self.encoded.dataset
        return f"{zlib.crc32(data.x_train.data):x}{zlib.crc32(data.y_train.data):x}"


def require_room(size: int) -> None:
    """Refuse a further file of `size` bytes if all the tables would then pass the limit."""
    sets = [each.encoded.dataset for each in list(TRAINING_DATA.values())]
    encoded = sum(data.x_train.nbytes + data.x_test.nbytes for data in sets)
    if _GROWTH * (size + sum(each.size for each in _uploads)) + encoded > _MOST_BYTES:
        raise TableError("The server is full of other visitors' files. Try again in a few minutes.")
