"""The figures of one run, each as one record. A view lists those that it shows."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from pbcore.figures import epochs, parts, prior_grid, risk_against_kl, weights
from pbcore.figures.boundary import Plane, confusion
from pbcore.figures.net import NetPicture
from pbcore.figures.net_units import first_units, revised_units
from pbcore.figures.parts import INK, Figure
from pbcore.theory.catalogue import BOUNDS, MAIN
from pbcore.theory.prices import running_totals
from pbcore.ui.content import Bar, Ruler
from pbcore.ui.server.recording import RecordedRun
from pbcore.ui.settings.kinds import Values
from pbcore.ui.views.train import objective, receipt, runs
from pbcore.ui.views.train.settings import PAINT_REACH

if TYPE_CHECKING:
    from pbcore.training.builtin.run import Run

_CONFUSION_ROWS = 2000
#: By a recipe's start, the shares of its run after which the choice of units is looked at again.
#: Under the other starts the hidden units hardly move, so the first choice stays good.
_REVISIONS = {"textbook": (0.5, 0.75, 0.9), "fan_in": (0.5,)}


@dataclass(frozen=True)
class Moment:
    """A recorded run at one epoch, with the settings of the page that shows it."""

    recorded: RecordedRun
    values: Values
    epoch: int

    @property
    def run(self) -> "Run":
        return self.recorded.runs[self.epoch]

    @cached_property
    def kl_and_penalty(self) -> tuple[float, float]:
        return self.run.kl_and_penalty()

    def estimate(self, of: str) -> float:
        """A field of `Progress`, read off its curve, since measuring it costs a step."""
        measured = self.recorded.measured
        curve = [getattr(each, of) for each in measured.values()]
        return float(np.interp(self.epoch, list(measured), curve))

    @cached_property
    def estimated_inputs(self) -> dict[str, float]:
        risk, chosen = self.estimate("train_gibbs"), epochs.bound_inputs(self.recorded.trainer)
        return {"empirical_risk": risk, "kl": sum(self.kl_and_penalty), **chosen}

    @cached_property
    def history(self) -> epochs.History:
        return self.recorded.history(self.epoch)


@dataclass(frozen=True)
class RunFigure:
    #: Its name in a notebook, in a download and in the styles.
    name: str
    draw: Callable[[Moment], Figure]
    #: A figure of curves over the epochs is sent once, and the browser cuts it at each frame. Any
    #: other is drawn for every frame.
    grows: bool = False
    #: What it adds to a frame. `Frame` in train/types.d.ts lists the keys.
    beside: Callable[[Moment], dict[str, object]] = lambda moment: {}


#: A view's figures in order, which may depend on its settings and its data.
FigureList: TypeAlias = Callable[[Moment], Sequence[RunFigure]]


def _plane_of(moment: Moment) -> Plane:
    recorded, values = moment.recorded, moment.values
    reach = 1.15 * PAINT_REACH if values["data"] == "painted" else None
    return recorded.shared_answer(
        "plane", partial(Plane, recorded.data, recorded.trainer.prior_rows, reach)
    )


def _in_plane(moment: Moment, title: str, **shows: bool) -> Figure:
    plane, values = _plane_of(moment), moment.values
    is_small = values["view"] in ("weights", "kept")
    with_test, size = values["test_points"] and not is_small, 5 if is_small else 8
    drawn = plane.figure(moment.run, title, with_test=with_test, dot_size=size, **shows)
    # Beside the net there is no room for axes.
    drawn["layout"]["meta"]["bare"] |= values["view"] == "weights"
    return drawn


def _boundary(moment: Moment) -> Figure:
    shows = {"has_nets": moment.values["samples"], "has_mean": moment.values["mean"]}
    # Most recipes start with a posterior that is the prior itself.
    is_untrained = moment.epoch == 0 and moment.run.certifiable and moment.kl_and_penalty[0] == 0
    return _in_plane(moment, "Decision boundary", prior=is_untrained, **shows)


def _prior(moment: Moment) -> Figure:
    draw = partial(_in_plane, moment, "The prior", prior=True)
    if moment.recorded.trainer.recipe.trains_prior_variance or not moment.run.certifiable:
        return draw()
    # From here on the prior is fixed, and drawing it is nearly half of a frame's work.
    figure = moment.recorded.shared_answer("prior", draw)
    if not moment.recorded.runs[0].certifiable:
        return figure
    return figure | {"data": [parts.with_meta(trace, still=True) for trace in figure["data"]]}


def _confusion(moment: Moment) -> Figure:
    data = moment.recorded.data
    x, y = data.x_test[:_CONFUSION_ROWS], data.y_test[:_CONFUSION_ROWS]
    return confusion(data, moment.run.mean_scores(x).argmax(axis=1), y)


def _bounds(moment: Moment) -> Figure:
    values, trainer = moment.values, moment.recorded.trainer
    wanted = [*MAIN, values["curve"]] if values["others"] else [values["curve"]]
    others = [BOUNDS[name] for name in dict.fromkeys(wanted) if name not in ("own", trainer.bound)]
    return epochs.bounds(moment.history, trainer, others)


def _parts_of_bound(moment: Moment) -> dict[str, object]:
    if not (moment.values["parts"] and moment.run.certifiable):
        return {}
    bound = BOUNDS[moment.recorded.trainer.bound]
    totals = running_totals(bound, **moment.estimated_inputs)
    return {"bar": receipt.bar(bound, list(map(float, totals)), "estimate")}


def _path(moment: Moment) -> Figure:
    trainer = moment.recorded.trainer
    bound, inputs = BOUNDS[trainer.bound], epochs.bound_inputs(trainer)
    path = moment.history.path("path", name="This run", colour=INK, width=3)
    path = parts.with_meta(path, grows=True)
    figure = epochs.plane(bound, inputs["n"], [path], *risk_against_kl.backdrop(bound, inputs))
    figure["data"].append(epochs.tip(path, size=13))
    return figure


def _units(recorded: RecordedRun, epoch: int) -> list[int]:
    """They depend on no later epoch, so a frame is the same however far the run has got."""
    first = partial(first_units, recorded.runs[0], recorded.data)
    units = recorded.shared_answer("units", first)
    for share in _REVISIONS.get(recorded.trainer.recipe.start, ()):
        if (at := math.ceil(share * recorded.trainer.epochs)) <= epoch:
            revise = partial(revised_units, units, recorded.runs[at], recorded.data)
            units = recorded.shared_answer(("units", share), revise)
    return units


def _net(moment: Moment) -> Figure:
    recorded, plane = moment.recorded, _plane_of(moment)
    build = partial(NetPicture, recorded.data, plane, recorded.runs[0], _units(recorded, 0))
    return recorded.shared_answer("net", build).figure(moment.run, _units(recorded, moment.epoch))


def _where_kl_goes(moment: Moment) -> dict[str, object]:
    """To one decimal, with each total the sum of its printed parts."""
    if not moment.run.certifiable:
        return {}
    bars = []
    for layer in reversed(moment.run.weights()):
        moving, total = round(layer.moving, 1), round(layer.moving + layer.narrowing, 1)
        printed = [f"{moving:,.1f}", f"{total - moving:,.1f}"]
        title = f"{layer.name.capitalize()} layer"
        bars.append(Bar(title, epochs.KL_COLOUR, [moving, total], printed, f"{total:,.1f}"))
    top = parts.round_axis("", 0, max(1, *(bar.ends[-1] for bar in bars))).high
    names = "moving the weights", "narrowing their ranges"
    return {"ruler": Ruler(names, "KL", [0, float(top)], bars)}


def _objective(moment: Moment) -> dict[str, object]:
    """This epoch's numbers. Epoch 0 also brings the card of each phase, for them to stand in."""
    recipe, run = moment.recorded.trainer.recipe, moment.run
    numbers = objective.numbers(recipe, run, moment.estimate("data_term"))
    said: dict[str, object] = {"phase": run.phase, "numbers": numbers}
    if moment.epoch:
        return said
    return said | {"objectives": objective.cards(recipe), "is_long": objective.is_long(recipe)}


def _variance(moment: Moment) -> Figure:
    start, _ = moment.recorded.runs[0].variance_and_j()
    return prior_grid.figure(start, *moment.run.variance_and_j(), lands=moment.run.certifiable)


BOUNDARY = RunFigure("boundary", _boundary)
CONFUSION = RunFigure("confusion", _confusion)
PRIOR = RunFigure("prior", _prior)
POSTERIOR = RunFigure("posterior", partial(_in_plane, title="The posterior"))
NET = RunFigure("net", _net, beside=_where_kl_goes)
WEIGHTS = RunFigure("weights", lambda moment: weights.against_prior(moment.run.weights()))
BOUND = RunFigure("bound", _bounds, grows=True, beside=_parts_of_bound)
LOSS = RunFigure("loss", lambda moment: epochs.loss(moment.history), grows=True, beside=_objective)
VARIANCE = RunFigure("variance", _variance)
KL = RunFigure("kl", lambda moment: epochs.kl(moment.history), grows=True)
ACCURACY = RunFigure("accuracy", lambda moment: epochs.accuracy(moment.history), grows=True)
PATH = RunFigure("path", _path, grows=True)


def pictures_of_answers(moment: Moment) -> tuple[RunFigure, RunFigure]:
    """The more telling first. Past two features a boundary is a mere slice, and gives way."""
    is_flat = len(moment.recorded.data.features) <= 2
    return (BOUNDARY, CONFUSION) if is_flat else (CONFUSION, BOUNDARY)


@np.errstate(all="ignore")
def draw_all(figures: Iterable[RunFigure], moment: Moment) -> dict[str, Figure]:
    return {each.name: each.draw(moment) for each in figures}


def at_last_epoch(of_view: FigureList, values: Values) -> dict[str, Figure]:
    """For a notebook: a view's figures, and always the boundary, bound, loss and accuracy."""
    moment = Moment(runs.train_now(values), {**values, "kl_curve": True}, runs.last_epoch(values))
    figures = dict.fromkeys([BOUNDARY, BOUND, LOSS, ACCURACY, *of_view(moment)])
    drawn = draw_all(sorted(figures, key=lambda each: each.grows), moment)
    if moment.run.certifiable:
        epochs.mark_certificate(drawn[BOUND.name], moment.epoch, moment.run.certify().value)
    return drawn
