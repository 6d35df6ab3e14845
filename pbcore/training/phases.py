"""What stays constant in a run, and in each of its phases."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from pbcore.certificate import Scalar, share_delta
from pbcore.recipes import Recipe
from pbcore.training import priors
from pbcore.training.network import Network, perturbed
from pbcore.training.objectives import Objective
from pbcore.training.posterior import Family
from pbcore.training.risks import smooth_losses
from pbcore.training.rows import Classes, Rows, spread
from pbcore.training.streams import Stream, torch_stream

#: A prior is fitted as if on this many times its rows, since its own KL is never charged.
_PRIOR_BOLDNESS = 2
#: A log σ this low makes the net of the SGD phase deterministic, to single precision.
_NO_NOISE = -16.0
#: Multiplications that one step, or one look at the progress, may take.
_WORK = 1_500_000_000


@dataclass(frozen=True, eq=False)
class Setup:
    """The checked arguments of a run."""

    recipe: Recipe
    rows: Rows
    classes: Classes
    delta: float
    seed: int
    prior_rows: NDArray[np.bool_]

    @property
    def delta_bound(self) -> float:
        exact = self.recipe.frozen and len(self.classes.labels) == 2
        return share_delta(self.delta, exact=exact)[0]

    @property
    def settings(self) -> dict[str, Scalar]:
        """The keywords of `train` that repeat the run, with the seed and δ of the certificate."""
        names = "width prior_std kl_weight learning_rate epochs objective activation frozen"
        return {"recipe": self.recipe.id} | {n: getattr(self.recipe, n) for n in names.split()}

    def part(self, chosen: NDArray[np.bool_]) -> Rows:
        return Rows(self.rows.x, self.rows.y, np.flatnonzero(chosen))

    def objective(self, n: int) -> Objective:
        recipe = self.recipe
        return Objective(recipe.objective, n, self.delta_bound, recipe.lam(n), recipe.kl_weight)


@dataclass(frozen=True, eq=False)
class Phase:
    kind: Literal["prior", "sgd", "posterior"]
    first_epoch: int
    last_epoch: int
    family: Family
    rows: Rows
    objective: Objective
    seed: int
    _latest: list[tuple[Tensor, Network]] = field(default_factory=list, init=False, repr=False)

    def network(self, parameters: Tensor) -> Network:
        """A snapshot's net. Only the latest is kept: a frame asks four times, and then no more."""
        for known, network in self._latest[:]:
            if known is parameters:
                return network
        network = self.family.network(parameters)
        self._latest[:] = [(parameters, network)]
        return network

    def rows_at_once(self, most: int) -> int:
        """`most`, or fewer where the net is so large that they would take too long."""
        return max(32, min(most, _WORK // self.family.prior.row_cost))

    def data_term(
        self, mean: Tensor, variance: Tensor, y: Tensor, generator: torch.Generator
    ) -> Tensor:
        """What this phase asks of outputs with these Gaussian moments."""
        if self.kind == "prior":
            # The likelihood heeds every row, and the 0-1 risk gives up on the hard ones; on few
            # rows that makes the better classifier.
            right = 1 - smooth_losses(mean, variance, y, generator)
            return -(right + 1e-6).log().masked_fill(y < 0, 0.0).mean()
        if self.kind == "sgd" or self.objective.uses_log_loss:
            return self.objective.log_loss(perturbed(mean, variance.sqrt(), generator), y)
        return smooth_losses(mean, variance, y, generator).mean()

    @property
    def watched_count(self) -> int:
        return self.rows_at_once(1000)

    @cached_property
    def watched(self) -> tuple[Tensor, Tensor]:
        """The rows that progress is measured on; few rows are repeated, to average their noise."""
        most = self.watched_count
        x, y = self.rows.take(spread(len(self.rows), most))
        copies = 1 if self.family.prior.frozen else max(1, most // (2 * len(y)))
        return x.repeat(copies, 1), y.repeat(copies)

    @cached_property
    def watched_noise(self) -> Tensor:
        """Hidden noise for the progress alone. It is the same every epoch, so curves are smooth."""
        shape = len(self.watched[1]) + self.watched_count, len(self.family.prior.hidden.mean)
        generator = torch_stream(self.seed, Stream.PROGRESS)
        return torch.randn(shape, generator=generator, dtype=torch.float32)

    @property
    def nbytes(self) -> int:
        prior = self.family.prior
        caches = self.watched[0].nbytes + (0 if prior.frozen else self.watched_noise.nbytes)
        return 2 * prior.nbytes + self.rows.index.nbytes + caches


def opening_phase(setup: Setup) -> tuple[Phase, Tensor]:
    """The first phase, and its first parameters."""
    recipe, classes = setup.recipe, len(setup.classes.labels)
    generator = torch_stream(setup.seed, Stream.PRIOR)
    learning_prior = recipe.first_phase == "prior"
    rows = setup.part(setup.prior_rows) if learning_prior else setup.rows
    mean: Tensor | float = 0.0
    log_std: Tensor | float = _NO_NOISE if recipe.first_phase == "sgd" else 0.0
    prior: Network
    if recipe.start == "features":
        prior = priors.feature_prior(recipe, rows, classes, generator)
    elif recipe.start == "fan_in":
        prior = priors.fan_in_prior(recipe, rows.x.shape[1], classes, generator)
    else:
        prior, mean, log_std = priors.textbook_prior(recipe, rows.x.shape[1], classes, generator)
        mean, log_std = mean / recipe.prior_std, log_std - math.log(recipe.prior_std)
    family = Family(prior, recipe.prior_std if recipe.trains_prior_variance else None)
    objective = setup.objective(len(rows))
    if learning_prior:
        objective = Objective("cross_entropy", _PRIOR_BOLDNESS * len(rows), setup.delta)
    phase = Phase(
        kind=recipe.first_phase or "posterior",
        first_epoch=0,
        last_epoch=recipe.first_phase_epochs or recipe.epochs,
        family=family,
        rows=rows,
        objective=objective,
        seed=setup.seed,
    )
    return phase, family.joined(mean, log_std)


def closing_phase(setup: Setup, before: Phase, parameters: Tensor) -> tuple[Phase, Tensor]:
    """The posterior's phase after a first one that ended at `parameters`, and its start."""
    recipe, family = setup.recipe, before.family
    if before.kind == "prior":
        family = Family(priors.sharpened(family.network(parameters), len(before.rows)))
        start = family.at_prior()
    else:
        net = family.network(parameters)
        layers = [net.output] if net.frozen else [net.hidden, net.output]
        variances = torch.cat([layer.mean.flatten() for layer in layers]).abs().clamp(min=1e-8)
        log_std = 0.5 * variances.log() - math.log(recipe.prior_std)
        start = family.joined(parameters[: family.weights], log_std)
    rows = setup.part(~setup.prior_rows)
    objective = setup.objective(len(rows))
    epochs = before.last_epoch, recipe.epochs
    return Phase("posterior", *epochs, family, rows, objective, setup.seed), start
