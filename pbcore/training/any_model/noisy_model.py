"""Any torch classifier under Gaussian weights."""

from collections.abc import Mapping, Sequence
from typing import Any

import torch
from torch import Tensor, nn

from pbcore.training.any_model.preparing import private_copy
from pbcore.training.any_model.stages import Moments, Stage, split_into_stages
from pbcore.training.layers import standard_log_ratio
from pbcore.training.modules import avoid_nested_tensors, is_plain
from pbcore.training.noise import noise_like
from pbcore.training.stored_models import copy_model


class NoisyModel:
    """A private copy of a model, in evaluation mode, whose trainable weights get Gaussian noise.

    A posterior is one flat vector: all means, then all log σ, in units of the prior's σ and
    relative to the model's weights. Zero is the prior.

    `prior_std` is one σ for all trainable weights, or the σ of each noisy weight by name. A
    `restored` model comes from a file, and stays the function that was certified then.
    """

    def __init__(
        self, model: nn.Module, prior_std: float | Mapping[str, float], *, restored: bool = False
    ) -> None:
        # The template is never run, so nothing that a forward pass leaves behind is handed out.
        self._template, self._own_priors = private_copy(model)
        if not restored:
            avoid_nested_tensors(self._template)
        if not isinstance(prior_std, Mapping):
            trainable = [name for name, w in self._template.named_parameters() if w.requires_grad]
            own = {name: prior.std for name, prior in self._own_priors.items()}
            prior_std = dict.fromkeys(trainable, prior_std) | own
        self.prior_stds, self._whole = dict(prior_std), False
        self._build()

    def __getstate__(self) -> dict[str, Any]:
        """All but the working copy, which may hold tensors that cannot be copied."""
        return {n: vars(self)[n] for n in ("_template", "_own_priors", "prior_stds", "_whole")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._build()

    def _build(self) -> None:
        self._model = copy_model(self._template).requires_grad_(False)
        self._weights = {name: self._model.get_parameter(name) for name in self.prior_stds}
        self._sizes = [weight.numel() for weight in self._weights.values()]
        first = next(iter(self._weights.values()))
        self.device, self.dtype, self.size = first.device, first.dtype, sum(self._sizes)
        #: The prior's σ for each entry of a posterior's means.
        self.units = self._flat(
            [torch.full_like(w, self.prior_stds[n]) for n, w in self._weights.items()]
        )

        modules = list(split_into_stages(self._model))
        uses = [id(weight) for module in modules for weight in module.parameters()]
        # A weight tied across two stages must get the same noise in both.
        if self._whole or len(set(uses)) < len(uses):
            modules = [self._model]
        self._stages = [Stage(module, at == len(modules)) for at, module in enumerate(modules, 1)]

    def move_like(self, tensor: Tensor) -> None:
        if tensor.dtype not in (torch.float32, torch.float64):
            raise ValueError(
                f"The posterior must be float32 or float64, got {tensor.dtype}, in which rounding "
                "swallows the noise. Call its float(), and train under torch.autocast instead."
            )
        self._template.to(tensor.device, tensor.dtype)
        self._build()

    @property
    def brings_priors(self) -> bool:
        """Whether any of its layers is a `PACBayesLinear`."""
        return bool(self._own_priors)

    @property
    def has_plain_weights(self) -> bool:
        """Whether any weight is outside a `PACBayesLinear`, and so is part of the prior."""
        return len(list(self._template.parameters())) > len(self._own_priors)

    @property
    def linear_in_weights(self) -> bool:
        """Whether all the noise is in a last dense layer."""
        last = self._stages[-1].module
        own = {id(weight) for weight in last.parameters()}
        return is_plain(last, nn.Linear) and own >= set(map(id, self._weights.values()))

    def at_prior(self) -> Tensor:
        return torch.zeros(2 * self.size, dtype=self.dtype, device=self.device)

    def start(self) -> Tensor:
        """The prior, but for a `PACBayesLinear`, which starts at the posterior that it has."""
        own, zeros = self._own_priors, {n: torch.zeros_like(w) for n, w in self._weights.items()}
        means = [own[name].mean if name in own else zero for name, zero in zeros.items()]
        log_stds = [own[name].log_std if name in own else zero for name, zero in zeros.items()]
        return self._flat(means + log_stds)

    def moments(self, posterior: Tensor) -> list[Moments]:
        """The posterior as each stage reads it."""
        by_name = self._by_name(posterior)
        by_id = {id(weight): by_name[name] for name, weight in self._weights.items()}
        return [
            {n: by_id[id(p)] for n, p in stage.module.named_parameters() if id(p) in by_id}
            for stage in self._stages
        ]

    def outputs(
        self,
        moments: list[Moments],
        x: Tensor,
        generator: torch.Generator | None,
        *,
        separate: bool,
    ) -> Tensor:
        """With `separate`, no two examples share any noise, and the shape is (examples, outputs).

        Without it the shape is the model's own.
        """
        # A first layer that works in place must not write into the caller's data.
        count, x = len(x), x.clone()
        for stage, own in zip(self._stages, moments, strict=True):
            x = stage.outputs(own, x, generator, separate=separate)
        return x.reshape(count, -1) if separate else x

    @torch.no_grad()
    def as_module(self, posterior: Tensor, generator: torch.Generator | None = None) -> nn.Module:
        """A new model with one draw of the weights, or with their means if there is no noise."""
        model = copy_model(self._template)
        for name, (mean, std) in self._by_name(posterior).items():
            drawn = mean if generator is None else mean + std * noise_like(mean, generator)
            model.get_parameter(name).copy_(drawn)
        return model

    def point(self, posterior: Tensor, generator: torch.Generator) -> tuple[Tensor, float]:
        """A posterior with no spread at one draw, and log (dQ/dP) there. It draws on the CPU."""
        mean, log_std = posterior.detach().cpu().double().chunk(2)
        noise = noise_like(mean, generator)
        point = mean + log_std.exp() * noise
        fixed = torch.cat([point, torch.full_like(point, -torch.inf)])
        return fixed.to(self.dtype).to(self.device), standard_log_ratio(point, noise, log_std)

    def fit_stages_to(self, x: Tensor) -> None:
        """Run the model whole, unless its stages hand on one row an example."""
        if not (self._is_batch_first(x[:1]) and self._is_batch_first(torch.cat([x[:8], x[:8]]))):
            self._whole, self._stages = True, [Stage(self._model, last=True)]

    def _is_batch_first(self, x: Tensor) -> bool:
        count, x = len(x), x.clone()
        for stage in self._stages[:-1]:
            x = stage.module(x)
            if not isinstance(x, Tensor) or x.shape[:1] != (count,):
                return False
        return True

    def _flat(self, parts: Sequence[Tensor]) -> Tensor:
        return torch.cat([part.flatten() for part in parts]).to(self.device, self.dtype)

    def _by_name(self, posterior: Tensor) -> Moments:
        means, log_stds = (half.split_with_sizes(self._sizes) for half in posterior.chunk(2))
        return {
            name: (
                weight + self.prior_stds[name] * mean.view(weight.shape),
                self.prior_stds[name] * log_std.view(weight.shape).exp(),
            )
            for (name, weight), mean, log_std in zip(
                self._weights.items(), means, log_stds, strict=True
            )
        }
