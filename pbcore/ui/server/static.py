"""Serving the browser's files."""

from mimetypes import guess_type

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from pbcore.ui.component import assets


async def _static(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in (*assets.FILES, assets.PLOTLY):
        return Response(status_code=404)
    headers = {"Content-Encoding": "gzip", "Cache-Control": "max-age=31536000, immutable"}
    kind = "text/javascript" if name.endswith(".js") else guess_type(name)[0]
    return Response(await run_in_threadpool(assets.compressed, name), 200, headers, kind)


def static_routes() -> list[Route]:
    return [Route(f"{assets.root_path()}api/static/{{version}}/{{name}}", _static)]
