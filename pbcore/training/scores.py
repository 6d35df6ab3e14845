"""Reading a net's outputs as answers."""

import math

from torch import Tensor
from torch.nn import functional


def class_scores(outputs: Tensor) -> Tensor:
    """One score a class. A single output s becomes (0, s)."""
    return functional.pad(outputs, (1, 0)) if outputs.shape[-1] == 1 else outputs


def leads(scores: Tensor, y: Tensor) -> Tensor:
    """How far each row's own class leads. It is 0 for the label −1, which is never right."""
    own = y.clamp(min=0)[:, None]
    lead = scores.gather(1, own)[:, 0] - scores.scatter(1, own, -math.inf).amax(1)
    return lead.masked_fill(y < 0, 0.0)


def mistakes(outputs: Tensor, y: Tensor) -> Tensor:
    """Whether each row is wrong. So is a tie, a NaN, and every row with the label −1."""
    return ~(leads(class_scores(outputs), y) > 0)
