"""Adam and SGD on one flat vector.

torch.optim takes over a second to import and updates in place. These return a new vector, so a
snapshot can keep the old one for nothing.
"""

import math

import torch
from torch import Tensor

from pbcore.training.results import Diverged


def require_finite(loss: Tensor, epoch: int, learning_rate: float) -> None:
    """`loss` may be a KL, which is finite only if every mean and variance is."""
    if not math.isfinite(loss.item()):
        raise Diverged(
            f"Training diverged at epoch {epoch}: the weights or their KL grew past any number. "
            f"Try a learning rate below {learning_rate:g}, and check that the inputs are scaled."
        )


class Adam:
    """Kingma and Ba 2015, with torch's default constants. `scale` multiplies each step."""

    def __init__(self, parameters: Tensor, scale: Tensor | float = 1.0) -> None:
        self._scale = scale
        self._mean = torch.zeros_like(parameters)
        self._square = torch.zeros_like(parameters)
        self._steps = 0

    def step(self, parameters: Tensor, gradient: Tensor, rate: float) -> Tensor:
        self._steps += 1
        self._mean.lerp_(gradient, 0.1)
        self._square.mul_(0.999).addcmul_(gradient, gradient, value=0.001)
        size = (self._square / (1 - 0.999**self._steps)).sqrt_().add_(1e-8)
        rate /= 1 - 0.9**self._steps
        return parameters.addcdiv(self._mean * self._scale, size, value=-rate)


class SGD:
    """Momentum 0.9 on weights that are stored in multiples of `unit`."""

    def __init__(self, parameters: Tensor, unit: float) -> None:
        self._unit = unit
        self._velocity = torch.zeros_like(parameters)

    def step(self, parameters: Tensor, gradient: Tensor, rate: float) -> Tensor:
        gradient = gradient / self._unit
        # Clipping lets one learning rate serve 2 features and 1,000.
        self._velocity.mul_(0.9).add_(gradient / gradient.norm().clamp(min=1.0))
        return parameters.add(self._velocity, alpha=-rate / self._unit)


def schedule(fraction: float, warm_up: float) -> float:
    """The learning rate's factor: a slow rise, a plateau, and a decay over the second half."""
    return min(1.0, (fraction / warm_up) ** 2 + 0.01, 2.02 - 2 * fraction)
