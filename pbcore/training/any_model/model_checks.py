"""Refusing the models for which a certificate would be false, each with the remedy."""

import torch
from torch import Tensor, nn
from torch.nn.modules.batchnorm import _BatchNorm


def check_structure(model: nn.Module) -> None:
    """The checks that need no data."""
    if not isinstance(model, nn.Module):
        raise ValueError(f"model must be a torch.nn.Module, got {type(model).__name__}.")
    for name, module in model.named_modules():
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
    kinds = {(weight.dtype, weight.device) for weight in weights}
    if len(kinds) > 1 or weights[0].dtype not in (torch.float32, torch.float64):
        found = ", ".join(sorted(f"{dtype} on {device}" for dtype, device in kinds))
        raise ValueError(
            f"model's weights must be float32 or float64 on one device, got {found}. "
            "Call model.float().to(device)."
        )


def _tensors(model: nn.Module) -> list[tuple[str, Tensor]]:
    return [*model.named_parameters(), *model.named_buffers()]


def probed_classes(model: nn.Module, x: Tensor) -> int:
    """How many classes the model scores, after checking on `x` that it scores each row alone."""
    before = {name: tensor.clone() for name, tensor in _tensors(model)}
    first, again, alone = (model(part.clone()) for part in (x, x, x[:1]))
    for name, tensor in _tensors(model):
        if name in before and not torch.equal(tensor, before[name]):
            raise ValueError(
                f"model updates its {name!r} as it reads the data, which would change "
                "the prior. Update it only when self.training is true."
            )
    if not isinstance(first, Tensor) or first.ndim not in (1, 2) or len(first) != len(x):
        got = f"shape {tuple(first.shape)}" if isinstance(first, Tensor) else type(first)
        raise ValueError(
            f"model must return scores of shape (examples, classes), got {got} for "
            f"{len(x)} examples. Wrap it in a module that returns the logits."
        )
    if not first.isfinite().all():
        raise ValueError("model returns NaN or infinity. Check its weights and the inputs.")
    # Kernels differ with the batch size, and on a GPU some keep only ten bits.
    tolerance = 0.01 * first.abs().max()
    if (first - again).abs().max() > tolerance / 100:
        raise ValueError(
            "model gives two answers to one input, even in evaluation mode. Use nn.Dropout, "
            "or pass training=self.training to functional dropout."
        )
    if (first[0] - alone.reshape(first[0].shape)).abs().max() > tolerance:
        raise ValueError(
            "model's answer for an example depends on the others in its batch, so it is not "
            "one classifier. Remove what takes statistics over the batch."
        )
    return max(2, first[0].numel())
