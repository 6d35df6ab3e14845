"""The runs on a server: identical ones are shared, and each trains in short turns.

Everything here runs on the event loop, except the training itself.
"""

import asyncio
import math
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from importlib.util import find_spec
from typing import Any, Generic, Protocol, TypeVar

from pbcore.ui.server.limits import LIMITS
from pbcore.ui.server.preload import load_torch
from pbcore.ui.server.seats import Seats


class Training(Protocol):
    """Work that is done a short turn at a time, such as a recorded run or a sweep."""

    @property
    def nbytes(self) -> int: ...
    @property
    def share(self) -> float: ...
    def has_reached(self, epoch: float) -> bool: ...
    def advance(self) -> None: ...


T = TypeVar("T")
Job = TypeVar("Job", bound=Training)

_MOST_RUNS = 48


@dataclass(frozen=True)
class RunRequest(Generic[Job]):
    """How to start a run, and how to tell it from others."""

    key: Hashable
    start: Callable[[], Job]
    #: "run" or "sweep", which tells the queue how long it is likely to take.
    kind: str = "run"
    #: Large runs take seconds to certify, so they have their own worker and never hold up a class.
    large: bool = False
    #: False once the run's data is gone, as an upload is when its visitor has left.
    has_data: Callable[[], bool] = lambda: True


@dataclass
class _Slot(Generic[Job]):
    request: RunRequest[Job]
    run: Job | None = None
    #: The worker's time that it has had so far.
    seconds: float = 0
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)


class RunScheduler:
    """Keeps recent runs, and gives each a turn of training when a browser asks for more."""

    def __init__(self, seats: int = LIMITS.seats, most_bytes: int = LIMITS.runs) -> None:
        self._seats, self._most_bytes = Seats(seats), most_bytes
        self._slots: OrderedDict[Hashable, _Slot[Any]] = OrderedDict()
        # One worker for each size is faster than several, which fight over the interpreter.
        self._workers = [ThreadPoolExecutor(1, "pbcore", load_torch) for _ in range(2)]

    def warm_up(self) -> None:
        """Start the small runs' worker, so that the first visitor finds torch loaded."""
        if find_spec("torch"):
            self._workers[0].submit(lambda: None)

    async def advanced(self, request: RunRequest[Job], epoch: float = math.inf) -> Job:
        """The run, after one turn of training if it has not reached `epoch`."""
        key = request.key
        # A small net's first picture costs little, so a class sees its nets before it queues.
        queues = bool(epoch) or request.large
        if key not in self._slots:
            if queues:
                self._seats.take(key, request.kind)
            self._slots[key] = _Slot(request)
        slot: _Slot[Job] = self._slots[key]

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
            if queues:
                self._seats.take(key, request.kind)
            try:
                return await self.work(request, turn)
            finally:
                finished = slot.run is not None and slot.run.has_reached(math.inf)
                if finished or slot.run is None or not epoch:
                    self._seats.leave(key, finished=finished)
                self.tidy()

    def held(self, request: RunRequest[Job]) -> Job | None:
        """The run as it stands, if it has been started."""
        return self._slots[request.key].run if request.key in self._slots else None

    async def work(self, request: RunRequest[Any], job: Callable[[], T]) -> T:
        """Do `job` on the thread that this run belongs to."""
        # Waiting in the queue is no use of a run, so those that wait are forgotten first.
        if slot := self._slots.get(request.key):
            self._slots.move_to_end(request.key)

        def timed() -> tuple[T, float]:
            start = time.monotonic()
            return job(), time.monotonic() - start

        with self._seats.serving(request.key):
            result, seconds = await asyncio.wrap_future(self._workers[request.large].submit(timed))
        if slot and slot.run:
            slot.seconds += seconds
            self._seats.note_progress(request.key, slot.run.share, slot.seconds)
        return result

    def tidy(self) -> None:
        """Forget the runs of departed uploads, and the least recent past the limits.

        A run is a function of its settings, so a forgotten one is simply recorded again.
        """
        for key, slot in list(self._slots.items()):
            if not slot.request.has_data():
                del self._slots[key]
        used = sum(slot.run.nbytes for slot in self._slots.values() if slot.run)
        for key, slot in list(self._slots.items())[:-1]:
            if used <= self._most_bytes and len(self._slots) <= _MOST_RUNS:
                break
            if not (slot.lock.locked() or self._seats.is_seated(key)):
                used -= slot.run.nbytes if slot.run else 0
                del self._slots[key]


SCHEDULER = RunScheduler()
