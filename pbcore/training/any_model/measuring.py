"""Measuring a posterior on examples, and issuing its two kinds of certificate."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import torch
from torch import Tensor, nn
from tqdm import tqdm

from pbcore.certificates.certificate import Certificate, issue
from pbcore.certificates.json_format import Scalar
from pbcore.tables.dataset import guessing_error
from pbcore.theory.validation import Domain
from pbcore.training.any_model.examples import Examples
from pbcore.training.any_model.noisy_model import NoisyModel
from pbcore.training.any_model.probes import Interface
from pbcore.training.drawn import DrawnNet, with_class_scores
from pbcore.training.layers import standard_kl
from pbcore.training.modules import own_precision
from pbcore.training.noise import torch_stream
from pbcore.training.results import Diverged
from pbcore.training.scores import mistakes
from pbcore.training.seeds import Stream

BATCH_SIZE = Domain(1, 10**9, "be a whole number, 1 or more", "256 is usual.", whole=True)


def kl_of(posterior: Tensor) -> float:
    """The KL that a certificate may use, in double precision."""
    kl = standard_kl(*posterior.cpu().double().chunk(2)).item()
    if not math.isfinite(kl):
        raise Diverged(
            "The posterior holds NaN or infinity, so its training diverged. Start again at a lower "
            "learning rate."
        )
    return kl


@dataclass(frozen=True, eq=False)
class Measurement:
    """One posterior of a model that has passed its probes, on one set of examples."""

    model: NoisyModel
    interface: Interface
    posterior: Tensor
    examples: Examples
    batch_size: int

    @torch.no_grad()
    def gibbs_risk(
        self, draws: int, generator: torch.Generator, progress: bool = False
    ) -> tuple[float, int]:
        """The mean 0-1 loss over whole passes through the examples, and the number of draws."""
        n, moments = self.examples.n, self.model.moments(self.posterior)
        total, errors = n * math.ceil(draws / n), 0
        for start in tqdm(range(0, total, self.batch_size), "Certifying", disable=not progress):
            index = torch.arange(start, min(total, start + self.batch_size)) % n
            x, y = self.examples.batch(index, self.interface.classes)
            x = self.interface.form.cast(x, self.model.dtype)
            with own_precision(x.device):
                scores = self.model.outputs(moments, x, generator, separate=True)
            errors += int(mistakes(scores, y).sum())
        return errors / total, total

    @torch.no_grad()
    def errors(self, net: nn.Module) -> int:
        """The mistakes of a model with fixed weights."""
        total = 0
        for x, y in self.examples.batches(self.batch_size, self.interface.classes):
            with own_precision(x.device):
                scores = net(self.interface.form.cast(x, self.model.dtype).clone())
            total += int(mistakes(scores.reshape(len(x), -1), y).sum())
        return total

    def certificate(
        self, *, seed: int, draws: int, stream: int = 0, progress: bool = False, **claim: Any
    ) -> Certificate:
        """`claim` holds the keywords of `issue` that are no measurement."""
        shared = self._shared_fields(seed=seed, **claim)
        generator = torch_stream(seed, Stream.CERTIFICATE, stream, self.model.device)
        risk, made = self.gibbs_risk(draws, generator, progress)
        return issue(empirical_risk=risk, draws=made, **shared)

    def drawn_net(self, *, seed: int, stream: int = 0, **claim: Any) -> DrawnNet:
        shared, interface = self._shared_fields(seed=seed, **claim), self.interface
        point, log_ratio = self.model.point(
            self.posterior, torch_stream(seed, Stream.ONE_NET, stream)
        )
        risk = self.errors(self.model.as_module(point)) / self.examples.n
        certificate = issue(empirical_risk=risk, draws=0, log_ratio=log_ratio, **shared)
        # A second copy, without whatever the forward passes left on the first.
        net = self.model.as_module(point)
        net = net if interface.scores_classes else with_class_scores(net, interface.outputs)
        return DrawnNet(net, certificate, tuple(range(interface.classes)), interface.form)

    @cached_property
    def _guessing_error(self) -> float:
        batches = self.examples.batches(self.batch_size, self.interface.classes)
        return guessing_error(torch.cat([y for _, y in batches]).cpu().numpy())

    def _shared_fields(self, *, settings: Mapping[str, Scalar], **claim: Any) -> dict[str, Any]:
        linear = self.model.linear_in_weights
        return claim | {
            "kl": kl_of(self.posterior),
            "n": self.examples.n,
            "settings": {**settings, "weights": self.model.size, "linear_in_weights": linear},
            "linear_in_weights": linear,
            "guessing_error": self._guessing_error,
        }
