"""Uploaded data, reachable only by an unguessable token and only while its visitor stays."""

import secrets
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from pbcore.dataset import Dataset
from pbcore.tables.encoding import Encoded

_shelf: WeakValueDictionary[str, "Prepared"] = WeakValueDictionary()


@dataclass(eq=False)
class Prepared:
    """An upload, encoded for one label and seed. The visitor's locker is what keeps it alive."""

    file_name: str
    label: str
    encoded: Encoded
    token: str = field(default_factory=secrets.token_urlsafe)

    def __post_init__(self) -> None:
        # The trainer copies rows that could change under it, and these may take 640 MB.
        self.encoded.dataset.x_train.flags.writeable = False
        _shelf[self.token] = self


def find(token: str) -> Prepared | None:
    return _shelf.get(token)


def dataset(token: str) -> Dataset | None:
    prepared = find(token)
    return prepared.encoded.dataset if prepared else None


def held_bytes() -> int:
    sets = [prepared.encoded.dataset for prepared in list(_shelf.values())]
    return sum(data.x_train.nbytes + data.x_test.nbytes for data in sets)
