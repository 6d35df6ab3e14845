"""The web page for a link, computed here and now."""

from pathlib import Path

from pbcore.training.atomic_save import write_atomically
from pbcore.ui.settings.kinds import Values
from pbcore.ui.view import Page
from pbcore.ui.views.addresses import read_link
from pbcore.ui.views.export.replay import ReplayPage
from pbcore.ui.views.export.sliders import SliderPage
from pbcore.ui.views.pages import PAGES
from pbcore.ui.views.train import playback, receipt, runs
from pbcore.ui.views.train.recorded import train_now


def web_page(link: str, slider: str | None = None) -> str:
    """One HTML document that shows `link` with no server. A link to Train trains its run first."""
    name, values = read_link(link)
    page = PAGES[name]
    require_savable(page, values, slider)
    if page.view(values).training:
        return _replay(values)
    return SliderPage(page, values, slider).html()


def save_web_page(link: str, path: Path, slider: str | None = None) -> None:
    """Write `web_page` to `path`. A file that is there is replaced only by a complete one."""
    try:
        # Checked first, since a link to Train may take minutes to compute.
        if path.exists() and not path.is_file():
            raise ValueError(f"Cannot write {path}: it is not a file. Name one, like page.html.")
        if not path.resolve().parent.is_dir():
            raise ValueError(f"Cannot write {path}: there is no folder {path.parent}.")
        write_atomically(path, web_page(link, slider).encode())
    except OSError as error:
        raise ValueError(f"Cannot write {path}: {error.strerror}.") from None


def require_savable(page: Page, values: Values, slider: str | None) -> None:
    if refusal := page.why_not_saved(values):
        raise ValueError(refusal)
    if page.view(values).training and slider not in (None, "epoch"):
        raise ValueError("A run is saved as a recording, whose only slider is epoch.")


def _replay(values: Values) -> str:
    recorded, last = train_now(values), runs.last_epoch(values)
    frame = playback.frames(recorded, values, last, exactly=True)
    page = ReplayPage(values, frame, receipt.encoded_receipt(recorded, values, last))
    while (epoch := page.missing) is not None:
        page.add(playback.frames(recorded, values, epoch, exactly=True))
    return page.html()
