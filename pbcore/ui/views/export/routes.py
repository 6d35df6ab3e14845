"""The route behind "Save as a web page". It works on one file at a time."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from pbcore.ui.content import encoded
from pbcore.ui.server.routes import Handler, computed
from pbcore.ui.server.seats import ServerFull
from pbcore.ui.settings.kinds import Values
from pbcore.ui.views.export.replay import ReplayPage
from pbcore.ui.views.export.sliders import SliderPage
from pbcore.ui.views.export.web_page import require_savable
from pbcore.ui.views.pages import page_named
from pbcore.ui.views.train import routes as train
from pbcore.ui.views.train.runs import last_epoch

_saving = asyncio.Lock()


@asynccontextmanager
async def _one_at_a_time() -> AsyncIterator[None]:
    """Others ask again rather than wait here, so nothing is made for a visitor who has left."""
    if _saving.locked():
        raise ServerFull("The server is saving another page. Yours will follow…")
    async with _saving:
        yield


def _file(page: SliderPage | ReplayPage) -> bytes:
    return encoded({"file": page.html()})


async def _replay(query: dict[str, str], values: Values) -> bytes:
    """Asks as the player does, so the run is shared with it and queues like any other."""
    last = last_epoch(values)
    frame = await train.frame(dict(query), last)
    if "wait" in (run := json.loads(frame)):
        return frame
    if run["last"] is not None and run["last"] < last:
        raise ValueError(run["failure"])
    async with _one_at_a_time():
        receipt = await train.certificate(dict(query), last)
        if "wait" in json.loads(receipt):
            return receipt
        page = ReplayPage(values, frame, receipt)
        while (epoch := page.missing) is not None:
            page.add(await train.frame(dict(query), epoch))
        return await computed(lambda: _file(page))


async def _export(query: dict[str, str], name: str) -> bytes:
    page = page_named(name)
    slider = query.pop("slider", "") or None
    values = page.read_strictly(query)
    require_savable(page, values, slider)
    if page.view(values).training:
        return await _replay(query, values)
    async with _one_at_a_time():
        return await computed(lambda: _file(SliderPage(page, values, slider)))


HANDLERS: dict[str, Handler] = {"export/{name}": _export}
