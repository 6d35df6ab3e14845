"""Train's table of views."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from pbcore.training.datasets import DATASETS
from pbcore.ui.settings.kinds import Values
from pbcore.ui.view import Controls, Page, TrainingSource, View
from pbcore.ui.views.train import comparison, content, player, run_figures, runs, sweep
from pbcore.ui.views.train.run_figures import FigureList, Moment, RunFigure
from pbcore.ui.views.train.settings import DRAWING, OVERRIDES, RUN_SETTINGS, TABLE_RECIPE, TRAIN

_TABLES = ["upload", *(each.id for each in DATASETS.values() if each.is_table)]
_PICTURES = [name for name in DATASETS if name not in _TABLES]
_AFRESH: dict[str, str | None] = dict.fromkeys(("recipe", "epoch", *(o.name for o in OVERRIDES)))
_LEARNED_PRIOR = _AFRESH | {"recipe": "learned_prior"}
_NOTES = (
    "The prior is a cloud of nets fixed beforehand, and the posterior is the cloud that training "
    "makes of it. The certificate bounds the true error of a net drawn afresh from the posterior "
    "for each example. Its receipt says what follows for one fixed net, for the majority vote, "
    "and for the mean net, which has the posterior's average weights.",
    "An epoch is one step of training. Training lowers the objective. Its misfit measures mistakes "
    "on the examples, and its complexity is all the rest, which grows with KL. A smaller KL weight "
    "lowers the objective but lets KL grow, and the bound charges that KL in full.",
    "The shading shows how often a drawn net answers each class. The curves leave out the "
    "sampling allowance, so they are estimates and not proven bounds.",
    "On built-in data, K runs at δ/K each cover only settings that were listed before any result "
    "was seen. On your own table, a certificate pays for the settings and columns that differ from "
    "the defaults, so it holds however you found them.",
)


def _recipe_that_data_brings(values: Values) -> dict[str, dict[str, str | None]]:
    """By data set. Real tables have a usual recipe of their own, which comes and goes with them."""
    if values["data"] in _TABLES:
        return dict.fromkeys(_PICTURES, _AFRESH) if values["recipe"] == TABLE_RECIPE else {}
    if values["recipe"] == TRAIN.settings["recipe"].default:
        return dict.fromkeys(_TABLES, _AFRESH | {"recipe": TABLE_RECIPE})
    return {}


def _table_controls(values: Values) -> tuple[list[str], list[str]]:
    """The settings about an upload that have a control: those in sight, and those folded away."""
    if not (table := values.get("at_hand")):
        return [], []
    sheet = ["sheet"] if len(table.sheets) > 1 else []
    if not table.header:
        return [*sheet, "header"], []
    tick = ["independent"] if table.tick else []
    return [*tick, *sheet, "label", "ignore"], ["header", "numbers", "categories"]


def _controls(*options: str) -> Callable[[Values], Controls]:
    def for_values(values: Values) -> Controls:
        idle = runs.idle_settings(values)
        names = [name for name in RUN_SETTINGS if name not in idle or name == "prior_std"]
        about_table, folded = _table_controls(values)
        # A table's controls take the place of those for the examples and the KL weight.
        in_sight = ["data", "recipe"]
        if not about_table:
            in_sight += ["n", "kl_weight" if "prior_fraction" in idle else "prior_fraction"]
        return Controls(
            main=[*(name for name in in_sight if name in names), *about_table],
            folded=[*folded, *(name for name in names if name not in in_sight)],
            options=options,
            idle=idle,
            implied={"data": _recipe_that_data_brings(values)},
        )

    return for_values


def _sweep_controls(values: Values) -> Controls:
    usual, swept = _controls()(values), (values["sweep"], "tries")
    brings = {"prior_fraction": _LEARNED_PRIOR} if "prior_fraction" in usual.idle else {}
    return Controls(
        main=["sweep", *(name for name in usual.main if name not in swept)],
        folded=[name for name in usual.folded if name not in swept],
        idle=usual.idle,
        implied={**usual.implied, "sweep": brings},
    )


def _refusal_of_upload(values: Values) -> str:
    if values["data"] != "upload":
        return ""
    return "A run on your own table cannot be saved as a web page, which would hold its rows."


@dataclass(frozen=True, kw_only=True)
class RunView(View):
    """A view that plays one run."""

    figures: FigureList


def _figures_to_watch(moment: Moment) -> list[RunFigure]:
    picture, _ = run_figures.pictures_of_answers(moment)
    figures = [picture, run_figures.BOUND, run_figures.LOSS]
    if moment.recorded.trainer.recipe.trains_prior_variance:
        figures.insert(2, run_figures.VARIANCE)
    return [*figures, run_figures.KL] if moment.values["kl_curve"] else figures


_CONDITIONS = "It needs independent examples and, on built-in data, settings listed beforehand."
_SHARED: dict[str, Any] = {"follows_drags": False, "conditions": _CONDITIONS, "notes": _NOTES}


def _of_one_run(
    figures: FigureList,
    describe: Callable[[Values], object] = player.of_run,
    in_notebook: Sequence[RunFigure] = (),
    **own: Any,
) -> RunView:
    last = partial(run_figures.at_last_epoch, lambda moment: [*figures(moment), *in_notebook])
    return RunView(
        figures=figures,
        actions=content.actions_of_run,
        layout="run",
        training=TrainingSource(describe, last),
        why_not_saved=_refusal_of_upload,
        **_SHARED | own,
    )


_of_several_runs = partial(
    View,
    **_SHARED,
    layout="runs",
    why_not_saved=lambda values: "A view of several runs cannot be saved as a web page.",
)
VIEWS = (
    _of_one_run(
        name="watch",
        title="Watch",
        figures=_figures_to_watch,
        content=content.watch,
        controls=_controls(*DRAWING),
    ),
    _of_one_run(
        name="weights",
        title="Inside the net",
        figures=lambda moment: [run_figures.NET, run_figures.PRIOR, run_figures.POSTERIOR],
        in_notebook=[run_figures.WEIGHTS],
        content=content.weights,
        controls=_controls(),
    ),
    _of_several_runs(
        name="kept",
        title="Compare runs",
        content=content.kept_runs,
        conditions="Each certificate holds alone. On built-in data, the best is optimistic.",
        controls=_controls(),
        actions=content.actions_of_kept_runs,
        training=TrainingSource(player.of_kept_runs, comparison.final_figures),
    ),
    _of_one_run(
        name="path",
        title="Trading error for KL",
        figures=lambda moment: [run_figures.PATH],
        content=content.path,
        controls=_controls(),
        describe=player.of_path,
        is_tab=False,
    ),
    _of_one_run(
        name="accuracy",
        title="The mean net",
        figures=lambda moment: [run_figures.pictures_of_answers(moment)[1], run_figures.ACCURACY],
        content=content.mean_net,
        controls=_controls(),
        is_tab=False,
    ),
    _of_several_runs(
        name="sweep",
        title="Sweep one setting",
        content=content.about_data,
        controls=_sweep_controls,
        actions=content.actions_of_sweep,
        training=TrainingSource(player.of_sweep, sweep.final_figures),
        is_tab=False,
    ),
)
RUN_VIEWS = {view.name: view for view in VIEWS if isinstance(view, RunView)}
PAGE = Page(TRAIN, VIEWS, introduction="Train a net, and bound its error.")
