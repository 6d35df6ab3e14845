"""A certificate for a torch classifier of your own, in one call."""

import dataclasses
import math
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm

from pbcore.certificates.certificate import share_delta
from pbcore.certificates.json_format import Scalar
from pbcore.theory.arguments import checked_number
from pbcore.theory.baselines import clopper_pearson
from pbcore.theory.bounds.catoni import catoni_best_lambda
from pbcore.theory.validation import Domain, one_number
from pbcore.training.any_model import learned_prior
from pbcore.training.any_model.examples import Data
from pbcore.training.any_model.measuring import Measurement
from pbcore.training.any_model.posterior import GaussianPosterior
from pbcore.training.any_model.result import CertifiedModel
from pbcore.training.noise import torch_stream
from pbcore.training.objectives import OBJECTIVES, TradeOff
from pbcore.training.optimisers import Adam, require_finite, schedule
from pbcore.training.recipes import Recipe
from pbcore.training.scores import class_scores
from pbcore.training.seeds import Stream, checked_seed

_STEPS = Domain(0, 10**9, "be a whole number, 0 or more", "0 skips that training.", whole=True)
_FRACTION = Domain(0, 1, "lie between 0 and 1", "0.5 learns the prior on half of the examples.")
#: The training loss is this much sharper than a calibrated softmax, so closer to the 0-1 loss.
_SHARPNESS = 4.0
#: The share of the steps over which the KL and the sharp loss come to count in full.
_RAMP = 0.5
#: The KL that Catoni's λ is chosen for, after a learned prior.
_EXPECTED_KL = 3.0


@torch.inference_mode(False)
def certify_model(
    model: nn.Module,
    data: Data,
    *,
    prior_std: float = 0.03,
    delta: float = 0.05,
    seed: int = 0,
    steps: int = 1000,
    batch_size: int = 256,
    learning_rate: float = 0.03,
    draws: int = 100_000,
    progress: bool = True,
    objective: str = "kl_inverse",
    prior_fraction: float = 0.0,
    prior_steps: int = 2000,
    prior_is_independent: bool = False,
    rows_are_independent: bool = False,
) -> CertifiedModel:
    """Train a Gaussian posterior round a copy of `model`, and certify it.

    With probability at least 1 − delta, a model drawn from the posterior has an average true error
    of at most the certificate's value. `certify_draw` on the result gives one model to ship.

    The prior is N(the model's present weights, prior_std²). **Those weights must not have seen
    `data`**: they are a random start, or were trained on other examples. Fix the settings before
    seeing results: keeping the best of K calls needs delta/K for each, and all K must be listed
    beforehand.

    Parameters
    ----------
    model
        A torch module that maps a batch to logits; a single logit means two classes. It runs on its
        own device, in evaluation mode: dropout is off, and batch norm keeps its statistics as part
        of the prior. Weights without `requires_grad` stay fixed and cost no KL. A `PACBayesNet`
        keeps its own prior, and `steps=0` certifies it as you trained it.
    data
        Independent examples with labels from 0: a pair (x, y) of tensors, arrays or a DataFrame
        and a Series; a torch Dataset; or a DataLoader.
    prior_std
        The prior's σ for every weight. With `prior_fraction` it is the largest that is tried.
    delta
        The total probability that the certificate is wrong, Monte Carlo step included.
    seed
        Decides the batches and all noise.
    steps, batch_size, learning_rate
        The number of Adam steps, the examples in each, and the peak rate. 0 steps certify the
        prior.
    draws
        The risk is measured on at least this many pairs of an example and a weight draw of its own.
    progress
        Show progress bars on standard error.
    objective
        What training minimises, as in `Recipe`. With "catoni" the certificate is Catoni's, and
        otherwise Maurer's.
    prior_fraction, prior_steps
        The share of the examples that learn the prior and choose its σ, and the steps of ordinary
        training on them. Only the other examples certify. 0.5 is usually far tighter than 0.
    prior_is_independent
        Your word that the weights never saw `data`. Without it, any that are not as torch
        initialises them are refused.
    rows_are_independent
        Your word that no row is a copy of another. Without it, rows that repeat as chance would
        not raise `CopiedRows`.

    Returns
    -------
    CertifiedModel
        The posterior and its certificates. `model` itself is unchanged.

    Examples
    --------
    >>> from torch import nn
    >>> import pbcore, torch
    >>> moons = pbcore.load_dataset("moons", n=1000)
    >>> _ = torch.manual_seed(0)
    >>> model = nn.Sequential(nn.Linear(2, 16), nn.Tanh(), nn.Linear(16, 2))
    >>> data = moons.x_train, moons.y_train
    >>> certified = certify_model(model, data, prior_std=0.3, steps=150, progress=False)
    >>> certified.certificate.value < 0.35
    True
    """
    learning_rate = checked_number("learning_rate", learning_rate)
    delta, seed = checked_number("delta", delta), checked_seed(seed)
    steps = int(one_number("steps", steps, _STEPS))
    draws = int(checked_number("draws", draws))
    prior_fraction = one_number("prior_fraction", prior_fraction, _FRACTION)
    prior_steps = int(one_number("prior_steps", prior_steps, _STEPS))
    recipe, (delta_bound, _) = Recipe(objective=objective), share_delta(delta, exact=False)
    settings: dict[str, Scalar] = {"model": type(model).__name__, "objective": objective}

    posterior = GaussianPosterior(model, prior_std, prior_is_independent=prior_is_independent)
    start = posterior._measurement(data, batch_size, rows_are_independent)
    lam, holdout = recipe.catoni_lam(start.examples.n), None
    if prior_fraction:
        if start.model.brings_priors:
            raise ValueError(
                "prior_fraction cannot be used with a PACBayesLinear, which has a prior of its "
                "own. Use nn.Linear in its place."
            )
        own, others = learned_prior.split(start.examples, prior_fraction, seed)
        with torch.enable_grad():
            prior = learned_prior.learn(
                dataclasses.replace(start, examples=own),
                most_std=posterior.prior_std,
                n=others.n,
                steps=prior_steps,
                seed=seed,
                progress=progress,
            )
        settings |= {
            "prior_fraction": prior_fraction,
            "prior_steps": prior_steps,
            "largest_prior_std": posterior.prior_std,
        }
        posterior = GaussianPosterior(prior.model, prior.std, prior_is_independent=True)
        start, sample = posterior._measurement(others, batch_size), {"n": others.n, "delta": delta}
        lam = catoni_best_lambda(empirical_risk=prior.error, kl=_EXPECTED_KL, **sample)
        holdout = float(clopper_pearson(errors=start.errors(posterior.mean()), **sample))

    trade_off = TradeOff(
        objective=OBJECTIVES[objective], n=start.examples.n, delta=delta_bound, lam=lam
    )
    with torch.enable_grad():
        _fit(posterior, start, trade_off, steps, learning_rate, seed, progress)
    end = posterior._measurement(start.examples, batch_size) if steps else start
    settings |= {
        "prior_std": posterior.prior_std,
        "steps": steps,
        "batch_size": end.batch_size,
        "learning_rate": learning_rate,
        "draws": draws,
    }
    claim: dict[str, Any] = {
        "bound": recipe.bound,
        "delta": delta,
        "seed": seed,
        "settings": settings,
        "lam": lam if recipe.takes_lam else None,
        "holdout_bound": holdout,
    }
    certificate = end.certificate(draws=draws, progress=progress, **claim)
    one = end.drawn_net(**claim)
    return CertifiedModel(certificate, one, end.model, end.interface, end.posterior, end.batch_size)


def _surrogate(scores: Tensor, y: Tensor, scale: Tensor, ramp: float) -> Tensor:
    """Cross-entropy at `ramp` 0, which keeps a gradient for every class; a smooth 0-1 loss at 1."""
    # Calibration would flatten an untrained model's scores, and its gradient with them.
    floor = 1 / scores.detach().std(1).mean().clamp(min=1e-12)
    chances = (scores * torch.maximum(_SHARPNESS * scale, floor)).softmax(1)
    sharp = 1 - chances.gather(1, y[:, None]).mean()
    log_loss = functional.cross_entropy(scores * torch.maximum(scale, floor), y)
    return ramp * sharp + (1 - ramp) * log_loss / math.log(scores.shape[1])


def _gradients(loss: Tensor, parameters: tuple[Tensor, ...]) -> tuple[Tensor, ...]:
    try:
        return torch.autograd.grad(loss, parameters)
    except RuntimeError as error:
        # Torch has no class for the error of its older kind of checkpoint.
        if "checkpoint" not in str(error).lower():
            raise
        raise ValueError(
            "model uses torch.utils.checkpoint, which would run its layers again without their "
            "weight noise. Call those layers directly, and lower batch_size if memory is short."
        ) from error


def _fit(
    posterior: GaussianPosterior,
    start: Measurement,
    trade_off: TradeOff,
    steps: int,
    learning_rate: float,
    seed: int,
    progress: bool,
) -> None:
    examples, size, units = start.examples, start.batch_size, start.model.units
    noise = torch_stream(seed, Stream.TRAINING, device=start.model.device)
    order = torch_stream(seed, Stream.TRAINING, 1)
    # Adam's steps are in units of the prior's σ, so that one learning rate serves any prior.
    parameters = posterior.shift, posterior.log_std_ratio
    optimisers = Adam(units, units), Adam(units)
    # The 0-1 loss ignores the logits' scale, so that is fitted apart, and costs no KL.
    log_scale = units.new_zeros(1)
    scale_optimiser, log_loss_unit = Adam(log_scale), trade_off.objective.log_loss_unit
    for step in tqdm(range(1, steps + 1), "Training", disable=not progress):
        n, ramp = examples.n, min(1.0, step / (_RAMP * steps))
        index = torch.arange(n) if n <= size else torch.randint(n, (size,), generator=order)
        x, y = examples.batch(index, start.interface.classes)
        scores = class_scores(posterior(x, noise).reshape(len(x), -1))
        if log_loss_unit:
            risk = functional.cross_entropy(scores, y) / log_loss_unit
        else:
            risk = _surrogate(scores, y, log_scale.exp(), ramp)
        # If the KL counted in full from the start, the prior would be a local minimum.
        kl, ramped = posterior.kl(), dataclasses.replace(trade_off, kl_weight=ramp**2)
        require_finite(risk + kl, step, learning_rate)
        by_shift, by_spread = _gradients(
            risk + ramped.price(risk.item(), kl.item()) * kl, parameters
        )
        rate = learning_rate * schedule(step / steps, warm_up=0.02)
        for parameter, optimiser, gradient in zip(
            parameters, optimisers, (by_shift * units, by_spread), strict=True
        ):
            parameter.data = optimiser.step(parameter.data, gradient, rate)
        scale = log_scale.detach().requires_grad_()
        miscalibration = functional.cross_entropy(scores.detach() * scale.exp(), y)
        log_scale = scale_optimiser.step(
            log_scale, torch.autograd.grad(miscalibration, scale)[0], 0.02
        )
