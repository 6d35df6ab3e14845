"""Reading a net's outputs as answers."""

import math

from torch import Tensor
from torch.nn import functional


def class_scores(outputs: Tensor) -> Tensor:
    """One score a class. A single output s becomes (0, s)."""
    return functional.pad(outputs, (1, 0)) if outputs.shape[-1] == 1 else outputs


def mistakes(outputs: Tensor, y: Tensor) -> Tensor:
    """Whether each row is wrong. So is a tie, a NaN, and every row with the label −1."""
    scores = class_scores(outputs)
    own = y.clamp(min=0)[:, None]
    rival = scores.scatter(1, own, -math.inf).amax(1)
    return ~(scores.gather(1, own)[:, 0] > rival) | (y < 0)
