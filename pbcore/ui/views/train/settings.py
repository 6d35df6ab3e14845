"""The Train page's rows of the settings table. Their limits are what one server can bear."""

from collections.abc import Callable
from dataclasses import replace

from pbcore.datasets import DATASETS
from pbcore.theory.catalogue import bounds_within
from pbcore.theory.inputs import COMMON, LAM
from pbcore.training.objectives import OBJECTIVES
from pbcore.training.recipes import ACTIVATIONS, RECIPES
from pbcore.ui.settings.common import DELTA, SEED
from pbcore.ui.settings.kinds import Choice, Flag, Number, Values
from pbcore.ui.settings.page import Page

#: Data sets whose rows are drawn anew for each seed.
GENERATED = [name for name, source in DATASETS.items() if source.shape]
#: The bounds that a run has all the inputs of.
LIVE_BOUNDS = bounds_within([*COMMON, LAM])


def _of_recipe(name: str) -> Callable[[Values], object]:
    return lambda values: getattr(RECIPES[values["recipe"]], name)


def _number(
    name: str, label: str, help: str, low: float, high: float, *, whole: bool = False
) -> Number:
    slider = (low or 0.001, high)
    default = _of_recipe(name)
    return Number(
        name=name,
        label=label,
        help=help,
        default=default,
        limits=(low, high),
        slider=slider,
        whole=whole,
    )


#: The settings that replace a recipe's own, by their names in `pbcore.train`.
OVERRIDES = (
    _number("width", "Width", "Hidden units.", 1, 512, whole=True),
    _number("prior_std", "Prior σ", "The spread of the prior round its mean.", 0.001, 10),
    _number(
        "kl_weight", "KL weight", "It changes training; a certificate pays KL in full.", 0, 100
    ),
    _number("learning_rate", "Learning rate", "", 0.0001, 100),
    _number("epochs", "Epochs", "Steps of training, over all phases.", 2, 1000, whole=True),
    Choice(
        name="objective",
        label="Objective",
        default=_of_recipe("objective"),
        options={name: each.label for name, each in OBJECTIVES.items()},
    ),
    Choice(
        name="activation", label="Activation", default=_of_recipe("activation"), options=ACTIVATIONS
    ),
    Flag(
        name="frozen",
        label="Frozen hidden layer",
        help="It stays at its random start, without noise. With two classes the risk is exact.",
        default=_of_recipe("frozen"),
    ),
)

TRAIN = Page(
    "train",
    "Watch a net earn a certificate",
    Choice(
        name="recipe",
        label="Recipe",
        default="bound",
        options={recipe.id: recipe.label for recipe in RECIPES.values()},
        also={setting.name: None for setting in OVERRIDES},
    ),
    Choice(
        name="data",
        label="Data",
        default="moons",
        options={name: each.label for name, each in DATASETS.items()}
        | {"upload": "Upload a CSV or TSV…"},
    ),
    Number(
        name="n",
        label="Sample size",
        help="Training rows. The test set has 2,000 more.",
        default=140,
        limits=(20, 20_000),
        slider=(20, 20_000),
        whole=True,
    ),
    Number(name="noise", label="Noise", default=0.2, limits=(0, 1), slider=(0, 1), step=0.01),
    SEED,
    *OVERRIDES,
    replace(DELTA, help="In all: for the bound and the Monte Carlo step.", limits=(1e-9, 0.5)),
    Choice(
        name="curve",
        label="Live curve",
        help="It changes the provisional curve, never the certificate.",
        default="own",
        options={
            "own": "The certificate's bound",
            **{bound.id: bound.name for bound in LIVE_BOUNDS},
        },
    ),
    Flag(name="samples", label="Show sampled boundaries", default=False),
)
#: The settings that change what is drawn, and not the run.
VIEWING = ("curve", "samples", "hide", "present")
