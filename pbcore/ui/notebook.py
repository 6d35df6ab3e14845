"""The figures of any link, as Plotly objects, with no server."""

from urllib.parse import parse_qsl, urlsplit

from plotly import graph_objects as go

from pbcore.ui.views.pages import PAGES
from pbcore.ui.views.train.playback import final_figures

__all__ = ["figures"]


def figures(link: str) -> dict[str, go.Figure]:
    """The figures that the app shows at `link`, by name.

    >>> list(figures("/?risk=0.1&kl=5&n=1000"))
    ['mcallester', 'catoni', 'maurer']
    """
    address = urlsplit(link)
    name = address.path.rpartition("/")[2] or "compare"
    if name not in PAGES:
        raise ValueError(
            f"link must name a page of the app, got {name!r}. Use its Copy link button."
        )
    page, content = PAGES[name]
    values = page.read_strictly(dict(parse_qsl(address.query, keep_blank_values=True)))
    drawn = final_figures(values) if name == "train" else content(values).figures
    return {
        name: go.Figure(figure, layout_template="plotly_white") for name, figure in drawn.items()
    }
