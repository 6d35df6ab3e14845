"""A certificate for a torch classifier of your own."""

import dataclasses
import math
from dataclasses import dataclass, field

import torch
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm

from pbcore.certificate import Certificate, issue, share_delta
from pbcore.training.any_model.examples import Data, examples_of
from pbcore.training.any_model.noisy_model import NoisyModel
from pbcore.training.layers import standard_kl
from pbcore.training.noise import torch_stream
from pbcore.training.objectives import OBJECTIVES, TradeOff
from pbcore.training.optimisers import Adam, objective_gradient, require_finite, schedule
from pbcore.training.scores import class_scores, mistakes
from pbcore.training.seeds import Stream, checked_seed
from pbcore.validation import DOMAINS, Domain, one_number

_STEPS = Domain(0, 10**9, "be a whole number, 0 or more", "0 certifies the prior.", whole=True)
_BATCH = Domain(1, 10**9, "be a whole number, 1 or more", "256 is usual.", whole=True)
#: The training loss is this much sharper than a calibrated softmax, so closer to the 0-1 loss.
_SHARPNESS = 4.0
#: The share of the steps over which the KL and the sharp loss come to count in full.
_RAMP = 0.5


@dataclass(frozen=True, eq=False)
class CertifiedModel:
    """The result of `certify_model`: a Gaussian posterior and its certificate.

    Attributes
    ----------
    certificate
        The `Certificate`. It bounds the average true error of the models that `sample` draws.

    Examples
    --------
    >>> import pbcore, torch
    >>> x, y = torch.tensor([[-1.0], [1.0]]), torch.tensor([0, 1])
    >>> model = torch.nn.Linear(1, 2)
    >>> certified = pbcore.certify_model(model, (x, y), steps=0, draws=100, progress=False)
    >>> certified.certificate.kl, certified.sample(seed=0)(x).shape
    (0.0, torch.Size([2, 2]))
    """

    certificate: Certificate
    _model: NoisyModel = field(repr=False)
    _posterior: Tensor = field(repr=False)
    _batch_size: int = field(repr=False)

    def sample(self, seed: int) -> nn.Module:
        """A model drawn from the posterior. The certificate bounds the average error of these."""
        generator = torch_stream(checked_seed(seed), Stream.DRAWING, device=self._model.device)
        return self._model.as_module(self._posterior, generator)

    def mean(self) -> nn.Module:
        """The model with the posterior's mean weights. The certificate does not cover it."""
        return self._model.as_module(self._posterior, None)

    def gibbs_risk(self, data: Data) -> float:
        """The error on `data` of a model drawn afresh for each example, 10,000 times or more."""
        job = _ModelOnData(self._model, data, self._batch_size, progress=False)
        generator = torch_stream(self.certificate.seed, Stream.RISK, device=self._model.device)
        return job.risk(self._posterior, 10_000, generator)[0]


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
) -> CertifiedModel:
    """Train a Gaussian posterior round a copy of `model`, and certify it by Maurer (2004).

    With probability at least 1 − delta, a model drawn from the posterior has an average true error
    of at most the certificate's value.

    The prior is N(the model's present weights, prior_std²). **Those weights must not have seen
    `data`**: they are a random start, or were trained on other examples. Nothing can check that.
    Fix the settings before seeing results: keeping the best of K calls needs delta/K for each.

    Parameters
    ----------
    model
        A torch module that maps a batch to logits; a single logit means two classes. It runs on its
        own device, in evaluation mode: dropout is off, and batch norm keeps its statistics as part
        of the prior. Weights without `requires_grad` stay fixed and cost no KL.
    data
        Independent examples with labels from 0: a pair (x, y), a torch Dataset or a DataLoader.
    prior_std
        The prior's σ for every weight.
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

    Returns
    -------
    CertifiedModel
        The certificate and the posterior. `model` itself is unchanged.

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
    prior_std = one_number("prior_std", prior_std, DOMAINS["prior_std"])
    learning_rate = one_number("learning_rate", learning_rate, DOMAINS["learning_rate"])
    delta, seed = one_number("delta", delta, DOMAINS["delta"]), checked_seed(seed)
    steps = int(one_number("steps", steps, _STEPS))
    batch_size = int(one_number("batch_size", batch_size, _BATCH))
    draws = int(one_number("draws", draws, DOMAINS["draws"]))

    noisy = NoisyModel(model, prior_std)
    job = _ModelOnData(noisy, data, batch_size, progress)
    delta_bound, _ = share_delta(delta, exact=False)
    trade_off = TradeOff(objective=OBJECTIVES["kl_inverse"], n=job.examples.n, delta=delta_bound)
    with torch.enable_grad():
        posterior = job.fit(trade_off, steps, learning_rate, seed)
    generator = torch_stream(seed, Stream.CERTIFICATE, device=noisy.device)
    risk, made = job.risk(posterior, draws, generator)
    certificate = issue(
        bound="maurer",
        empirical_risk=risk,
        kl=standard_kl(*posterior.cpu().double().chunk(2)).item(),
        n=job.examples.n,
        delta=delta,
        draws=made,
        seed=seed,
        settings={
            "model": type(model).__name__,
            "weights": noisy.size,
            "prior_std": prior_std,
            "steps": steps,
            "batch_size": batch_size,
            "learning_rate": learning_rate,
            "draws": draws,
        },
    )
    return CertifiedModel(certificate, noisy, posterior, batch_size)


def _surrogate(scores: Tensor, y: Tensor, scale: Tensor, ramp: float) -> Tensor:
    """Cross-entropy at `ramp` 0, which keeps a gradient for every class; a smooth 0-1 loss at 1."""
    # Calibration would flatten an untrained model's scores, and its gradient with them.
    floor = 1 / scores.detach().std(1).mean().clamp(min=1e-12)
    chances = (scores * torch.maximum(_SHARPNESS * scale, floor)).softmax(1)
    sharp = 1 - chances.gather(1, y[:, None]).mean()
    log_loss = functional.cross_entropy(scores * torch.maximum(scale, floor), y)
    return ramp * sharp + (1 - ramp) * log_loss / math.log(scores.shape[1])


class _ModelOnData:
    """Fits a posterior to the examples, and measures its risk on them."""

    def __init__(self, model: NoisyModel, data: Data, batch_size: int, progress: bool) -> None:
        self.model, self.batch_size, self.progress = model, batch_size, progress
        self.examples = examples_of(data, model.dtype, model.device)
        x, _ = self.examples.batch(torch.arange(min(self.examples.n, 8)))
        self.classes = model.classes(x)

    def fit(self, trade_off: TradeOff, steps: int, learning_rate: float, seed: int) -> Tensor:
        model, n = self.model, self.examples.n
        noise = torch_stream(seed, Stream.TRAINING, device=model.device)
        order = torch_stream(seed, Stream.TRAINING, 1)
        posterior = model.at_prior()
        # The 0-1 loss ignores the logits' scale, so that is fitted apart, and costs no KL.
        log_scale = posterior.new_zeros(1)
        optimiser, scale_optimiser = Adam(posterior), Adam(log_scale)
        for step in tqdm(range(1, steps + 1), "Training", disable=not self.progress):
            few = n <= self.batch_size
            index = (
                torch.arange(n) if few else torch.randint(n, (self.batch_size,), generator=order)
            )
            x, y = self.examples.batch(index, self.classes)
            tracked, scale = (each.detach().requires_grad_() for each in (posterior, log_scale))
            scores = class_scores(model.outputs(model.moments(tracked), x, noise, separate=False))
            ramp = min(1.0, step / (_RAMP * steps))
            risk = _surrogate(scores, y, log_scale.exp(), ramp)
            # If the KL counted in full from the start, the prior would be a local minimum.
            ramped = dataclasses.replace(trade_off, kl_weight=ramp**2)
            gradient = objective_gradient(ramped, risk, standard_kl(*tracked.chunk(2)), tracked)
            rate = learning_rate * schedule(step / steps, warm_up=0.02)
            posterior = optimiser.step(posterior, gradient, rate)
            require_finite(standard_kl(*posterior.chunk(2)), step, learning_rate)
            miscalibration = functional.cross_entropy(scores.detach() * scale.exp(), y)
            (slope,) = torch.autograd.grad(miscalibration, scale)
            log_scale = scale_optimiser.step(log_scale, slope, 0.02)
        return posterior

    def risk(self, posterior: Tensor, draws: int, generator: torch.Generator) -> tuple[float, int]:
        """The mean 0-1 loss over whole passes through the examples, and the number of draws."""
        n, moments = self.examples.n, self.model.moments(posterior)
        total, errors = n * math.ceil(draws / n), 0
        for start in tqdm(
            range(0, total, self.batch_size), "Certifying", disable=not self.progress
        ):
            index = torch.arange(start, min(total, start + self.batch_size)) % n
            x, y = self.examples.batch(index, self.classes)
            errors += int(
                mistakes(self.model.outputs(moments, x, generator, separate=True), y).sum()
            )
        return errors / total, total
