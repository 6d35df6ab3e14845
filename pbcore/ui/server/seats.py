"""The queue for training: first come, first served, among those who keep asking."""

import math
import time
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager

from pbcore.ui.server.limits import LIMITS

#: A seat, or a place in the queue, lapses when its browser has not asked for this long.
_PATIENCE = 4.0
#: The seconds that a run keeps its seat on a full server, until some have been timed.
_FIRST_GUESS = 15.0


class ServerFull(Exception):
    """Every seat is taken. The message gives the visitor's place in the queue, and the wait."""


def _roughly(seconds: float) -> str:
    return (
        f"{5 * math.ceil(seconds / 5)} seconds"
        if seconds < 90
        else f"{round(seconds / 60)} minutes"
    )


class Seats:
    def __init__(self, count: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._count, self._clock = count, clock
        #: When each last asked, in order of arrival. The first `count` have the seats.
        self._asked: dict[Hashable, float] = {}
        self._seated_at: dict[Hashable, float] = {}
        self._being_served: Counter[Hashable] = Counter()
        self._usual_stay = _FIRST_GUESS

    def take(self, key: Hashable) -> None:
        self._drop_lapsed()
        if key not in self._asked and len(self._asked) >= LIMITS.waiting:
            raise ServerFull("The server is full, and so is its queue. This page will keep trying.")
        self._asked[key] = self._clock()
        place = list(self._asked).index(key) - self._count + 1
        if place > 0:
            raise ServerFull(
                f"The server is training {self._count} other nets. You are number {place} in the "
                f"queue, about {_roughly(place * self._usual_stay / self._count)} away. Your run "
                "will go on by itself."
            )
        self._seated_at.setdefault(key, self._clock())

    def is_seated(self, key: Hashable) -> bool:
        self._drop_lapsed()
        return key in self._seated_at

    @contextmanager
    def serving(self, key: Hashable) -> Iterator[None]:
        """A visitor who waits for the server's answer keeps their seat, however long it takes."""
        self._being_served[key] += 1
        try:
            yield
        finally:
            self._being_served -= Counter([key])
            if key in self._asked:
                self._asked[key] = self._clock()

    def leave(self, key: Hashable, *, finished: bool) -> None:
        self._asked.pop(key, None)
        since = self._seated_at.pop(key, None)
        if finished and since is not None and self._asked:
            self._usual_stay += (self._clock() - since - self._usual_stay) / self._count

    def _drop_lapsed(self) -> None:
        oldest = self._clock() - _PATIENCE
        for key, at in list(self._asked.items()):
            if at <= oldest and key not in self._being_served:
                self.leave(key, finished=False)
