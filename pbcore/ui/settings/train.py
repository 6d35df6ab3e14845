"""The Train page's rows of the settings table. Their limits are what one server can bear."""

from collections.abc import Callable
from dataclasses import replace

from pbcore.recipes import ACTIVATIONS, OBJECTIVES, RECIPES
from pbcore.ui.settings.kinds import Choice, Flag, Number, Values
from pbcore.ui.settings.page import Page
from pbcore.ui.settings.table import BOUND, DELTA, SEED

#: Data sets whose rows are drawn anew for each seed.
GENERATED = {
    "moons": "Two moons",
    "circles": "Circles",
    "xor": "XOR",
    "spirals": "Spirals",
    "random_labels": "Random labels",
}
_FIXED = {
    "textbook": "Textbook moons (140 fixed points)",
    "breast_cancer": "Breast cancer",
    "digits": "Digits",
    "upload": "Upload a CSV or TSV…",
}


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
        name="objective", label="Objective", default=_of_recipe("objective"), options=OBJECTIVES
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
    Choice(name="data", label="Data", default="moons", options=GENERATED | _FIXED),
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
        options={"own": "The certificate's bound", **BOUND.options},
    ),
    Flag(name="samples", label="Show sampled boundaries", default=False),
)
#: The settings that change what is drawn, and not the run.
VIEWING = ("curve", "samples", "hide", "present")
