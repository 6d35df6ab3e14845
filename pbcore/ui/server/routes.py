"""The HTTP routes that the page's own scripts call. They are not a public interface."""

import asyncio
import gc
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from mimetypes import guess_type
from typing import TypeAlias

from starlette.concurrency import run_in_threadpool
from starlette.formparsers import MultiPartParser
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from pbcore.tables.reader import MAX_BYTES
from pbcore.ui.component import assets
from pbcore.ui.content import encoded
from pbcore.ui.server import sessions
from pbcore.ui.server.scheduler import SCHEDULER, ServerFull

#: Takes the query as a dict, and the parts of the path as keywords. A ValueError is a message.
Handler: TypeAlias = Callable[..., Awaitable[bytes]]

_TIDY_SECONDS = 5
_computing = asyncio.Semaphore(2)


async def computed(job: Callable[[], bytes]) -> bytes:
    """Do `job` off the event loop, a few at a time, which bounds their memory."""
    async with _computing:
        return await run_in_threadpool(job)


async def _static(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in (*assets.FILES, assets.PLOTLY):
        return Response(status_code=404)
    headers = {"Content-Encoding": "gzip", "Cache-Control": "max-age=31536000, immutable"}
    kind = "text/javascript" if name.endswith(".js") else guess_type(name)[0]
    return Response(await run_in_threadpool(assets.compressed, name), 200, headers, kind)


def _endpoint(handler: Handler) -> Callable[[Request], Awaitable[Response]]:
    async def answer(request: Request) -> Response:
        try:
            body, status = await handler(dict(request.query_params), **request.path_params), 200
        except ServerFull as full:
            body, status = encoded({"wait": str(full), "full": True}), 200
        except ReferenceError:
            body, status = encoded({"error": "The server no longer holds your file."}), 400
        except ValueError as error:
            body, status = encoded({"error": str(error)}), 400
        # Naming an encoding keeps Streamlit from compressing, which costs more than the answer.
        headers = {"Content-Encoding": "identity", "Cache-Control": "no-store"}
        # Streamlit's socket holds a small body back for 40 ms on a connection that stays open.
        headers |= {"Connection": "close"} if len(body) < 2**16 else {}
        return Response(body, status, headers, "application/octet-stream")

    return answer


def routes(handlers: Mapping[str, Handler]) -> list[Route]:
    """The browser's files and these handlers, by their paths under /api/."""
    root = f"{assets.root_path()}api/"
    static = Route(root + "static/{version}/{name}", _static)
    return [static, *(Route(root + path, _endpoint(each)) for path, each in handlers.items())]


async def _tidy() -> None:
    while True:
        await asyncio.sleep(_TIDY_SECONDS)
        sessions.close_abandoned()
        SCHEDULER.tidy()


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    # Starlette would otherwise pass an upload of over 1 MB through a temporary file.
    MultiPartParser.spool_max_size = 2 * MAX_BYTES
    assets.compressed(assets.PLOTLY)
    # What is loaded by now stays for good, so no collection need walk it.
    gc.freeze()
    tidying = asyncio.create_task(_tidy())
    yield
    tidying.cancel()
