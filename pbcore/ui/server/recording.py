"""A training run with every epoch kept. It advances only when asked, so a closed tab is free."""

import sys
import time
from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any, TypeVar

from pbcore.datasets import Dataset
from pbcore.training.results import Diverged, Progress
from pbcore.ui.server.limits import LIMITS, MEGABYTE

if TYPE_CHECKING:
    from pbcore.training import Run, Trainer

#: One turn on the worker: at most this many epochs, and no new one after this many seconds.
_TURN_EPOCHS, _TURN_SECONDS = 24, 0.08
#: No sound run comes near this KL, and past it scores overflow and figures disagree.
_DIVERGED_KL = 1e12
#: The Python objects of one epoch, beside its weights.
_EPOCH_BYTES = 1500
T = TypeVar("T")
#: The share of a run's memory for its frames and receipts. The rest is for every epoch's weights.
_ANSWERS_SHARE = 0.2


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
        rows = sum(each.nbytes for each in (data.x_test, data.y_test))
        self._own_bytes = (
            trainer.nbytes + rows + (trainer.snapshot().nbytes + _EPOCH_BYTES) * trainer.epochs
        )
        # An upload's rows are counted among the tables.
        kept, most = (
            self._own_bytes - rows - data.x_train.nbytes,
            (1 - _ANSWERS_SHARE) * LIMITS.one_run,
        )
        if kept > most:
            raise ValueError(
                f"This run would keep {kept / MEGABYTE:,.0f} MB of weights, and the server allows "
                f"{most / MEGABYTE:,.0f}. Lower the width or the epochs, or run its Python "
                "yourself."
            )
        #: The posterior and its rough figures at each epoch, from 0.
        self.runs: list[Run] = []
        self.progress: list[Progress] = []
        #: Why the run ended early, if it did.
        self.failure = ""
        self._answers: dict[Hashable, Any] = {}
        self._answer_bytes = 0

    @property
    def nbytes(self) -> int:
        return self._own_bytes + self._answer_bytes

    @property
    def finished(self) -> bool:
        return bool(self.failure) or len(self.runs) > self.trainer.epochs

    def has_reached(self, epoch: float) -> bool:
        return self.finished or len(self.runs) > epoch

    def advance(self) -> None:
        """Record a few more epochs, or at first only epoch 0, since Play may never be pressed."""
        until = len(self.runs) + _TURN_EPOCHS if self.runs else 1
        deadline = time.monotonic() + _TURN_SECONDS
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
            if self._answer_bytes > _ANSWERS_SHARE * LIMITS.one_run:
                self._answers, self._answer_bytes = {}, 0
            computed = compute()
            self._answers[key] = computed
            self._answer_bytes += sys.getsizeof(computed)
        answer: T = self._answers[key]
        return answer
