"""The queue for training: first come, first served, among those who keep asking."""

import heapq
import math
import time
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice

from pbcore.ui.server.limits import LIMITS

#: A seat, or a place in the queue, lapses when its browser has not asked for this long.
_PATIENCE = 4.0
#: The seconds that each kind keeps its seat on a full server, until some have been timed.
_FIRST_GUESS = {"run": 15.0, "sweep": 60.0}
#: A run's own pace counts as much as the usual one once this share of it is done.
_WEIGHT_OF_USUAL = 1 / 32


class ServerFull(Exception):
    """Every seat is taken. The message gives the visitor's place in the queue, and the wait."""


def _roughly(seconds: float) -> str:
    return (
        f"{5 * max(1, math.ceil(seconds / 5))} seconds"
        if seconds < 90
        else f"{round(seconds / 60)} minutes"
    )


@dataclass
class _Place:
    """A run's seat, or its place in the queue."""

    kind: str
    asked_at: float
    seated_at: float | None = None
    #: The share of its training that is done, and the worker's seconds that this took.
    share: float = 0
    seconds: float = 0


class Seats:
    def __init__(self, count: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._count, self._clock = count, clock
        #: In order of arrival. The first `count` have the seats.
        self._places: dict[Hashable, _Place] = {}
        self._being_served: Counter[Hashable] = Counter()
        self._usual_stay = dict(_FIRST_GUESS)

    def take(self, key: Hashable, kind: str = "run") -> None:
        self._drop_lapsed()
        if key not in self._places and len(self._places) >= LIMITS.waiting:
            raise ServerFull("The server is full, and so is its queue. This page will keep trying.")
        place = self._places.setdefault(key, _Place(kind, self._clock()))
        place.asked_at = self._clock()
        ahead = list(self._places).index(key)
        if ahead >= self._count:
            raise ServerFull(
                f"The server is training {self._count} other nets. You are number "
                f"{ahead - self._count + 1} in the queue, about {_roughly(self._wait(ahead))} "
                "away. Your run will go on by itself."
            )
        if place.seated_at is None:
            place.seated_at = self._clock()

    def note_progress(self, key: Hashable, share: float, seconds: float) -> None:
        if place := self._places.get(key):
            place.share, place.seconds = share, seconds

    def _wait(self, ahead: int) -> float:
        """The seconds until a seat is free, if the first `ahead` each take the next free one."""
        free_in = [0.0] * self._count
        for place in islice(self._places.values(), ahead):
            heapq.heapreplace(free_in, free_in[0] + self._time_left(place))
        return free_in[0]

    def _time_left(self, place: _Place) -> float:
        """At the pace of its kind to begin with, and soon at its own."""
        # On a full server, each seat gets about an equal part of the worker's time.
        stayed = self._count * place.seconds + _WEIGHT_OF_USUAL * self._usual_stay[place.kind]
        return (1 - place.share) * stayed / (place.share + _WEIGHT_OF_USUAL)

    def is_seated(self, key: Hashable) -> bool:
        self._drop_lapsed()
        return key in self._places and self._places[key].seated_at is not None

    @contextmanager
    def serving(self, key: Hashable) -> Iterator[None]:
        """A visitor who waits for the server's answer keeps their seat, however long it takes."""
        self._being_served[key] += 1
        try:
            yield
        finally:
            self._being_served -= Counter([key])
            if key in self._places:
                self._places[key].asked_at = self._clock()

    def leave(self, key: Hashable, *, finished: bool) -> None:
        place = self._places.pop(key, None)
        if finished and place and place.seated_at is not None and self._places:
            stay = self._clock() - place.seated_at
            self._usual_stay[place.kind] += (stay - self._usual_stay[place.kind]) / self._count

    def _drop_lapsed(self) -> None:
        oldest = self._clock() - _PATIENCE
        for key, place in list(self._places.items()):
            if place.asked_at <= oldest and key not in self._being_served:
                self.leave(key, finished=False)
