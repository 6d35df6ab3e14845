"""Settings and experiments that one click sets up."""

from typing import Any

from pbcore.training.recipes import RECIPES
from pbcore.ui.content import Link
from pbcore.ui.settings.kinds import Values
from pbcore.ui.views.train import kept, runs
from pbcore.ui.views.train.settings import OVERRIDES, TRAIN


def _recipe(recipe: str, **changes: Any) -> dict[str, Any]:
    """The recipe with its own settings, but for `changes`."""
    own = {setting.name: getattr(RECIPES[recipe], setting.name) for setting in OVERRIDES}
    return {"recipe": recipe, **own, **changes}


def _ready_to_play(label: str, settings: Values) -> Link:
    return Link(label=label, sets=TRAIN.to_query({**settings, "epoch": 0}) | {"view": "watch"})


def _query_to_keep(values: Values, *recipes: str) -> dict[str, str]:
    return kept.query_to_keep(
        values, [runs.to_text({**values, **_recipe(each)}) for each in recipes]
    )


def fit_against_certificate(values: Values) -> Link:
    sets = _query_to_keep(values, "variational", "bound") | {"view": "kept"}
    return Link(label="A net trained to fit, and one trained to certify", sets=sets)


def three_recipes(values: Values) -> Link:
    sets = _query_to_keep(values, "variational", "dziugaite_roy", "bound")
    sets |= runs.query_to_open({**values, **_recipe("bound"), "epoch": 0}) | {"view": "path"}
    return Link(label="Three recipes' paths", sets=sets)


def presets(values: Values) -> list[Link]:
    landmark = _recipe("dziugaite_roy", data="moons", n=20_000, noise=0.2)
    tightest = _recipe("bound", frozen=True, activation="sine", objective="catoni")
    return [
        _ready_to_play("Dziugaite and Roy's recipe, on enough examples", landmark),
        _ready_to_play("The tightest certificate without a learned prior", tightest),
        _ready_to_play("Paint your own problem", {"data": "painted"}),
        fit_against_certificate(values),
        three_recipes(values),
    ]
