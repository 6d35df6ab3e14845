"""A model cut into stages, each of which draws its own weight noise in the fastest valid way."""

import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass
from functools import cached_property

import torch
from torch import Tensor, nn
from torch.func import functional_call, vmap
from torch.nn import functional

from pbcore.training.modules import is_plain
from pbcore.training.noise import noise_like

#: Weights that are drawn explicitly at one time, over all the examples of a chunk.
_WEIGHTS_AT_ONCE = 2**22

#: The mean and σ of each random parameter, by its name in the stage.
Moments = dict[str, tuple[Tensor, Tensor]]


def split_into_stages(module: nn.Module) -> Iterator[nn.Module]:
    if is_plain(module, nn.Sequential):
        for child in module._modules.values():
            assert child is not None
            yield from split_into_stages(child)
    else:
        yield module


@dataclass(frozen=True, eq=False)
class Stage:
    module: nn.Module
    #: The last stage may squeeze away the axis of a batch of one.
    last: bool

    def outputs(
        self, moments: Moments, x: Tensor, generator: torch.Generator | None, *, separate: bool
    ) -> Tensor:
        """Certifying needs `separate` weights for each example. Training may share one draw."""
        # Local reparameterisation needs each weight used once an example, so not on sequences.
        if x.ndim == 2 and "weight" in moments and is_plain(self.module, nn.Linear):
            return self._local(moments, x, generator)
        if not separate:
            return self._call(_draw_weights(moments, generator), x)
        weights = sum(mean.numel() for mean, _ in moments.values())
        parts = torch.split(x, max(1, _WEIGHTS_AT_ONCE // max(1, weights)))
        return torch.cat([self._one_by_one(moments, part, generator) for part in parts])

    def _local(self, moments: Moments, x: Tensor, generator: torch.Generator | None) -> Tensor:
        weight, weight_std = moments["weight"]
        fixed_bias = self.module._parameters["bias"]
        bias, bias_std = moments.get("bias", (fixed_bias, None))
        mean = functional.linear(x, weight, bias)
        bias_variance = None if bias_std is None else bias_std.square()
        variance = functional.linear(x.square(), weight_std.square(), bias_variance)
        # The floor keeps the root's gradient finite on an input of zeros.
        std = variance.clamp(min=torch.finfo(variance.dtype).tiny).sqrt()
        return mean + std * noise_like(mean, generator)

    def _one_by_one(self, moments: Moments, x: Tensor, generator: torch.Generator | None) -> Tensor:
        def alone(weights: dict[str, Tensor], example: Tensor) -> Tensor:
            outputs = self._call(weights, example[None])
            return outputs.reshape(-1) if self.last else outputs[0]

        stacked = {name: (m.expand(len(x), *m.shape), s) for name, (m, s) in moments.items()}
        weights = _draw_weights(stacked, generator)
        if not any(isinstance(part, _UNBATCHED) for part in self.module.modules()):
            # vmap cannot follow control flow that depends on the data; the loop below can.
            with suppress(RuntimeError), warnings.catch_warnings():
                warnings.filterwarnings("ignore", "There is a performance drop")
                outputs: Tensor = vmap(alone)(weights, x.clone())
                return outputs
        each = ({name: drawn[row] for name, drawn in weights.items()} for row in range(len(x)))
        return torch.stack([alone(own, example) for own, example in zip(each, x, strict=True)])

    def _call(self, weights: dict[str, Tensor], x: Tensor) -> Tensor:
        placed = {place: weights[name] for place, name in self._places.items() if name in weights}
        with kernels_for(self.module, x):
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


#: vmap has no rule for their fused kernels, and would only loop.
_UNBATCHED = (nn.RNNBase, nn.RNNCellBase, nn.MultiheadAttention)


def kernels_for(module: nn.Module, x: Tensor) -> AbstractContextManager[object]:
    """cuDNN's recurrent layers have no gradient in evaluation mode, so they go without it."""
    if x.is_cuda and any(isinstance(part, nn.RNNBase) for part in module.modules()):
        return torch.backends.cudnn.flags(enabled=False)
    return nullcontext()


def _draw_weights(moments: Moments, generator: torch.Generator | None) -> dict[str, Tensor]:
    return {name: m + s * noise_like(m, generator) for name, (m, s) in moments.items()}
