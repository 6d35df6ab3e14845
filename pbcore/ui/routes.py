"""The HTTP routes that the page's own scripts call. They are not a public interface."""

import asyncio
import gc
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial
from mimetypes import guess_type
from typing import TYPE_CHECKING

import streamlit as st
from starlette.concurrency import run_in_threadpool
from starlette.formparsers import MultiPartParser
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from pbcore.tables.reader import MAX_BYTES
from pbcore.ui import assets, drag, lockers
from pbcore.ui.runs import shelf
from pbcore.ui.runs.studio import Full, Studio
from pbcore.ui.scene import encoded
from pbcore.ui.scenes.pages import SCENES
from pbcore.ui.scenes.train import with_upload
from pbcore.ui.settings.kinds import Values
from pbcore.ui.settings.table import COMPARE
from pbcore.ui.settings.train import TRAIN

if TYPE_CHECKING:
    from pbcore.ui.runs.film import Film

_FRAMES_AT_ONCE = 24
_TIDY_SECONDS = 5
_studio = Studio()
#: Scenes are computed a few at a time, which bounds their memory however many are asked for.
_drawing = asyncio.Semaphore(2)


def _answer(body: bytes, status: int = 200, kind: str = "application/json") -> Response:
    # Naming an encoding keeps Streamlit from compressing, which would cost more than the answer.
    headers = {"Content-Encoding": "identity", "Cache-Control": "no-store"}
    return Response(body, status, headers, kind)


async def _static(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in assets.FILES:
        return Response(status_code=404)
    headers = {"Content-Encoding": "gzip", "Cache-Control": "max-age=31536000, immutable"}
    kind = "text/javascript" if name.endswith(".js") else guess_type(name)[0]
    return Response(await run_in_threadpool(assets.compressed, name), 200, headers, kind)


async def _drag(request: Request) -> Response:
    values = COMPARE.read_strictly(request.query_params)
    async with _drawing:
        frames = await run_in_threadpool(drag.frames, values, request.path_params["slider"])
    return _answer(frames, kind="application/octet-stream")


async def _scene(request: Request) -> Response:
    if request.path_params["page"] not in SCENES:
        return Response(status_code=404)
    page, scene = SCENES[request.path_params["page"]]
    values = page.read_strictly(request.query_params)
    async with _drawing:
        return _answer(encoded(await run_in_threadpool(scene, values)))


async def _film(request: Request) -> tuple["Film", Values]:
    """The run that a request names, advanced toward the request's epoch, and its settings."""
    query = dict(request.query_params)
    token = query.pop("token", "")
    values = TRAIN.read_strictly(query)
    key = (token, *values.values())
    upload = None
    if token or values["data"] == "upload":
        if (prepared := shelf.find(token)) is None:
            raise ValueError("The server no longer holds your file. Upload it again.")
        upload = partial(shelf.dataset, token)
        values = {**with_upload(values, prepared)}
    return await _studio.film(key, values, upload, request.path_params["epoch"] + 1), values


async def _frames(request: Request) -> Response:
    (film, _), start = await _film(request), request.path_params["epoch"]
    failure, frames = film.failure, film.frames[start : start + _FRAMES_AT_ONCE]
    last = start + len(frames) >= len(film.frames)
    return _answer(
        b'{"setup":%b,"failure":%b,"frames":[%b]}'
        % (b"null" if start else film.setup, encoded(failure * last), b",".join(frames))
    )


async def _certificate(request: Request) -> Response:
    (film, values), epoch = await _film(request), request.path_params["epoch"]
    if epoch < len(film.frames):
        return _answer(encoded(await _studio.work(partial(film.receipt, epoch), values)))
    if film.finished:
        raise ValueError(f"This run has no epoch {epoch}.")
    return _answer(encoded({"wait": "Certifying…"}))


def _explaining(
    handler: Callable[[Request], Awaitable[Response]],
) -> Callable[[Request], Awaitable[Response]]:
    async def explained(request: Request) -> Response:
        try:
            return await handler(request)
        except Full as full:
            return _answer(encoded({"wait": str(full), "full": True}))
        except ValueError as error:
            return _answer(encoded({"error": str(error)}), 400)

    return explained


def routes() -> list[Route]:
    handlers = {
        "static/{version}/{name}": _static,
        "drag/{slider}": _drag,
        "scene/{page}": _scene,
        "frames/{epoch:int}": _frames,
        "certificate/{epoch:int}": _certificate,
    }
    root = assets.root_path()
    return [Route(f"{root}api/{path}", _explaining(each)) for path, each in handlers.items()]


async def _tidy() -> None:
    while True:
        await asyncio.sleep(_TIDY_SECONDS)
        # Before Streamlit's own time is up, after which the session could no longer be closed.
        lockers.empty_abandoned(st.get_option("server.disconnectedSessionTTL") / 2)
        _studio.tidy()


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    # Starlette would otherwise pass an upload of over 1 MB through a temporary file.
    MultiPartParser.spool_max_size = 2 * MAX_BYTES
    assets.compressed("plotly.min.js")
    # What is loaded by now stays for good, so no collection need walk it.
    gc.freeze()
    tidying = asyncio.create_task(_tidy())
    yield
    tidying.cancel()
