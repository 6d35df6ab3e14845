"""Starting the recording of a run, and reading its curves."""

from dataclasses import fields

import numpy as np

from pbcore.figures.epochs import History
from pbcore.training.results import Progress
from pbcore.ui.server.recording import RecordedRun
from pbcore.ui.settings.kinds import Values
from pbcore.ui.views.train import runs


def start_recording(values: Values) -> RecordedRun:
    data = runs.dataset(values)
    return RecordedRun(runs.trainer(values, data), data)


def train_now(values: Values) -> RecordedRun:
    """The run, trained here and now to the epoch that `values` stand at."""
    recorded = start_recording(values)
    while not recorded.has_reached(runs.last_epoch(values)):
        recorded.advance()
    if len(recorded.runs) <= runs.last_epoch(values):
        raise ValueError(recorded.failure)
    return recorded


def bound_inputs(recorded: RecordedRun) -> dict[str, float]:
    """The n, δ and λ of the last phase. A run without a λ gets the one that it would use."""
    trainer = recorded.trainer
    n = int((~trainer.prior_rows).sum())
    return {"n": n, "delta": trainer.delta_bound, "lam": trainer.catoni_lam}


def history_of(recorded: RecordedRun, last: int) -> History:
    """The series up to the epoch `last`."""
    measured = {at: p for at, p in recorded.measured.items() if at < last}
    measured[last] = recorded.progress(last)
    # Between the epochs that were measured, a curve is a straight line.
    series = {
        each.name: np.interp(
            range(last + 1), list(measured), [getattr(p, each.name) for p in measured.values()]
        )
        for each in fields(Progress)
    }
    # Before the last phase the KL is not the one that a certificate will be charged.
    series["kl"][~np.isfinite(series["bound"])] = np.nan
    return History(series, recorded.trainer.epochs, recorded.trainer.phases)
