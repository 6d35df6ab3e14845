"""Refusing the models for which a certificate would be false, each with the remedy."""

import torch
from torch import nn
from torch.nn.modules.batchnorm import _BatchNorm


def check_structure(model: nn.Module) -> None:
    """The checks that need no data. Those that do are in `probes`."""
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
