"""The private copy of a model that a prior is centred on."""

import math
import pickle
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.modules.batchnorm import _BatchNorm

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
    _check_structure(model)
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


def _check_structure(model: nn.Module) -> None:
    """Refuse a model whose certificate would be false. Checks that need data are in `probes`."""
    if not isinstance(model, nn.Module):
        raise ValueError(f"model must be a torch.nn.Module, got {type(model).__name__}.")
    for name, module in model.named_modules():
        if isinstance(module, torch.jit.ScriptModule):
            raise ValueError(
                "model is TorchScript, whose weights cannot be given noise. Pass the nn.Module "
                "that it was made from, and script the certified net afterwards."
            )
        if isinstance(module, _BatchNorm) and not module.track_running_stats:
            raise ValueError(
                f"model's layer {name!r} normalises by the statistics of each batch, so an answer "
                "depends on other examples. Use track_running_stats=True, or GroupNorm."
            )
        if isinstance(module, nn.Embedding | nn.EmbeddingBag) and module.max_norm is not None:
            raise ValueError(
                f"model's layer {name!r} rewrites its weights as it reads the data, which would "
                "change the prior. Use max_norm=None."
            )
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    if not weights:
        raise ValueError("model has no trainable weights. Set requires_grad on some of them.")
    if any(nn.parameter.is_lazy(weight) for weight in weights):
        raise ValueError("model has lazy layers. Call it once on zeros, to create their weights.")
    for name, weight in model.named_parameters():
        if not weight.detach().isfinite().all():
            raise ValueError(
                f"model's weight {name!r} holds NaN or infinity. Initialise it again, or repeat "
                "the training that diverged at a lower learning rate."
            )
    kinds = {(weight.dtype, weight.device) for weight in weights}
    if len(kinds) > 1 or weights[0].dtype not in (torch.float32, torch.float64):
        found = ", ".join(sorted(f"{dtype} on {device}" for dtype, device in kinds))
        raise ValueError(
            f"model's weights must be float32 or float64 on one device, got {found}. "
            "Call model.float().to(device)."
        )
