"""What Train's scripts ask for. Each request trains only briefly, so none is long.

A job is done in the worker that holds its run, so it is a function of a module, or a partial one.
An answer with "wait", or with "done" false, is to be asked for again.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial
from operator import attrgetter
from typing import Any, TypeVar

from pbcore.ui.content import to_json
from pbcore.ui.server.recording import RecordedRun
from pbcore.ui.server.scheduler import SCHEDULER, RunRequest
from pbcore.ui.server.uploads import TRAINING_DATA
from pbcore.ui.settings.kinds import Values
from pbcore.ui.views.train import comparison, kept, overlays, playback, receipt, runs, sweep
from pbcore.ui.views.train.views import PAGE
from pbcore.ui.workers.held_runs import Run

#: A request for frames trains this far past its first epoch, so that it has some to give.
_AHEAD = 24
T = TypeVar("T")


def _values(query: dict[str, str]) -> dict[str, Any]:
    token = query.pop("token", "")
    values, upload = PAGE.read_strictly(query), TRAINING_DATA.get(token)
    if values["data"] == "upload" and upload is None:
        raise ValueError("The server no longer holds your file. Upload it again.")
    run = runs.of_text(runs.to_text(values | {"upload": upload}), upload)
    return values | run


def _request(values: Values, start: Callable[[Values], Run], swept: str = "") -> RunRequest[Run]:
    token = runs.token(values)
    return RunRequest(
        key=(token, runs.to_text(values), swept),
        start=partial(start, values),
        large=bool(token or swept) or values["width"] > 128 or values["n"] > 2000,
        has_data=lambda: not token or token in TRAINING_DATA,
    )


def _without_rows(values: Values) -> Values:
    """The settings for a job. Its worker has an upload's rows already."""
    return {**values, "upload": None}


async def _with_run(
    values: Values, epoch: int, job: Callable[[RecordedRun], T], certifies: bool = False
) -> T:
    return await SCHEDULER.use(_request(values, runs.start_recording), epoch, job, certifies)


def _when_reached(job: Callable[[RecordedRun], bytes], epoch: int, recorded: RecordedRun) -> bytes:
    if recorded.reached >= epoch:
        return job(recorded)
    return to_json({"wait": f"Training on to epoch {epoch}: at {recorded.reached}…"})


async def frames(query: dict[str, str], epoch: int, since: int) -> bytes:
    values = _values(query)
    # Epoch 0 alone trains nothing, since Play may never be pressed.
    until = epoch + _AHEAD if epoch else 0
    job = partial(playback.frames, values=_without_rows(values), first=epoch, since=since)
    return await _with_run(values, until, job)


async def frame(query: dict[str, str], epoch: int) -> bytes:
    values = _values(query)
    job = partial(playback.frames, values=_without_rows(values), first=epoch, exactly=True)
    return await _with_run(values, epoch, partial(_when_reached, job, epoch))


async def _certified(encode: Callable[..., bytes], query: dict[str, str], epoch: int) -> bytes:
    job = partial(_when_reached, partial(encode, epoch=epoch), epoch)
    return await _with_run(_values(query), epoch, job, certifies=True)


certificate = partial(_certified, receipt.encoded_receipt)
net = partial(_certified, receipt.encoded_net)


def _so_far(
    job: Callable[[RecordedRun, Values], T], run: Values, recorded: RecordedRun
) -> tuple[T, bool]:
    return job(recorded, run), recorded.reached >= runs.last_epoch(run)


async def _one_after_another(
    others: Sequence[Values], job: Callable[[RecordedRun, Values], T], certifies: bool = False
) -> tuple[list[T | str], bool]:
    """What `job` makes of each run so far, or why it made nothing; and whether all are done."""
    results: list[T | str] = []
    done = True
    for run in others:
        result: T | str = "Waiting its turn…"
        if done:
            try:
                work = partial(_so_far, job, _without_rows(run))
                result, done = await _with_run(run, runs.last_epoch(run), work, certifies)
            except ValueError as error:
                result = str(error)
        results.append(result)
    return results, done


async def kept_runs(query: dict[str, str]) -> bytes:
    values = _values(query)
    results, done = await _one_after_another(
        kept.kept_runs(values), comparison.summary, certifies=True
    )
    summaries = [comparison.Summary(each) if isinstance(each, str) else each for each in results]
    return to_json({"done": done, **comparison.content_so_far(values, summaries)})


async def other_curves(query: dict[str, str]) -> bytes:
    previous = query.pop("previous", "")
    values = _values(query)
    others = kept.kept_runs(values)
    if previous.partition(";epoch:")[0] in map(runs.to_text, others):
        previous = ""
    if previous:
        others.append(runs.of_text(previous, values["upload"]))
    own = await _with_run(values, 0, overlays.level_curves)
    results, done = await _one_after_another(others, overlays.curves_of)
    curves = [None if isinstance(each, str) else each for each in results]
    pairs = list(zip(others, curves, strict=True))
    return to_json({"done": done, "figures": overlays.figures(values, own, pairs, bool(previous))})


async def sweep_so_far(query: dict[str, str]) -> bytes:
    """Without "go" nothing is trained, and the answer is the sweep as far as it has got."""
    go = query.pop("go", "")
    values = _values(query)
    # The sweep sets these itself, so their values on the page make no difference to it.
    request = _request(sweep.points(values)[0], sweep.Sweep, values["sweep"])
    until = math.inf if go and not sweep.refusal(values) else -1
    share, outcomes = await SCHEDULER.use(request, until, attrgetter("share", "outcomes"))
    return to_json({"done": share == 1, "share": share, **sweep.content_so_far(values, outcomes)})
