"""A training run with every epoch kept. It advances only when asked, so a closed tab is free."""

import sys
import time
from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any, TypeVar

from pbcore.datasets import Dataset
from pbcore.training.results import Diverged, Progress

if TYPE_CHECKING:
    from pbcore.training import Run, Trainer

#: One turn on the worker: at most this many epochs, and no new one after this many seconds.
_TURN_EPOCHS, _TURN_SECONDS = 24, 0.08
#: No sound run comes near this KL, and past it scores overflow and figures disagree.
_DIVERGED_KL = 1e12
T = TypeVar("T")
#: Every epoch's weights are kept, so that any of them can be certified.
_MOST_HISTORY = 200 * 2**20


def require_sound(kl: float, epoch: int) -> None:
    if kl > _DIVERGED_KL:
        raise Diverged(
            f"Training diverged at epoch {epoch}: its KL passed a trillion nats. Try a lower "
            "learning rate."
        )


class RecordedRun:
    """The epochs so far of one trainer. Only one thread may use it."""

    def __init__(self, trainer: "Trainer", data: Dataset) -> None:
        self.trainer, self.data = trainer, data
        if (history := trainer.snapshot().nbytes * trainer.epochs) > _MOST_HISTORY:
            raise ValueError(
                f"This run would keep {history / 2**20:,.0f} MB of weights, and the server allows "
                f"{_MOST_HISTORY // 2**20}. Lower the width or the epochs, or run its Python "
                "yourself."
            )
        #: The posterior and its rough figures at each epoch, from 0.
        self.runs: list[Run] = []
        self.progress: list[Progress] = []
        #: Why the run ended early, if it did.
        self.failure = ""
        self.nbytes = trainer.nbytes + history
        self._answers: dict[Hashable, Any] = {}

    @property
    def finished(self) -> bool:
        return bool(self.failure) or len(self.runs) > self.trainer.epochs

    def has_reached(self, epoch: float) -> bool:
        return self.finished or len(self.runs) > epoch

    def advance(self) -> None:
        """Record a few more epochs."""
        until, deadline = len(self.runs) + _TURN_EPOCHS, time.monotonic() + _TURN_SECONDS
        while not self.finished and len(self.runs) < until and time.monotonic() < deadline:
            try:
                if self.runs:
                    self.trainer.step()
                run = self.trainer.snapshot()
                progress = run.progress(self.data.x_test, self.data.y_test)
                require_sound(progress.kl, run.epoch)
                self.progress.append(progress)
                self.runs.append(run)
            except ValueError as error:
                self.failure = str(error)

    def cached(self, key: Hashable, compute: Callable[[], T]) -> T:
        """A frame or a receipt, computed once for all the visitors who share this run."""
        if key not in self._answers:
            self._answers[key] = compute()
            self.nbytes += sys.getsizeof(self._answers[key])
        answer: T = self._answers[key]
        return answer
