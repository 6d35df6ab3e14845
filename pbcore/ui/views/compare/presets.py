"""Inputs worth a look, each with what to notice."""

from typing import NamedTuple


class Preset(NamedTuple):
    name: str
    inputs: dict[str, float]
    notice: str


PRESETS = (
    Preset(
        "Small data",
        {"risk": 0.1, "kl": 2, "n": 50, "delta": 0.05, "lam": 80},
        "With 50 examples the gap is larger than the risk itself, although KL is only 2.",
    ),
    Preset(
        "Zero training error",
        {"risk": 0, "kl": 10, "n": 1000, "delta": 0.05, "lam": 5000},
        "Maurer shrinks like 1/n here, and McAllester only like 1/√n. Catoni keeps up only if λ "
        "grows with n.",
    ),
    Preset(
        "Vacuous deep net",
        {"risk": 0.01, "kl": 1e6, "n": 50_000, "delta": 0.05, "lam": 200_000},
        "KL is twenty times n, so no bound says anything. KL has to be well below n.",
    ),
    Preset(
        "Dziugaite and Roy's MNIST net",
        {"risk": 0.028, "kl": 5144, "n": 55_000, "delta": 0.025, "lam": 100_000},
        "Maurer gives about 0.161 for a net with far more weights than examples: KL counts, size "
        "does not.",
    ),
)
