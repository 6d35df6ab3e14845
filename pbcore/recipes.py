"""The ways to train a net, as data. One trainer runs them all."""

import dataclasses
import math
from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Literal

from pbcore.arguments import Domain, one_number

OBJECTIVES: Mapping[str, str] = MappingProxyType(
    {
        "kl_inverse": "kl⁻¹ (Maurer's bound)",
        "catoni": "Catoni, λ fixed from n",
        "square_root": "Square root (McAllester)",
        "quadratic": "Quadratic",
        "cross_entropy": "Cross-entropy + KL/n",
        "logistic": "Logistic loss + square root",
    }
)
ACTIVATIONS: Mapping[str, str] = MappingProxyType({"tanh": "tanh", "relu": "ReLU", "sine": "sine"})

RANGES = {
    "width": Domain(
        1, 4096, "be a whole number from 1 to 4096", "It counts the hidden units.", whole=True
    ),
    "prior_std": Domain(1e-6, 1e3, "lie between 1e-6 and 1000", "It is the prior's σ."),
    "kl_weight": Domain(0, 1e6, "lie between 0 and 1e6", "At 1 the KL counts as in the bound."),
    "learning_rate": Domain(1e-12, 1e6, "lie between 1e-12 and 1e6", "Leave it out if unsure."),
    "epochs": Domain(
        1, 10**7, "be a whole number from 1 to 10**7", "It counts steps of training.", whole=True
    ),
}


@dataclass(frozen=True)
class Recipe:
    """All that a run fixes before it sees the data. `width` to `frozen` can be overridden."""

    id: str
    label: str
    summary: str
    width: int
    #: The prior's σ. With `start="features"` it is that of the hidden layer alone, and a frozen
    #: layer has none. With `trains_prior_variance` it is where the search begins.
    prior_std: float
    kl_weight: float
    learning_rate: float
    #: Steps of training, over all phases.
    epochs: int
    objective: str
    activation: str
    #: The hidden layer stays at its random start, without noise.
    frozen: bool
    #: "features": wide random features, under an output layer whose posterior has a basis of its
    #: own. "textbook": a `PACBayesNet`. "fan_in": an ordinary net, with weights of 1/√fan-in.
    start: Literal["features", "textbook", "fan_in"]
    #: What comes before the posterior's training, and its share of the epochs.
    first_phase: Literal["prior", "sgd"] | None = None
    first_phase_share: float = 0.0
    trains_prior_variance: bool = False
    #: Whether the learning rate warms up and decays.
    scheduled: bool = True
    #: Catoni's λ is this times n^0.6.
    lam_scale: float = 16.0

    @property
    def bound(self) -> str:
        """The id of the certificate's bound. Maurer's is never above the relaxations of it."""
        return "catoni" if self.objective == "catoni" else "maurer"

    @property
    def first_phase_epochs(self) -> int:
        if self.first_phase is None:
            return 0
        return min(self.epochs - 1, math.ceil(self.first_phase_share * self.epochs))

    def lam(self, n: float) -> float | None:
        """Catoni's λ, from n alone. The best λ grows like √(n·KL), and KL slowly with n."""
        return self.lam_scale * math.pow(n, 0.6) if self.objective == "catoni" else None


_ROWS = (
    Recipe(
        id="bound",
        label="Train on the bound",
        summary="The net minimises its own certificate, from a prior that never saw the data.",
        width=64,
        prior_std=0.03,
        kl_weight=1.0,
        learning_rate=0.1,
        epochs=280,
        objective="kl_inverse",
        activation="tanh",
        frozen=False,
        start="features",
    ),
    Recipe(
        id="variational",
        label="Textbook variational net",
        summary="The net fits the data with a token KL penalty, and earns almost no guarantee.",
        width=20,
        prior_std=1.0,
        kl_weight=0.01,
        learning_rate=0.01,
        epochs=200,
        objective="cross_entropy",
        activation="relu",
        frozen=False,
        start="textbook",
        scheduled=False,
    ),
    Recipe(
        id="learned_prior",
        label="Learned prior",
        summary="Some rows are spent on learning the prior, and only the others certify.",
        width=100,
        prior_std=0.03,
        kl_weight=1.0,
        learning_rate=0.1,
        epochs=280,
        objective="catoni",
        activation="sine",
        frozen=True,
        start="features",
        first_phase="prior",
        first_phase_share=0.6,
        lam_scale=8.0,
    ),
    Recipe(
        id="dziugaite_roy",
        label="Dziugaite and Roy",
        summary="Plain SGD first, then noise is fitted round its weights; it needs many rows.",
        width=48,
        prior_std=math.exp(-3),
        kl_weight=1.0,
        learning_rate=0.1,
        epochs=300,
        objective="logistic",
        activation="relu",
        frozen=False,
        start="fan_in",
        first_phase="sgd",
        first_phase_share=0.3,
        trains_prior_variance=True,
    ),
)
RECIPES: Mapping[str, Recipe] = MappingProxyType({recipe.id: recipe for recipe in _ROWS})


def _choice(name: str, value: object, choices: Mapping[str, object]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} is unknown: got {value!r}. Pass one of {', '.join(choices)}.")
    return value


def customised(
    recipe: str,
    *,
    width: int | None = None,
    prior_std: float | None = None,
    kl_weight: float | None = None,
    learning_rate: float | None = None,
    epochs: int | None = None,
    objective: str | None = None,
    activation: str | None = None,
    frozen: bool | None = None,
) -> Recipe:
    """The recipe of that id, with every setting that is not None put in.

    >>> customised("bound", objective="catoni").bound
    'catoni'
    """
    base = RECIPES[_choice("recipe", recipe, RECIPES)]

    def number(name: str, value: float | None) -> float:
        return one_number(name, getattr(base, name) if value is None else value, RANGES[name])

    if frozen not in (None, True, False):
        raise ValueError(f"frozen must be True or False, got {frozen!r}. Leave it out if unsure.")
    result = dataclasses.replace(
        base,
        width=int(number("width", width)),
        prior_std=number("prior_std", prior_std),
        kl_weight=number("kl_weight", kl_weight),
        learning_rate=number("learning_rate", learning_rate),
        epochs=int(number("epochs", epochs)),
        objective=_choice(
            "objective", base.objective if objective is None else objective, OBJECTIVES
        ),
        activation=_choice(
            "activation", base.activation if activation is None else activation, ACTIVATIONS
        ),
        frozen=base.frozen if frozen is None else bool(frozen),
    )
    if result.first_phase and result.epochs < 2:
        raise ValueError(f"epochs must be 2 or more, got {epochs}. {recipe} has two phases.")
    return result
