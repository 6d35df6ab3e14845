"""A Gaussian posterior round any torch classifier, for a training loop of your own."""

import hashlib
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor, nn

from pbcore.certificates.certificate import Certificate
from pbcore.theory.arguments import checked_number
from pbcore.theory.one_draw import draw_penalty
from pbcore.theory.validation import one_number
from pbcore.training.any_model import probes
from pbcore.training.any_model.examples import Data, Examples, examples_of
from pbcore.training.any_model.fresh_start import require_fresh_start
from pbcore.training.any_model.measuring import BATCH_SIZE, Measurement, kl_of
from pbcore.training.any_model.noisy_model import NoisyModel
from pbcore.training.arrays import bytes_of
from pbcore.training.drawn import DrawnNet
from pbcore.training.layers import standard_kl
from pbcore.training.noise import torch_stream
from pbcore.training.seeds import Stream, checked_seed


def _digest(*tensors: Tensor) -> bytes:
    digest = hashlib.sha256()
    for tensor in tensors:
        digest.update(bytes_of(tensor))
    return digest.digest()


@dataclass
class _Requests:
    """The certificates asked for so far. Loading a checkpoint or copying must not forget them."""

    seen: dict[Hashable, int] = field(default_factory=dict)

    def number(self, posterior: Tensor, *settings: Hashable) -> int:
        """1 for the first request, and so on. One that is made again keeps its number."""
        key = _digest(posterior), settings
        return self.seen.setdefault(key, len(self.seen) + 1)

    def __deepcopy__(self, memo: object) -> "_Requests":
        return self


class GaussianPosterior(nn.Module):
    """An independent Gaussian on each trainable weight of a copy of `model`.

    Calling it draws weights and gives the model's outputs. Train its `parameters()` with any
    optimiser and any loss, such as `bound_loss`; then `certify` it. It starts at the prior.

    The prior is N(the model's present weights, prior_std²). **Those weights must not have seen the
    rows that certify**: they are a random start, or were trained on other examples. Trying K
    priors on one sample needs delta/K for each, and all K must be listed beforehand.

    Parameters
    ----------
    model
        A torch module that maps a batch to logits; a single logit means two classes. It always
        runs in evaluation mode. Weights without `requires_grad` stay fixed and cost no KL. A
        `PACBayesLinear` in it keeps its own prior, and starts at its own posterior.
    prior_std
        The prior's σ for every other weight.
    prior_is_independent
        Your word that the weights never saw the rows that certify. Without it, any that are not as
        torch initialises them are refused.

    Attributes
    ----------
    shift, log_std_ratio
        The parameters, as flat vectors: how far each mean has moved, and log(σ/prior σ).

    Examples
    --------
    >>> import pbcore
    >>> _ = torch.manual_seed(0)
    >>> moons = pbcore.load_dataset("moons", n=1000)
    >>> x, y = torch.tensor(moons.x_train), torch.tensor(moons.y_train)
    >>> posterior = GaussianPosterior(nn.Linear(2, 2), prior_std=0.5)
    >>> optimiser = torch.optim.Adam(posterior.parameters(), lr=0.05)
    >>> for _ in range(100):
    ...     risk = 1 - (4 * posterior(x)).softmax(1).gather(1, y[:, None]).mean()
    ...     kl = posterior.kl()
    ...     loss = pbcore.bound_loss("maurer", empirical_risk=risk, kl=kl, n=1000, delta=0.05)
    ...     optimiser.zero_grad()
    ...     loss.backward()
    ...     optimiser.step()
    >>> posterior.certify((x, y), delta=0.05, seed=0).value < 0.3
    True
    """

    def __init__(
        self, model: nn.Module, prior_std: float = 0.03, *, prior_is_independent: bool = False
    ) -> None:
        super().__init__()
        self.prior_std = checked_number("prior_std", prior_std)
        # It is no submodule, so that no optimiser, checkpoint or train() can change the prior.
        self._noisy = NoisyModel(model, self.prior_std)
        mean, log_std = self._noisy.start().chunk(2)
        self.shift = nn.Parameter(mean * self._noisy.units)
        self.log_std_ratio = nn.Parameter(log_std.clone())
        self._name, self._trusted = type(model).__name__, prior_is_independent
        self._checked_rows: set[bytes] = set()
        centre = self._noisy.as_module(self._noisy.at_prior())
        if not prior_is_independent:
            require_fresh_start(centre)
        self._prior_digest = _digest(
            self._noisy.units, *(t for t in centre.state_dict().values() if isinstance(t, Tensor))
        )
        self._interface: probes.Interface | None = None
        self._estimates, self._draws = _Requests(), _Requests()

    def extra_repr(self) -> str:
        """The model's name, its noisy weights and the prior's σ, for printing."""
        return f"{self._name}, weights={self._noisy.size}, prior_std={self.prior_std}"

    def get_extra_state(self) -> Tensor:
        """A checkpoint records which prior its shifts are measured from."""
        return torch.tensor(list(self._prior_digest), dtype=torch.uint8)

    def set_extra_state(self, state: Tensor) -> None:
        """Refuse the checkpoint of another prior."""
        if state.tolist() != list(self._prior_digest):
            raise ValueError(
                "This checkpoint is of a posterior round other weights, or another prior_std. Save "
                "the model's state_dict beside it, and load that before making the posterior."
            )

    def forward(self, x: Tensor, generator: torch.Generator | None = None) -> Tensor:
        """The outputs under fresh weight noise, from `generator` or torch's global one.

        The first call tries the model on `x`, and refuses one that could not be certified.
        """
        noisy, standard = self._model, self._standard()
        self._interface = self._interface or probes.probe(noisy, standard, x)
        x = self._interface.form.cast(x, noisy.dtype)
        return noisy.outputs(noisy.moments(standard), x, generator, separate=False)

    def kl(self) -> Tensor:
        """KL(posterior ‖ prior) in nats, summed over all weights."""
        return standard_kl(self.shift / self._model.units, self.log_std_ratio)

    def sample(self, seed: int) -> nn.Module:
        """A model drawn from the posterior. `certify` bounds only the average error of these."""
        generator = torch_stream(checked_seed(seed), Stream.DRAWING, device=self._model.device)
        return self._model.as_module(self._standard(), generator)

    def mean(self) -> nn.Module:
        """The model of mean weights. Only a certificate's `mean_bound`, if any, covers it."""
        return self._model.as_module(self._standard())

    def certify(
        self,
        data: Data,
        *,
        delta: float = 0.05,
        seed: int = 0,
        draws: int = 100_000,
        batch_size: int = 256,
        progress: bool = False,
        rows_are_independent: bool = False,
    ) -> Certificate:
        """Maurer's bound on the Gibbs risk. The arguments are those of `certify_model`.

        Call it as often as you like, on the same data and delta, and keep the best. The k-th
        estimate gets fresh noise and 1/(k(k+1)) of Monte Carlo's part of δ. A call that repeats an
        earlier one gives the same answer.
        """
        claim, draws = self._claim(delta, seed), int(checked_number("draws", draws))
        measured = self._measurement(data, batch_size, rows_are_independent)
        # In another order, or on another device, the rows meet other noise: a new estimate.
        rows = _digest(*measured.examples.subsample(probes.BATCH_ROWS))
        device = measured.model.device
        k = self._estimates.number(measured.posterior, seed, draws, batch_size, rows, device)
        return measured.certificate(
            draws=draws, stream=k, evaluations=k * (k + 1), progress=progress, **claim
        )

    def certify_draw(
        self,
        data: Data,
        *,
        delta: float = 0.05,
        seed: int = 0,
        batch_size: int = 256,
        rows_are_independent: bool = False,
    ) -> DrawnNet:
        """One drawn model, with Maurer's bound for that very model. It takes one pass of `data`.

        Keeping the best of several calls is valid: the first gets nine tenths of δ, and the k-th
        1/(k(k−1)) of the rest. A call that repeats an earlier one gives the same model.
        """
        claim = self._claim(delta, seed)
        measured = self._measurement(data, batch_size, rows_are_independent)
        k = self._draws.number(measured.posterior, seed)
        penalty = draw_penalty(None if k == 1 else 1 / (k * (k - 1)))
        return measured.drawn_net(stream=k, penalty=penalty, **claim)

    def _measurement(
        self, data: Data | Examples, batch_size: int, rows_are_independent: bool = False
    ) -> Measurement:
        """The posterior as it is now, once a model drawn from it has passed the probes."""
        batch_size = int(one_number("batch_size", batch_size, BATCH_SIZE))
        noisy, standard = self._model, self._standard().detach()
        kl_of(standard)  # It raises Diverged, before the probes blame the model.
        examples = data
        if not isinstance(examples, Examples):
            examples = examples_of(examples, noisy.dtype, noisy.device)
        x, _ = examples.subsample(probes.BATCH_ROWS)
        interface = self._interface = probes.probe(noisy, standard, x, examples.columns)
        if not self._trusted and (rows := _digest(x)) not in self._checked_rows:
            probes.refuse_fitted(noisy, interface, examples)
            self._checked_rows.add(rows)
        # Examples that were made here are part of some that have been checked already.
        if examples is not data and not rows_are_independent:
            examples.refuse_copies(batch_size, interface.classes)
        return Measurement(noisy, interface, standard, examples, batch_size)

    @property
    def _model(self) -> NoisyModel:
        """The private model, which follows this module to its device and precision."""
        if (self._noisy.device, self._noisy.dtype) != (self.shift.device, self.shift.dtype):
            self._noisy.move_like(self.shift)
            self._interface = None
        return self._noisy

    def _standard(self) -> Tensor:
        return torch.cat([self.shift / self._model.units, self.log_std_ratio])

    def _claim(self, delta: float, seed: int) -> dict[str, Any]:
        return {
            "bound": "maurer",
            "delta": checked_number("delta", delta),
            "seed": checked_seed(seed),
            "settings": {"model": self._name, "prior_std": self.prior_std},
        }
