"""Plain torch modules, and their description as data, so that a saved file holds no code."""

import inspect
from typing import Any

import torch
from torch import Tensor, nn

from pbcore.training.scores import class_scores


class Sine(nn.Module):
    """The activation sin(x)."""

    def forward(self, x: Tensor) -> Tensor:
        return x.sin()


class ClassScores(nn.Module):
    """Reshapes any outputs to (rows, classes). A single logit s becomes (0, s)."""

    def __init__(self, outputs: int) -> None:
        super().__init__()
        self.outputs = outputs

    def forward(self, x: Tensor) -> Tensor:
        return class_scores(x.reshape(-1, self.outputs))


_TORCH_LAYERS = """
    Linear Conv1d Conv2d Conv3d Embedding BatchNorm1d BatchNorm2d BatchNorm3d GroupNorm LayerNorm
    MaxPool1d MaxPool2d MaxPool3d AvgPool1d AvgPool2d AvgPool3d AdaptiveAvgPool1d AdaptiveAvgPool2d
    AdaptiveMaxPool1d AdaptiveMaxPool2d Flatten Unflatten Identity Dropout Dropout1d Dropout2d
    ReLU LeakyReLU ELU GELU SiLU Tanh Sigmoid Softplus Softmax LogSoftmax
"""
#: The only classes that a file can name.
_LAYERS: dict[str, type[nn.Module]] = {
    kind.__name__: kind
    for kind in (Sine, ClassScores, *(getattr(nn, name) for name in _TORCH_LAYERS.split()))
}


def own_precision(device: torch.device) -> torch.autocast:
    """Suspends a caller's mixed precision, under which a model is another function."""
    return torch.autocast(device.type, enabled=False)


def is_plain(module: nn.Module, kind: type[nn.Module] | None) -> bool:
    """Whether the module does what `kind` does: no subclass, hook or patch can change it."""
    hooked = module._forward_hooks or module._forward_pre_hooks or "forward" in vars(module)
    return type(module) is kind and not hooked


def nesting_encoders(model: nn.Module) -> list[nn.TransformerEncoder]:
    """The encoders that give 0 at padded places, but only when no gradient is needed."""
    encoders = (each for each in model.modules() if isinstance(each, nn.TransformerEncoder))
    return [each for each in encoders if each.use_nested_tensor]


def avoid_nested_tensors(model: nn.Module) -> None:
    """Make those encoders one function: the one that they are in training."""
    for encoder in nesting_encoders(model):
        encoder.use_nested_tensor = False


def describe_module(module: nn.Module) -> dict[str, Any] | None:
    """A Sequential of standard layers as JSON, without its weights. None for any other module."""
    if is_plain(module, nn.Sequential):
        parts = module._modules.items()
        layers = {name: describe_module(part) for name, part in parts if part is not None}
        return {"layers": layers} if all(layers.values()) else None
    name = type(module).__name__
    if not is_plain(module, _LAYERS.get(name)):
        return None
    names = inspect.signature(type(module)).parameters
    arguments = {name: getattr(module, name) for name in names if hasattr(module, name)}
    if "bias" in arguments:
        arguments["bias"] = arguments["bias"] is not None
    return {"layer": name, "arguments": arguments}


def build_module(description: dict[str, Any]) -> nn.Module:
    """The module that `describe_module` gave this for. Its weights are yet to be assigned."""
    if "layers" in description:
        sequence = nn.Sequential()
        for name, part in description["layers"].items():
            sequence.add_module(name, build_module(part))
        return sequence
    kind = _LAYERS[description["layer"]]
    # Layers gain arguments between releases of torch. If one that is left out here mattered, the
    # weights do not fit or the answers differ, and loading refuses both.
    arguments = {
        name: tuple(value) if isinstance(value, list) else value
        for name, value in description["arguments"].items()
        if name in inspect.signature(kind).parameters
    }
    # The meta device allocates nothing, and leaves the global random numbers alone.
    with torch.device("meta"):
        return kind(**arguments)
