"""Who gets to train: identical runs are shared, and a full server keeps a queue.

Everything here runs on the event loop, except the training itself.
"""

import asyncio
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, TypeVar

from pbcore.dataset import Dataset
from pbcore.ui.settings.kinds import Values

if TYPE_CHECKING:
    from pbcore.ui.runs.film import Film

T = TypeVar("T")

#: Runs that may advance at the same time. More would all drop far below their frame rate.
SEATS = 12
#: A seat, or a place in the queue, lapses when its browser has not asked for this long.
_PATIENCE = 2.0
_MOST_FILMS, _MOST_BYTES = 32, 2**30
_MOST_WAITING = 1000


class Full(Exception):
    """Every seat is taken. The message gives the visitor's place in the queue."""


class Seats:
    """First come, first served, among those who keep asking."""

    def __init__(self, count: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._count, self._clock = count, clock
        self._asked: dict[Hashable, float] = {}

    def take(self, key: Hashable) -> None:
        now = self._clock()
        self._asked = {k: at for k, at in self._asked.items() if at > now - _PATIENCE}
        if key in self._asked or len(self._asked) < _MOST_WAITING:
            self._asked[key] = now
        place = [*self._asked, key].index(key) - self._count + 1
        if place > 0:
            raise Full(
                f"The server is full: it is training {self._count} other nets. You are number "
                f"{place} in the queue, and your run will go on by itself."
            )

    def hold(self, key: Hashable) -> None:
        """Keep a seat that is taken from lapsing, until `take` or `leave`."""
        self._asked[key] = float("inf")

    def leave(self, key: Hashable, *, for_good: bool) -> None:
        self._asked[key] = -float("inf") if for_good else self._clock()


@cache
def _film_type() -> "type[Film]":
    """Load torch, on the first visit to Train."""
    import torch

    from pbcore.ui.runs.film import Film

    # These nets gain nothing from a second thread, and the pages need the other cores.
    torch.set_num_threads(1)
    return Film


@dataclass
class _Slot:
    #: For a run on an upload: gives its data, or None once the visitor has left.
    upload: Callable[[], Dataset | None] | None
    film: "Film | None" = None
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)


class Studio:
    def __init__(self, seats: int = SEATS) -> None:
        self._seats = Seats(seats)
        self._slots: OrderedDict[Hashable, _Slot] = OrderedDict()
        # One worker is faster than several, which fight over the interpreter. Large runs
        # take seconds to certify, so they have their own and never hold up a class.
        self._workers = [ThreadPoolExecutor(1, f"pbcore-{kind}") for kind in ("small", "large")]

    async def film(
        self,
        key: Hashable,
        values: Values,
        upload: Callable[[], Dataset | None] | None,
        frames: int,
    ) -> "Film":
        """The run called `key`, after one turn of training if it has fewer than `frames` frames."""
        slot = self._slots.get(key)
        if slot is None:
            self._seats.take(key)
            slot = self._slots[key] = _Slot(upload)
        self._slots.move_to_end(key)

        def enough() -> "Film | None":
            film = slot.film
            return film if film and (film.finished or len(film.frames) >= frames) else None

        def turn() -> "Film":
            slot.film = slot.film or _film_type()(values, upload() if upload else None)
            slot.film.advance()
            return slot.film

        if film := enough():
            return film
        async with slot.lock:
            if film := enough():
                return film
            self._seats.take(key)
            self._seats.hold(key)
            try:
                return await self.work(turn, values)
            finally:
                self._seats.leave(key, for_good=slot.film is None or slot.film.finished)
                self.tidy()

    async def work(self, job: Callable[[], T], values: Values) -> T:
        """Do `job` for the run that `values` describe, off the event loop."""
        large = values["data"] == "upload" or values["width"] > 128 or values["n"] > 2000
        return await asyncio.get_running_loop().run_in_executor(self._workers[large], job)

    def tidy(self) -> None:
        """Forget the runs of departed uploads, and the least recent past the limits.

        A run is a function of its settings, so a forgotten one is simply recorded again.
        """
        for key, slot in list(self._slots.items()):
            if slot.upload and slot.upload() is None:
                del self._slots[key]
        while len(self._slots) > _MOST_FILMS or (
            len(self._slots) > SEATS
            and sum(slot.film.nbytes for slot in self._slots.values() if slot.film) > _MOST_BYTES
        ):
            self._slots.popitem(last=False)
