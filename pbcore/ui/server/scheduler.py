"""Who gets to train: identical runs are shared, and a full server keeps a queue.

Everything here runs on the event loop, except the training itself.
"""

import asyncio
import math
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, Generic, Protocol, TypeVar


class Training(Protocol):
    """Work that is done a short turn at a time, such as a recorded run or a sweep."""

    nbytes: int

    def has_reached(self, epoch: float) -> bool: ...
    def advance(self) -> None: ...


T = TypeVar("T")
Job = TypeVar("Job", bound=Training)

#: Runs that may advance at the same time. More would all drop far below their frame rate.
SEATS = 12
#: A seat, or a place in the queue, lapses when its browser has not asked for this long.
_PATIENCE = 2.0
_MOST_RUNS, _MOST_BYTES = 32, 2**30
_MOST_WAITING = 1000


class ServerFull(Exception):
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
            raise ServerFull(
                f"The server is full: it is training {self._count} other nets. You are number "
                f"{place} in the queue, and your run will go on by itself."
            )

    def hold(self, key: Hashable) -> None:
        """Keep a seat that is taken from lapsing, until `take` or `leave`."""
        self._asked[key] = float("inf")

    def leave(self, key: Hashable, *, for_good: bool) -> None:
        self._asked[key] = -float("inf") if for_good else self._clock()


@dataclass(frozen=True)
class RunRequest(Generic[Job]):
    """How to start a run, and how to tell it from others."""

    key: Hashable
    start: Callable[[], Job]
    #: Large runs take seconds to certify, so they have their own worker and never hold up a class.
    large: bool = False
    #: False once the run's data is gone, as an upload is when its visitor has left.
    has_data: Callable[[], bool] = lambda: True


@dataclass
class _Slot(Generic[Job]):
    request: RunRequest[Job]
    run: Job | None = None
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)


def _use_one_torch_thread() -> None:
    """These nets gain nothing from a second thread, and the pages need the other cores."""
    import torch  # Deferred until the first visit to Train.

    torch.set_num_threads(1)


class RunScheduler:
    """Keeps recent runs, and gives each a turn of training when a browser asks for more."""

    def __init__(self, seats: int = SEATS) -> None:
        self._seats = Seats(seats)
        self._slots: OrderedDict[Hashable, _Slot[Any]] = OrderedDict()
        # One worker for each size is faster than several, which fight over the interpreter.
        self._workers = [ThreadPoolExecutor(1, "pbcore", _use_one_torch_thread) for _ in range(2)]

    async def advanced(self, request: RunRequest[Job], epoch: float = math.inf) -> Job:
        """The run, after one turn of training if it has not reached `epoch`."""
        key = request.key
        if key not in self._slots:
            self._seats.take(key)
            self._slots[key] = _Slot(request)
        slot: _Slot[Job] = self._slots[key]
        self._slots.move_to_end(key)

        def enough() -> Job | None:
            return slot.run if slot.run and slot.run.has_reached(epoch) else None

        def turn() -> Job:
            run = slot.run = slot.run or request.start()
            run.advance()
            return run

        if run := enough():
            return run
        async with slot.lock:
            if run := enough():
                return run
            self._seats.take(key)
            self._seats.hold(key)
            try:
                return await self.work(request, turn)
            finally:
                self._seats.leave(key, for_good=slot.run is None or slot.run.has_reached(math.inf))
                self.tidy()

    def held(self, request: RunRequest[Job]) -> Job | None:
        """The run as it stands, if it has been started."""
        return self._slots[request.key].run if request.key in self._slots else None

    async def work(self, request: RunRequest[Any], job: Callable[[], T]) -> T:
        """Do `job` on the thread that this run belongs to."""
        return await asyncio.get_running_loop().run_in_executor(self._workers[request.large], job)

    def tidy(self) -> None:
        """Forget the runs of departed uploads, and the least recent past the limits.

        A run is a function of its settings, so a forgotten one is simply recorded again.
        """
        for key, slot in list(self._slots.items()):
            if not slot.request.has_data():
                del self._slots[key]
        while len(self._slots) > _MOST_RUNS or (
            len(self._slots) > SEATS
            and sum(slot.run.nbytes for slot in self._slots.values() if slot.run) > _MOST_BYTES
        ):
            self._slots.popitem(last=False)


SCHEDULER = RunScheduler()
