"""The figures of any link, as Plotly objects, with no server."""

from urllib.parse import parse_qsl, urlsplit

from plotly import graph_objects as go

from pbcore.ui.views.pages import PAGES
from pbcore.ui.views.train import kept, run_figures, sweep

__all__ = ["figures"]
_EXPERIMENTS = {"kept": kept.final_figures, "sweep": sweep.final_figures}


def figures(link: str) -> dict[str, go.Figure]:
    """The figures that the app shows at `link`, by name.

    Parameters
    ----------
    link
        From any page's Copy link button, with or without its host. A link to Train trains its
        runs first. It cannot name an upload, since a link holds no file.

    Returns
    -------
    dict of plotly.graph_objects.Figure

    Examples
    --------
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
    if name == "train":
        drawn = _EXPERIMENTS.get(values["view"], run_figures.at_last_epoch)(values)
    else:
        drawn = content(values).figures
    return {
        name: go.Figure(figure, layout_template="plotly_white") for name, figure in drawn.items()
    }
