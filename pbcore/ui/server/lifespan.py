"""What the server does when it starts, and every few seconds after that."""

import asyncio
import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.formparsers import MultiPartParser

from pbcore.tables.reader import MAX_BYTES
from pbcore.ui.server import allocator, sessions, stopping
from pbcore.ui.server.limits import LIMITS
from pbcore.ui.server.scheduler import SCHEDULER

_TIDY_SECONDS = 5
#: Torch waits this long, so that it does not slow the page that opens with the server.
_WARM_UP_SECONDS = 4


async def _tidy() -> None:
    while True:
        await asyncio.sleep(_TIDY_SECONDS)
        sessions.close_abandoned()
        SCHEDULER.tidy()
        if not LIMITS.uploads:
            allocator.trim()


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    # Starlette would otherwise pass an upload of over 1 MB through a temporary file.
    MultiPartParser.spool_max_size = 2 * MAX_BYTES
    if not LIMITS.uploads:
        allocator.return_freed_memory()
    stopping.set_deadline_on_signals()
    # What is loaded by now stays for good, so no collection need walk it.
    gc.freeze()
    tidying = asyncio.create_task(_tidy())
    warming = asyncio.get_running_loop().call_later(_WARM_UP_SECONDS, SCHEDULER.warm_up)
    yield
    warming.cancel()
    tidying.cancel()
