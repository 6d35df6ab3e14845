"""Reading and saving tours for the page's scripts. The server keeps none of them."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

import msgspec

from pbcore.ui.content import to_json
from pbcore.ui.server.routes import Handler
from pbcore.ui.tours.export import screen_of, tour_shell
from pbcore.ui.tours.names import encoded_tour, tour_named
from pbcore.ui.tours.tour import Stop, Tour, read_draft, read_tour
from pbcore.ui.views.export.routes import html_answer, part_answer
from pbcore.ui.views.export.web_page import still_part
from pbcore.ui.workers.slow_pages import PAGE_WORKER
from pbcore.ui.workers.worker import WorkerDied

T = TypeVar("T")


async def _read(reader: Callable[[T], Tour], query: dict[str, str], body: T) -> bytes:
    return await PAGE_WORKER.call(partial(encoded_tour, partial(reader, body)), "tours")


async def _named(query: dict[str, str]) -> bytes:
    return await _read(tour_named, query, query.get("name", ""))


async def _shell(query: dict[str, str], body: bytes) -> bytes:
    return to_json(await html_answer(partial(tour_shell, msgspec.json.decode(body, type=Tour))))


async def _part(query: dict[str, str], body: bytes) -> bytes:
    stop = msgspec.json.decode(body, type=Stop)
    screen = await PAGE_WORKER.call(partial(screen_of, stop), "tours")
    try:
        return to_json(await part_answer(screen))
    except WorkerDied:
        # That is no fault of the stop, which must not become a still for it.
        raise
    except ValueError as error:
        return to_json(await html_answer(partial(still_part, screen, str(error))))


HANDLERS: dict[str, Handler] = {
    "tour/shell": _shell,
    "tour/part": _part,
    "tour/named": _named,
    "tour/file": partial(_read, read_tour),
    "tour/draft": partial(_read, read_draft),
}
