"""What stays constant in a run, and in each of its phases."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from pbcore.certificates.certificate import share_delta
from pbcore.theory.validation import Mask
from pbcore.training.arrays import Columns, subsample
from pbcore.training.builtin import priors, tuning
from pbcore.training.builtin.network import add_noise
from pbcore.training.builtin.posterior import PosteriorFamily
from pbcore.training.builtin.risks import smooth_losses
from pbcore.training.builtin.rows import LARGEST_PRECISE_INPUT, ROWS_AT_ONCE, LabelledRows
from pbcore.training.classes import Classes
from pbcore.training.noise import torch_stream
from pbcore.training.objectives import OBJECTIVES, TradeOff
from pbcore.training.recipes import Recipe, risk_is_exact
from pbcore.training.scores import class_scores, mistakes
from pbcore.training.seeds import Stream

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
    rows: LabelledRows
    classes: Classes
    delta: float
    seed: int
    prior_rows: Mask
    columns: Columns

    @property
    def delta_bound(self) -> float:
        exact = risk_is_exact(frozen=self.recipe.frozen, classes=len(self.classes.labels))
        return share_delta(self.delta, exact=exact)[0]

    @cached_property
    def covers_mean(self) -> bool:
        """Whether the net is frozen, and its mean answers in single precision as it was measured.

        A tuned prior scales the inputs itself, and refuses those that it cannot.
        """
        x, recipe = self.rows.x, self.recipe
        precise = recipe.start == "tuned" or float(max(x.max(), -x.min())) <= LARGEST_PRECISE_INPUT
        return recipe.frozen and precise

    def rows_of(self, kind: str) -> LabelledRows:
        """The rows that a phase of this kind trains on."""
        chosen = self.prior_rows if kind == "prior" else ~self.prior_rows
        return LabelledRows(self.rows.x, self.rows.y, np.flatnonzero(chosen))


@dataclass(frozen=True, eq=False)
class ActivePhase:
    """A phase of the recipe, with the rows and the family of posteriors that it trains."""

    #: Its position among the recipe's phases.
    index: int
    kind: str
    first_epoch: int
    last_epoch: int
    family: PosteriorFamily
    rows: LabelledRows
    trade_off: TradeOff
    seed: int

    def rows_at_once(self, most: int) -> int:
        """`most`, or fewer where the net is so large that they would take too long."""
        return max(32, min(most, _WORK // self.family.prior.row_cost))

    @property
    def uses_log_loss(self) -> bool:
        return self.kind == "sgd" or self.trade_off.objective.log_loss_unit is not None

    def log_loss(self, outputs: Tensor, y: Tensor) -> Tensor:
        """The mean log loss. Rows labelled −1 are wrong whatever the net does, and add nothing."""
        total = functional.cross_entropy(class_scores(outputs), y, ignore_index=-1, reduction="sum")
        return total / (len(y) * (self.trade_off.objective.log_loss_unit or math.log(2)))

    def data_term(
        self, mean: Tensor, variance: Tensor, y: Tensor, generator: torch.Generator
    ) -> Tensor:
        """What this phase asks of outputs with these Gaussian moments."""
        if self.kind == "prior":
            # The likelihood heeds every row, and the 0-1 risk gives up on the hard ones; on few
            # rows that makes the better classifier.
            right = 1 - smooth_losses(mean, variance, y, generator)
            return -(right + 1e-6).log().masked_fill(y < 0, 0.0).mean()
        if self.uses_log_loss:
            return self.log_loss(add_noise(mean, variance.sqrt(), generator), y)
        return smooth_losses(mean, variance, y, generator).mean()

    @torch.no_grad()
    def errors(self, model: nn.Module) -> int:
        """A plain net's mistakes on this phase's rows."""
        starts = range(0, len(self.rows), ROWS_AT_ONCE)
        chunks = (self.rows.take(slice(start, start + ROWS_AT_ONCE)) for start in starts)
        return sum(int(mistakes(model(x), y).sum()) for x, y in chunks)

    @cached_property
    def prior_errors(self) -> int:
        """The mistakes of the prior's mean net. Cached, since every certificate reports them."""
        return self.errors(self.family.prior.as_module())

    @property
    def watched_count(self) -> int:
        return self.rows_at_once(1000)

    @cached_property
    def watched_rows(self) -> tuple[Tensor, Tensor]:
        """The rows that progress is measured on; few rows are repeated, to average their noise."""
        most = self.watched_count
        x, y = self.rows.take(subsample(len(self.rows), most))
        copies = 1 if self.family.prior.frozen else max(1, most // (2 * len(y)))
        return x.repeat(copies, 1), y.repeat(copies)

    @cached_property
    def watched_noise(self) -> Tensor:
        """Hidden noise for the progress alone. It is the same every epoch, so curves are smooth."""
        shape = len(self.watched_rows[1]) + self.watched_count, len(self.family.prior.hidden.mean)
        generator = torch_stream(self.seed, Stream.PROGRESS)
        return torch.randn(shape, generator=generator, dtype=torch.float32)

    @property
    def nbytes(self) -> int:
        prior = self.family.prior
        caches = self.watched_rows[0].nbytes + (0 if prior.frozen else self.watched_noise.nbytes)
        return 2 * prior.nbytes + self.rows.index.nbytes + caches


def _active_phase(setup: Setup, index: int, family: PosteriorFamily, lam: float) -> ActivePhase:
    recipe, phase = setup.recipe, setup.recipe.phases[index]
    rows = setup.rows_of(phase.kind)
    objective, n, kl_weight = phase.objective or recipe.objective, len(rows), recipe.kl_weight
    if phase.kind == "prior":
        objective, n, kl_weight = "cross_entropy", _PRIOR_BOLDNESS * n, 1.0
    trade_off = TradeOff(
        objective=OBJECTIVES[objective], n=n, delta=setup.delta_bound, lam=lam, kl_weight=kl_weight
    )
    first, last = recipe.phase_edges[index : index + 2]
    return ActivePhase(index, phase.kind, first, last, family, rows, trade_off, setup.seed)


def first_phase(setup: Setup) -> tuple[ActivePhase, Tensor]:
    """The first phase, and its first parameters."""
    recipe, classes = setup.recipe, len(setup.classes.labels)
    generator = torch_stream(setup.seed, Stream.PRIOR)
    rows = setup.rows_of(recipe.phases[0].kind)
    mean: Tensor | float = 0.0
    log_std: Tensor | float = 0.0
    n = int((~setup.prior_rows).sum())
    lam = recipe.catoni_lam(n)
    if recipe.start == "tuned":
        prior, lam = tuning.tuned_prior(
            recipe,
            setup.rows_of("prior"),
            classes,
            n=n,
            delta=setup.delta_bound,
            generator=generator,
        )
    elif recipe.start == "features":
        prior = priors.feature_prior(recipe, rows, classes, generator)
    elif recipe.start == "fan_in":
        prior = priors.fan_in_prior(recipe, rows.x.shape[1], classes, generator)
    else:
        prior, mean, log_std = priors.textbook_prior(recipe, rows.x.shape[1], classes, generator)
        mean, log_std = mean / recipe.prior_std, log_std - math.log(recipe.prior_std)
    family = PosteriorFamily(prior, recipe.prior_std if recipe.trains_prior_variance else None)
    phase = _active_phase(setup, 0, family, lam)
    return phase, family.diagonal(mean, _NO_NOISE if phase.kind == "sgd" else log_std)


def next_phase(setup: Setup, before: ActivePhase, parameters: Tensor) -> tuple[ActivePhase, Tensor]:
    """The phase after one that ended at `parameters`, and its first parameters."""
    family = before.family
    if before.kind == "prior":
        family = PosteriorFamily(priors.sharpen(family.network(parameters), len(before.rows)))
        parameters = family.at_prior()
    elif before.kind == "sgd":
        net = family.network(parameters)
        layers = [net.output] if net.frozen else [net.hidden, net.output]
        variances = torch.cat([layer.mean.flatten() for layer in layers]).abs().clamp(min=1e-8)
        log_std = 0.5 * variances.log() - math.log(setup.recipe.prior_std)
        parameters = family.diagonal(parameters[: family.weight_count], log_std)
    return _active_phase(setup, before.index + 1, family, before.trade_off.lam), parameters
