"""What the pages' scripts ask for between reruns, by its path under /api/."""

from pbcore.ui.content import encoded
from pbcore.ui.server.routes import Handler, computed
from pbcore.ui.views.compare import drag_frames
from pbcore.ui.views.compare.settings import COMPARE
from pbcore.ui.views.pages import PAGES
from pbcore.ui.views.train import routes as train


async def _drag(query: dict[str, str], slider: str) -> bytes:
    return await computed(lambda: drag_frames.frames(COMPARE.read_strictly(query), slider))


async def _content(query: dict[str, str], name: str) -> bytes:
    if name not in PAGES:
        raise ValueError(f"There is no page {name!r}.")
    page, content = PAGES[name]
    return await computed(lambda: encoded(content(page.read_strictly(query))))


HANDLERS: dict[str, Handler] = {
    "drag/{slider}": _drag,
    "content/{name}": _content,
    "frames/{epoch:int}": train.frames,
    "frame/{epoch:int}": train.frame,
    "certificate/{epoch:int}": train.certificate,
    "net/{epoch:int}": train.net,
    "overlays": train.overlays,
    "kept": train.comparison,
    "sweep": train.swept,
}
