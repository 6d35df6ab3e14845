"""One run, recorded as frames. It advances only when asked, so a closed tab costs nothing."""

import base64
import math
import time
from dataclasses import asdict
from typing import Any

import numpy as np

from pbcore.arguments import Array
from pbcore.catalogue import BOUNDS
from pbcore.dataset import Dataset
from pbcore.figures import epochs
from pbcore.figures.boundary import Plane, boundaries, shading
from pbcore.recipes import customised
from pbcore.training import Run, Trainer, load_dataset
from pbcore.training.run import Progress
from pbcore.ui.runs.receipt import Receipt, receipt
from pbcore.ui.scene import encoded
from pbcore.ui.scenes.train import data_arguments, train_arguments
from pbcore.ui.settings.kinds import Values

#: One turn on the worker: at most this many frames, and no new frame after this many seconds.
_TURN_FRAMES, _TURN_SECONDS = 12, 0.08
#: Every epoch's weights are kept, so that any of them can be certified.
_MOST_HISTORY = 200 * 2**20
_DRAWN_NETS = 4


def _packed(segments: Array) -> str:
    return base64.b64encode((segments.clip(0, 1) * 65535).astype("<u2").tobytes()).decode()


class Film:
    """The frames so far of the run that `values` describe. Only one thread may advance it."""

    def __init__(self, values: Values, data: Dataset | None = None) -> None:
        self._values = values
        self._data = data = data or load_dataset(values["data"], **data_arguments(values))
        self._trainer = trainer = Trainer(
            data.x_train, data.y_train, classes=len(data.classes), **train_arguments(values)
        )
        self._runs: list[Run] = []
        self._receipts: dict[int, Receipt] = {}
        if (history := trainer.snapshot().nbytes * trainer.epochs) > _MOST_HISTORY:
            raise ValueError(
                f"This run would keep {history / 2**20:,.0f} MB of weights, and the server allows "
                f"{_MOST_HISTORY // 2**20}. Lower the width or the epochs, or run its Python "
                "yourself."
            )
        self.plane = Plane(data)
        self.frames: list[bytes] = []
        #: Why the run ended early, if it did.
        self.failure = ""
        self.nbytes = trainer.nbytes + history
        self.setup = encoded(
            {
                "epochs": trainer.epochs,
                "bound": trainer.bound,
                "bounds": list(BOUNDS),
                "figures": {"boundary": self.plane.figure(trainer.prior_rows)}
                | epochs.curves(trainer.epochs, trainer.phases),
            }
        )

    @property
    def finished(self) -> bool:
        return bool(self.failure) or len(self.frames) > self._trainer.epochs

    def advance(self) -> None:
        """Record a few more frames."""
        deadline = time.monotonic() + _TURN_SECONDS
        recorded: list[tuple[Run, Progress, dict[str, Any]]] = []
        failure = ""
        for epoch in range(len(self.frames), self._trainer.epochs + 1)[:_TURN_FRAMES]:
            try:
                if epoch:
                    self._trainer.step()
                run = self._trainer.snapshot()
                progress = run.progress(self._data.x_test, self._data.y_test)
                recorded.append((run, progress, self._picture(run)))
            except ValueError as error:
                failure = str(error)
                break
            if time.monotonic() > deadline:
                break
        curves = self._provisional([(run, progress) for run, progress, _ in recorded])
        for (run, progress, picture), bounds in zip(recorded, curves, strict=True):
            series = {k: v for k, v in (asdict(progress) | bounds).items() if math.isfinite(v)}
            self._runs.append(run)
            self.frames.append(
                encoded(picture | {"series": series, "say": self._say(run, progress)})
            )
            self.nbytes += len(self.frames[-1])
        self.failure = failure

    def _picture(self, run: Run) -> dict[str, Any]:
        nodes = self.plane.nodes
        with np.errstate(all="ignore"):
            return {
                "shading": shading(run.probabilities(self.plane.pixels)),
                "mean": _packed(boundaries(run.mean_scores(nodes)[None])),
                "sampled": _packed(boundaries(run.sampled_scores(nodes, _DRAWN_NETS))),
            }

    def _provisional(self, recorded: list[tuple[Run, Progress]]) -> list[dict[str, float]]:
        """Every bound of the table at each frame's estimated risk, in one call for each bound."""
        live = [progress for run, progress in recorded if run.certifiable]
        waiting: list[dict[str, float]] = [{}] * (len(recorded) - len(live))
        if not live:
            return waiting
        n = live[0].n
        risk = np.array([progress.train_gibbs for progress in live])
        kl = np.array([progress.kl + progress.penalty for progress in live])
        # A recipe that certifies without a λ still gets Catoni's curve, at the λ it would use.
        lam = customised(self._values["recipe"], objective="catoni").lam(n)
        delta = self._trainer.delta_bound
        columns = [
            bound.evaluate(empirical_risk=risk, kl=kl, n=n, delta=delta, lam=lam).tolist()
            for bound in BOUNDS.values()
        ]
        return waiting + [dict(zip(BOUNDS, row, strict=True)) for row in zip(*columns, strict=True)]

    def _say(self, run: Run, progress: Progress) -> str:
        errors = (
            f"{progress.train_gibbs:.3f} in training and {progress.test_gibbs:.3f} on test rows"
        )
        if not run.certifiable:
            return f"{self._trainer.phases[0][0]}: the error is {errors}. There is no bound yet."
        return (
            f"Nets drawn from the posterior err {errors}. KL is {progress.kl:,.1f}, so the bound "
            f"is near {progress.bound:.2f}: provisional, and not yet a certificate."
        )

    def receipt(self, epoch: int) -> Receipt:
        """The certificate of a recorded epoch, in words."""
        if epoch not in self._receipts:
            self._receipts[epoch] = receipt(self._runs[epoch], self._data, self._values)
        return self._receipts[epoch]
