"""The figures of any link, or of a run of your own, as Plotly objects, with no server."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from numpy.typing import ArrayLike
from plotly import graph_objects as go

from pbcore.figures.parts import Figure
from pbcore.figures.whole_run import figures_of_run
from pbcore.ui.views.addresses import read_link
from pbcore.ui.views.pages import PAGES

if TYPE_CHECKING:
    from pbcore.training.builtin.run import Run

__all__ = ["figures", "run_figures"]


def figures(link: str) -> dict[str, go.Figure]:
    """The figures that the app shows at `link`, by name.

    Parameters
    ----------
    link
        From Copy link on any page, with or without its host. A link to Train trains its
        runs first. It cannot name an upload, since a link holds no file.

    Returns
    -------
    dict of plotly.graph_objects.Figure

    Examples
    --------
    >>> list(figures("/?risk=0.1&kl=5&n=1000"))
    ['mcallester', 'catoni', 'maurer']
    """
    name, values = read_link(link)
    view = PAGES[name].view(values)
    if view.training:
        return _as_plotly(view.training.figures(values))
    return _as_plotly(view.content(values).figures)


def run_figures(
    run: "Run", x_test: ArrayLike | None = None, y_test: ArrayLike | None = None
) -> dict[str, go.Figure]:
    """The Train page's figures for a run on your own data. It trains the run again for its history.

    Parameters
    ----------
    run
        From `pbcore.train` or `Trainer.snapshot`.
    x_test, y_test
        Rows that it was not trained on, for the test curves and the table of answers.

    Returns
    -------
    dict of plotly.graph_objects.Figure

    Examples
    --------
    >>> import pbcore
    >>> moons = pbcore.load_dataset("moons")
    >>> list(run_figures(pbcore.train(moons.x_train, moons.y_train, epochs=10)))
    ['boundary', 'bound', 'loss', 'kl', 'accuracy', 'weights']
    """
    return _as_plotly(figures_of_run(run, x_test, y_test))


def _as_plotly(drawn: Mapping[str, Figure]) -> dict[str, go.Figure]:
    return {
        name: go.Figure(figure, layout_template="plotly_white") for name, figure in drawn.items()
    }
