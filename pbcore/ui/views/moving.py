"""What a page's scripts ask for while a slider or a marker moves, and when it is let go."""

from collections.abc import Callable
from typing import Any

import numpy as np

from pbcore.rounding import exact
from pbcore.ui.component.explorer import with_downloads
from pbcore.ui.content import as_json, encoded
from pbcore.ui.server.routes import computed
from pbcore.ui.settings.kinds import Number
from pbcore.ui.settings.page import Page
from pbcore.ui.views.compare import drag_frames
from pbcore.ui.views.compare.settings import COMPARE
from pbcore.ui.views.pages import page_named

#: A slider's stops in one stretch. drag.js has the same number.
STRETCH = 8


async def _answer(page: Page, job: Callable[[], bytes]) -> bytes:
    # Compare's answers take a few milliseconds, and handing them to a thread adds half again.
    return job() if page is COMPARE else await computed(job)


async def whole_drag(query: dict[str, str], slider: str) -> bytes:
    return await _answer(COMPARE, lambda: drag_frames.frames(COMPARE.read_strictly(query), slider))


async def frame(query: dict[str, str], name: str) -> bytes:
    page, content = page_named(name)
    return await _answer(page, lambda: encoded(content(page.read_strictly(query))))


async def stretch(query: dict[str, str], name: str, slider: str, index: int) -> bytes:
    """The content at a few stops in a row. An array that they share is sent once, in "arrays"."""
    page, content = page_named(name)
    if not isinstance(setting := page.settings.get(slider), Number):
        raise ValueError(f"The page {name!r} has no slider {slider!r}.")
    places: dict[bytes, int] = {}

    def placed(value: Any) -> Any:
        if isinstance(value, np.ndarray) and value.ndim == 1:
            return {"array": places.setdefault(value.astype("<f8").tobytes(), len(places))}
        return as_json(value)

    def compute() -> bytes:
        stops = setting.stops[index * STRETCH : (index + 1) * STRETCH]
        queries = (query | {slider: exact(stop)} for stop in stops)
        frames = encoded([content(page.read_strictly(each)) for each in queries], placed)
        return b'{"frames":%b,"arrays":%b}' % (frames, encoded(list(map(np.frombuffer, places))))

    return await computed(compute)


async def release(query: dict[str, str], name: str) -> bytes:
    """What a rerun of the page would change, at a small part of its cost."""
    page, content = page_named(name)
    controls = [each for each in query.pop("controls", "").split() if each in page.settings]

    def compute() -> bytes:
        values = page.read_strictly(query)
        shown = with_downloads(content(values), page, values, controls)
        return encoded({"link": page.to_query(values), "content": shown})

    return await _answer(page, compute)
