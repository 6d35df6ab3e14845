"""What Train's scripts are told of the runs of a view. `Run` in train/types.d.ts lists it."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import urlencode

from pbcore.figures.boundary import PALETTE
from pbcore.training.datasets import DATASETS
from pbcore.training.recipes import RECIPES, risk_is_exact
from pbcore.ui.settings.kinds import Values
from pbcore.ui.views import links
from pbcore.ui.views.train import kept, presets, runs, sweep
from pbcore.ui.views.train.settings import DRAWING, MOST_BLOBS, PAINT_REACH, TRAIN

#: These change the posterior alone, which is free where the training error is exact and the prior
#: is not learned. Otherwise each try spends the sampling allowance's share of δ again.
_FREE = ("kl_weight", "learning_rate", "epochs")


def _is_drawn(values: Values) -> bool:
    return "n" not in runs.idle_settings(values)


def _try(values: Values) -> dict[str, Any]:
    """What tells this run's sample from another, and this try on it from another."""
    drawn = runs.data_arguments(values) if _is_drawn(values) else {}
    classes = DATASETS[values["data"]].classes
    exact = risk_is_exact(frozen=values["frozen"], classes=classes)
    free = _FREE if exact and not RECIPES[values["recipe"]].learns_prior else ()
    return {
        "sample": f"{values['data']} {drawn}",
        "run": runs.to_text(values),
        "prior": runs.to_text(values, without=free),
        "allowed": values["tries"],
    }


def _tries(tried: Sequence[Values]) -> list[dict[str, Any]]:
    """A run on an upload is no try to count, since it pays for its settings."""
    return [_try(run) for run in tried if run["data"] != "upload"]


def _query(values: Values, also: Sequence[str]) -> str:
    return runs.route_query(values, also, view=values["view"])


def _description(values: Values, tried: Sequence[Values], **more: Any) -> dict[str, Any] | None:
    if runs.lacks_upload(values):
        return None
    fixed = (
        "These examples cannot be drawn again, and sharing δ covers only runs listed beforehand."
    )
    return {
        "id": runs.to_text(values),
        "upload": runs.token(values),
        "tries": _tries(tried),
        "advice": "" if _is_drawn(values) else fixed,
        "remedy": [links.fresh_sample(values["seed"], epoch="0")] if _is_drawn(values) else [],
        **more,
    }


def of_run(values: Values, **more: Any) -> dict[str, Any] | None:
    if values["data"] == "painted" and "blobs" not in values["hide"]:
        more["paint"] = {"most": MOST_BLOBS, "reach": PAINT_REACH, "colours": PALETTE[:2]}
    return _description(values, [values], player=_query(values, DRAWING), **more)


def _of_kept(values: Values) -> dict[str, Any]:
    tries = _tries(kept.kept_runs(values))
    return {"kept_tries": tries, "links": kept.bring_back_buttons(values)}


def of_path(values: Values) -> dict[str, Any] | None:
    return of_run(
        values, kept=urlencode(TRAIN.to_query({"kept": values["kept"]})), **_of_kept(values)
    )


def of_kept_runs(values: Values) -> dict[str, Any] | None:
    more = _of_kept(values)
    if not values["kept"]:
        more["links"].append(presets.fit_against_certificate(values))
    return _description(
        values, [], experiment=f"kept?{_query(values, ['kept', 'removed'])}", **more
    )


def of_sweep(values: Values) -> dict[str, Any] | None:
    route, refusal = f"sweep?{_query(values, ['sweep'])}", sweep.refusal(values)
    return _description(values, sweep.points(values), experiment=route, sweep={"refusal": refusal})
