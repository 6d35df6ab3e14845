"""Any torch classifier under Gaussian weights, cut into stages that each draw their own noise."""

import copy
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass
from functools import cached_property

import torch
from torch import Tensor, nn
from torch.func import functional_call, vmap
from torch.nn import functional

from pbcore.training.any_model.model_checks import check_structure, probed_classes
from pbcore.training.noise import noise_like

#: Weights that are drawn explicitly at one time, over all the examples of a chunk.
_WEIGHTS_AT_ONCE = 2**22

#: The mean and σ of each random parameter, by its name in the stage.
Moments = dict[str, tuple[Tensor, Tensor]]


def _is_plain(module: nn.Module, kind: type[nn.Module]) -> bool:
    """Whether the module does what `kind` does: no subclass, hook or patch can change it."""
    hooked = module._forward_hooks or module._forward_pre_hooks or "forward" in vars(module)
    return type(module) is kind and not hooked


def _split(module: nn.Module) -> Iterator[nn.Module]:
    if _is_plain(module, nn.Sequential):
        for child in module._modules.values():
            assert child is not None
            yield from _split(child)
    else:
        yield module


@dataclass(frozen=True, eq=False)
class _Stage:
    module: nn.Module

    def outputs(
        self, moments: Moments, x: Tensor, generator: torch.Generator, *, separate: bool
    ) -> Tensor:
        """Certifying needs `separate` weights for each example. Training may share one draw."""
        # Local reparameterisation needs each weight used once an example, so not on sequences.
        if x.ndim == 2 and "weight" in moments and _is_plain(self.module, nn.Linear):
            return self._local(moments, x, generator)
        if not separate:
            return self._call(_drawn(moments, generator), x)
        weights = sum(mean.numel() for mean, _ in moments.values())
        parts = torch.split(x, max(1, _WEIGHTS_AT_ONCE // max(1, weights)))
        return torch.cat([self._one_by_one(moments, part, generator) for part in parts])

    def _local(self, moments: Moments, x: Tensor, generator: torch.Generator) -> Tensor:
        weight, weight_std = moments["weight"]
        fixed_bias = self.module._parameters["bias"]
        bias, bias_std = moments.get("bias", (fixed_bias, None))
        mean = functional.linear(x, weight, bias)
        bias_variance = None if bias_std is None else bias_std.square()
        variance = functional.linear(x.square(), weight_std.square(), bias_variance)
        # The floor keeps the root's gradient finite on an input of zeros.
        std = variance.clamp(min=torch.finfo(variance.dtype).tiny).sqrt()
        return mean + std * noise_like(mean, generator)

    def _one_by_one(self, moments: Moments, x: Tensor, generator: torch.Generator) -> Tensor:
        def alone(weights: dict[str, Tensor], example: Tensor) -> Tensor:
            return self._call(weights, example[None])[0]

        stacked = {name: (m.expand(len(x), *m.shape), s) for name, (m, s) in moments.items()}
        weights = _drawn(stacked, generator)
        if not any(isinstance(part, _UNBATCHED) for part in self.module.modules()):
            # vmap cannot follow control flow that depends on the data; the loop below can.
            with suppress(RuntimeError):
                outputs: Tensor = vmap(alone)(weights, x.clone())
                return outputs
        each = ({name: drawn[row] for name, drawn in weights.items()} for row in range(len(x)))
        return torch.stack([alone(own, example) for own, example in zip(each, x, strict=True)])

    def _call(self, weights: dict[str, Tensor], x: Tensor) -> Tensor:
        placed = {place: weights[name] for place, name in self._places.items() if name in weights}
        with _kernels_for(self.module, x):
            outputs: Tensor = functional_call(self.module, placed, (x,), tie_weights=False)
        return outputs

    @cached_property
    def _places(self) -> dict[str, str]:
        """Each place that holds a weight, and the weight's first name.

        This replaces torch's `tie_weights`, which fails to restore a layer that is listed twice.
        """
        names = {id(weight): name for name, weight in self.module.named_parameters()}
        return {
            place: names[id(weight)]
            for prefix, part in self.module.named_modules()
            for place, weight in part.named_parameters(prefix, False, remove_duplicate=False)
        }


#: vmap has no rule for their fused kernels, and would warn before it looped.
_UNBATCHED = (nn.RNNBase, nn.RNNCellBase, nn.MultiheadAttention)


def _kernels_for(module: nn.Module, x: Tensor) -> AbstractContextManager[object]:
    """cuDNN's recurrent layers have no gradient in evaluation mode, so they go without it."""
    if x.is_cuda and any(isinstance(part, nn.RNNBase) for part in module.modules()):
        return torch.backends.cudnn.flags(enabled=False)
    return nullcontext()


def _drawn(moments: Moments, generator: torch.Generator) -> dict[str, Tensor]:
    return {name: m + s * noise_like(m, generator) for name, (m, s) in moments.items()}


class NoisyModel:
    """A private copy of a model, in evaluation mode, whose trainable weights get Gaussian noise.

    A posterior is one flat vector: all means, then all log σ, in units of the prior's σ and
    relative to the model's weights. Zero is the prior.
    """

    def __init__(self, model: nn.Module, prior_std: float) -> None:
        check_structure(model)
        self._model = copy.deepcopy(model).eval()
        self._prior_std = prior_std
        self._weights = {n: p for n, p in self._model.named_parameters() if p.requires_grad}
        self._model.requires_grad_(False)
        self._sizes = [weight.numel() for weight in self._weights.values()]
        first = next(iter(self._weights.values()))
        self.device, self.dtype, self.size = first.device, first.dtype, sum(self._sizes)

        modules = list(_split(self._model))
        uses = [id(weight) for module in modules for weight in module.parameters()]
        # A weight tied across two stages must get the same noise in both.
        tied = len(set(uses)) < len(uses)
        self._stages = [_Stage(module) for module in ([self._model] if tied else modules)]

    def at_prior(self) -> Tensor:
        return torch.zeros(2 * self.size, dtype=self.dtype, device=self.device)

    def moments(self, posterior: Tensor) -> list[Moments]:
        """The posterior as each stage reads it."""
        by_weight = self._by_weight(posterior)
        return [
            {n: by_weight[id(p)] for n, p in stage.module.named_parameters() if id(p) in by_weight}
            for stage in self._stages
        ]

    def outputs(
        self, moments: list[Moments], x: Tensor, generator: torch.Generator, *, separate: bool
    ) -> Tensor:
        """(examples, outputs). With `separate`, no two examples share any noise."""
        # A first layer that works in place must not write into the caller's data.
        x = x.clone()
        for stage, own in zip(self._stages, moments, strict=True):
            x = stage.outputs(own, x, generator, separate=separate)
        return x.reshape(len(x), -1)

    def as_module(self, posterior: Tensor, generator: torch.Generator | None) -> nn.Module:
        """A new model with one draw of the weights, or with their means if there is no noise."""
        model, by_weight = copy.deepcopy(self._model), self._by_weight(posterior)
        for name, weight in self._weights.items():
            mean, std = by_weight[id(weight)]
            drawn = mean if generator is None else mean + std * noise_like(mean, generator)
            model.get_parameter(name).copy_(drawn).requires_grad_()
        return model

    def classes(self, x: Tensor) -> int:
        """How many classes the model scores, after checking that it scores each example alone.

        This trial run also decides the stages, so it comes before any other use.
        """
        with _kernels_for(self._model, x):
            classes = probed_classes(self._model, x)
            if not (self._is_batch_first(x[:1]) and self._is_batch_first(torch.cat([x, x]))):
                self._stages = [_Stage(self._model)]
        return classes

    def _is_batch_first(self, x: Tensor) -> bool:
        """Whether the stages hand on one row an example, which running them apart assumes."""
        count, x = len(x), x.clone()
        for stage in self._stages[:-1]:
            x = stage.module(x)
            if not isinstance(x, Tensor) or x.shape[:1] != (count,):
                return False
        return True

    def _by_weight(self, posterior: Tensor) -> dict[int, tuple[Tensor, Tensor]]:
        means, log_stds = (half.split_with_sizes(self._sizes) for half in posterior.chunk(2))
        return {
            id(weight): (
                weight + self._prior_std * mean.view(weight.shape),
                self._prior_std * log_std.view(weight.shape).exp(),
            )
            for weight, mean, log_std in zip(self._weights.values(), means, log_stds, strict=True)
        }
