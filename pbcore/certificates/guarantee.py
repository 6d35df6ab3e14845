"""The numbers of a certificate, and the promises that follow from them."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from pbcore.version import __version__

Scalar: TypeAlias = str | int | float | bool | None


class _Settings(Mapping[str, Scalar]):
    """A read-only mapping that, unlike MappingProxyType, can be pickled and copied."""

    def __init__(self, settings: Mapping[str, Scalar]) -> None:
        for name, value in settings.items():
            finite = not isinstance(value, float) or math.isfinite(value)
            if not (isinstance(value, str | int | float | None) and finite):
                raise ValueError(
                    f"The setting {name!r} must be text, a finite number, True, False or None, "
                    f"got {value!r}. Convert it with str(), int() or float()."
                )
        self._settings = dict(settings)

    def __getitem__(self, name: str) -> Scalar:
        return self._settings[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._settings)

    def __len__(self) -> int:
        return len(self._settings)

    def __repr__(self) -> str:
        return repr(self._settings)


@dataclass(frozen=True, kw_only=True)
class Guarantee:
    """The fields of a `Certificate`, which describes them and adds printing and JSON."""

    value: float
    bound: str
    empirical_risk: float
    empirical_risk_upper: float
    kl: float
    penalty: float
    n: int
    lam: float | None
    draws: int
    evaluations: int
    delta_bound: float
    delta_mc: float
    seed: int
    settings: Mapping[str, Scalar] = field(hash=False)
    version: str = __version__
    log_ratio: float | None = None
    linear_in_weights: bool = False
    holdout_bound: float | None = field(default=None, compare=False)
    guessing_error: float | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        # Files store `linear_in_weights` among the settings, so a note that contradicts it would
        # change the promise on loading. Such a note is kept under another name.
        settings, name = dict(self.settings), linearity_setting(self.settings)
        if (settings.get(name) is True) != self.linear_in_weights:
            if name in settings:
                settings[f"noted_{name}"] = settings[name]
            settings[name] = self.linear_in_weights
        object.__setattr__(self, "settings", _Settings(settings))

    @property
    def delta(self) -> float:
        """The total probability of failure."""
        return self.delta_bound + self.delta_mc

    @property
    def covers(self) -> Literal["gibbs", "draw"]:
        """Whether it is about a net drawn afresh for each prediction, or about one fixed net."""
        return "gibbs" if self.log_ratio is None else "draw"

    @property
    def vote_bound(self) -> float | None:
        """A bound on the exact majority vote, which errs only where half of the posterior does."""
        return 2 * self.value if self.covers == "gibbs" else None

    @property
    def mean_bound(self) -> float | None:
        """A bound on the net of mean weights, if the scores are linear in the noisy weights.

        Then wherever that net errs, half of the posterior does.
        """
        return self.vote_bound if self.linear_in_weights else None


def linearity_setting(settings: Mapping[str, Scalar]) -> str:
    """The name of the setting under which a file stores `linear_in_weights`."""
    return "frozen" if "recipe" in settings else "linear_in_weights"
