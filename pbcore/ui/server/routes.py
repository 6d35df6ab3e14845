"""The HTTP routes that the page's own scripts call. They are not a public interface."""

import asyncio
import gzip
import inspect
import sys
from collections.abc import Awaitable, Callable, Mapping
from typing import TypeAlias

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from pbcore.ui.component import assets
from pbcore.ui.content import to_json
from pbcore.ui.server.seats import ServerFull
from pbcore.ui.server.static import root_path

#: Takes the query as a dict, and as keywords the parts of the path and any `body` that is posted.
#: A ValueError is a message.
Handler: TypeAlias = Callable[..., Awaitable[bytes]]
#: Only tours are posted, and they are smaller.
_MOST_POSTED = 300_000


async def _posted(request: Request) -> dict[str, bytes]:
    body = b""
    async for chunk in request.stream():
        if len(body := body + chunk) > _MOST_POSTED:
            raise ValueError("This is far larger than a tour may be.")
    return {"body": body}


async def _wait_for_disconnect(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass


async def _while_connected(request: Request, handler: Handler) -> bytes:
    """The handler's answer. It is cancelled if the browser stops waiting, as a closed tab does."""
    given = request.path_params | (await _posted(request) if request.method == "POST" else {})
    work = asyncio.ensure_future(handler(dict(request.query_params), **given))
    watch = asyncio.create_task(_wait_for_disconnect(request))
    await asyncio.wait([work, watch], return_when=asyncio.FIRST_COMPLETED)
    watch.cancel()
    return b"" if work.cancel() else work.result()


def _route(path: str, handler: Handler) -> Route:
    async def answer(request: Request) -> Response:
        try:
            body, status = await _while_connected(request, handler), 200
        except ServerFull as full:
            body, status = to_json({"wait": str(full), "seconds": full.seconds}), 200
        except ReferenceError:
            body, status = to_json({"error": "The server no longer holds your file."}), 400
        except ValueError as error:
            body, status = to_json({"error": str(error)}), 400
        # Naming an encoding keeps Streamlit from compressing, which it does far more slowly.
        headers = {"Content-Encoding": "identity", "Cache-Control": "no-store"}
        if "gzip" in request.headers.get("Accept-Encoding", ""):
            body = await run_in_threadpool(gzip.compress, body, compresslevel=1)
            headers["Content-Encoding"] = "gzip"
        headers["Pbcore-Version"] = assets.VERSION
        # Without uvloop, Streamlit's socket holds a small body back while the connection is open.
        if sys.platform == "win32" and len(body) < 2**16:
            headers["Connection"] = "close"
        return Response(body, status, headers, "application/octet-stream")

    method = "POST" if "body" in inspect.signature(handler).parameters else "GET"
    return Route(f"{root_path()}api/{path}", answer, methods=[method])


def routes(handlers: Mapping[str, Handler]) -> list[Route]:
    """These handlers, by their paths under /api/."""
    return [_route(path, handler) for path, handler in handlers.items()]
