"""What the Train page's player asks for: a run's frames, and an epoch's receipt."""

from functools import partial

from pbcore.ui.content import encoded
from pbcore.ui.server.recording import RecordedRun
from pbcore.ui.server.scheduler import SCHEDULER, RunRequest
from pbcore.ui.server.uploads import TRAINING_DATA, TrainingUpload
from pbcore.ui.settings.kinds import Values
from pbcore.ui.views.train import playback
from pbcore.ui.views.train.content import with_upload
from pbcore.ui.views.train.receipt import receipt
from pbcore.ui.views.train.settings import TRAIN, VIEWING


def _requested(query: dict[str, str]) -> tuple[RunRequest, Values]:
    token = query.pop("token", "")
    values = TRAIN.read_strictly(query)
    key = (token, *(value for name, value in values.items() if name not in VIEWING))
    if not token and values["data"] != "upload":
        large = values["width"] > 128 or values["n"] > 2000
        return RunRequest(key, partial(playback.start, values), large), values

    def start() -> RecordedRun:
        # Looked up anew, since a request that held the upload would keep it in memory.
        return playback.start(values, _upload(token).encoded.dataset)

    request = RunRequest(key, start, large=True, has_data=lambda: token in TRAINING_DATA)
    return request, with_upload(values, _upload(token))


def _upload(token: str) -> TrainingUpload:
    if (upload := TRAINING_DATA.get(token)) is None:
        raise ValueError("The server no longer holds your file. Upload it again.")
    return upload


async def frames(query: dict[str, str], epoch: int) -> bytes:
    request, values = _requested(query)
    recorded = await SCHEDULER.advanced(request, epoch)
    return await SCHEDULER.work(request, partial(playback.frames, recorded, values, epoch))


async def certificate(query: dict[str, str], epoch: int) -> bytes:
    request, values = _requested(query)
    recorded = await SCHEDULER.advanced(request, epoch)
    if epoch >= len(recorded.runs):
        if recorded.finished:
            raise ValueError(f"This run has no epoch {epoch}.")
        return encoded({"wait": "Certifying…"})

    def compute() -> bytes:
        return encoded(receipt(recorded.runs[epoch], recorded.data, values))

    return await SCHEDULER.work(request, partial(recorded.cached, ("receipt", epoch), compute))
