"""Plan's table of views."""

from collections.abc import Sequence

from pbcore.ui.settings.common import (
    BOUND_CONTROLS,
    chosen_bounds,
    has_other_bounds,
    idle_controls,
    input_controls,
)
from pbcore.ui.settings.inputs import loss_controls
from pbcore.ui.settings.kinds import Values, loss_of
from pbcore.ui.view import Controls, Page, View
from pbcore.ui.views import phrases
from pbcore.ui.views.plan import bounds, draws, experiment, solving
from pbcore.ui.views.plan.settings import PLAN

_MODEL_CONTROLS = {
    "gaussian": ["dim", "distance", "sigma_q", "sigma_p"],
    "compressed": ["size", "unit"],
}
_EXPERIMENT_CONTROLS = ("rows", "prior_fraction", "priors", "draws", "delta", "risk", "kl")


def _inputs(values: Values, without: str = "") -> list[str]:
    names = input_controls(*chosen_bounds({**values, "tune": False}))
    return [name for name in names if name != without]


def _with_bounds(
    values: Values, main: Sequence[str], folded: Sequence[str] = (), options: Sequence[str] = ()
) -> Controls:
    return Controls(
        main=main,
        folded=folded,
        bounds=BOUND_CONTROLS,
        options=[*options, *loss_controls(values)],
        idle=idle_controls(values),
    )


def _solve_controls(values: Values) -> Controls:
    return _with_bounds(values, ["unknown", "target", *_inputs(values, without=values["unknown"])])


def _draws_controls(values: Values) -> Controls:
    of_test_set = ["target", "delta"] if loss_of(values).counts_mistakes else []
    return Controls(
        main=["slack", "delta_mc", "risk", "n", *of_test_set], options=loss_controls(values)
    )


def _estimate_controls(values: Values) -> Controls:
    main = ["model", *_MODEL_CONTROLS[values["model"]], "n", "risk"]
    rest = [name for name in _inputs(values, without="kl") if name not in main]
    return _with_bounds(values, main, ["target", *rest] if values["model"] == "gaussian" else rest)


VIEWS = (
    View(
        name="solve",
        title="Reach a target",
        content=solving.content,
        controls=_solve_controls,
        actions=solving.actions,
        is_slow=lambda values: has_other_bounds(values) or draws.has_slow_test_set(values),
        conditions=phrases.CONDITIONS,
        notes=(
            "The other inputs are held as they are. In practice the training error and KL change "
            "with n. What you need is rounded up, and what you are allowed is rounded down.",
            phrases.ASSUMPTIONS,
        ),
    ),
    View(
        name="experiment",
        title="Experiment",
        content=experiment.content,
        controls=lambda values: Controls(main=_EXPERIMENT_CONTROLS, options=loss_controls(values)),
        actions=experiment.actions,
        is_slow=lambda values: values["rows"] > 1e7 or values["delta"] < 1e-9,
        conditions="Only measured values give a bound.",
        notes=experiment.NOTES,
    ),
    View(
        name="map",
        title="Which is tightest",
        is_tab=False,
        content=bounds.tightest_map,
        controls=lambda values: _with_bounds(values, _inputs(values), options=["x", "y"]),
        actions=bounds.actions,
        is_slow=has_other_bounds,
        conditions=phrases.CONDITIONS,
        notes=(phrases.ASSUMPTIONS, phrases.TIGHTEST),
    ),
    View(
        name="kl",
        title="Estimate KL",
        content=bounds.estimated_kl,
        controls=_estimate_controls,
        actions=bounds.estimate_actions,
        is_slow=has_other_bounds,
        conditions=phrases.CONDITIONS,
        notes=(
            "For a Gaussian, the training error is that of the noisy net, and must be measured "
            "anew for each σ. Along the curve of σ, the prior's σ changes in step with the "
            "posterior's. Its target is under “More settings”.",
            phrases.ASSUMPTIONS,
            phrases.TIGHTEST,
        ),
    ),
    View(
        name="draws",
        title="Models to draw",
        is_tab=False,
        content=draws.content,
        controls=_draws_controls,
        actions=draws.actions,
        is_slow=draws.has_slow_test_set,
        conditions="The training error is estimated from drawn models, so a bound must add a "
        "sampling allowance.",
        notes=(
            "The test set is the smallest whose hold-out bound (Clopper and Pearson's) reaches "
            "the target at this error. It needs no prior and no draws, but its examples cannot be "
            "trained on.",
        ),
    ),
)
PAGE = Page(PLAN, VIEWS, introduction="Work backwards from the bound that you want.")
