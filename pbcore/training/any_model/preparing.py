"""The private copy of a model that a prior is centred on."""

import math
import pickle
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from pbcore.training.any_model.model_checks import check_structure
from pbcore.training.layers import PACBayesLinear, PACBayesNet
from pbcore.training.modules import is_plain
from pbcore.training.stored_models import copy_model


@dataclass(frozen=True, eq=False)
class OwnPrior:
    """A weight of a `PACBayesLinear`: its prior's σ, and its posterior in units of that."""

    std: float
    mean: Tensor
    log_std: Tensor


class _FormerlyBayesian(nn.Linear):
    """Stands where a `PACBayesLinear` did, and takes the calls that were written for one."""

    def forward(self, x: Tensor, sample: bool = True, generator: object = None) -> Tensor:
        return super().forward(x)


def private_copy(model: nn.Module) -> tuple[nn.Module, dict[str, OwnPrior]]:
    """A deterministic copy in evaluation mode, and the weights that bring a prior of their own."""
    check_structure(model)
    try:
        private = copy_model(model)
    except (TypeError, RuntimeError, pickle.PicklingError) as error:
        raise ValueError(
            f"model cannot be copied: {error}. Remove the attribute that holds that object."
        ) from error
    own: dict[int, OwnPrior] = {}
    private = _plain_module(private, own, {})
    # A model's own train(), which eval() calls, may return nothing.
    private.eval()
    for layer in private.modules():
        if isinstance(layer, nn.Embedding | nn.EmbeddingBag):
            # Every weight gets noise, so no gradient is sparse.
            layer.sparse = False
    return private, {n: own[id(w)] for n, w in private.named_parameters() if id(w) in own}


def _plain_module(
    module: nn.Module,
    own: dict[int, OwnPrior],
    done: dict[nn.Module, nn.Module],
    *,
    direct: bool = True,
) -> nn.Module:
    """Without wrappers that only speed it up, and with each `PACBayesLinear` at its prior's mean.

    `direct` says that the module is called with its input alone. `done` keeps shared layers shared.
    """
    if module in done:
        return done[module]
    result = module
    if isinstance(module, nn.DataParallel | nn.parallel.DistributedDataParallel):
        result = _plain_module(module.module, own, done, direct=direct)
    elif (compiled := module._modules.get("_orig_mod")) is not None:
        result = _plain_module(compiled, own, done, direct=direct)
    elif is_plain(module, PACBayesNet) and direct:
        assert isinstance(module, PACBayesNet)
        result = _plain_module(nn.Sequential(module.hidden, nn.ReLU(), module.output), own, done)
    elif is_plain(module, PACBayesLinear):
        assert isinstance(module, PACBayesLinear)
        result = _at_prior(module, nn.Linear if direct else _FormerlyBayesian, own)
    else:
        for name, child in module._modules.items():
            if child is not None:
                module._modules[name] = _plain_module(
                    child, own, done, direct=type(module) is nn.Sequential
                )
    done[module] = result
    return result


def _at_prior(layer: PACBayesLinear, kind: type[nn.Linear], own: dict[int, OwnPrior]) -> nn.Linear:
    plain = kind(layer.in_features, layer.out_features, device="meta")
    for name in ("weight", "bias"):
        mean, log_std = (getattr(layer, f"{name}_{part}").detach() for part in ("mean", "log_std"))
        setattr(plain, name, weight := nn.Parameter(torch.zeros_like(mean)))
        unit = layer.prior_std
        own[id(weight)] = OwnPrior(unit, mean / unit, log_std - math.log(unit))
    return plain
