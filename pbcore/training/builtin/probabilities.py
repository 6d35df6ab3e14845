"""A posterior's class probabilities, smooth and quick enough to draw every frame."""

import torch
from torch import Tensor
from torch.nn import functional

from pbcore.training.builtin.network import Network
from pbcore.training.builtin.risks import margin
from pbcore.training.scores import class_scores

_HIDDEN_DRAWS = 16
_OUTPUT_DRAWS = 8


def class_probabilities(network: Network, x: Tensor, generator: torch.Generator) -> Tensor:
    """How often a net drawn from the posterior answers each class. An approximation."""
    if network.classes == 2:
        second = torch.special.ndtr(_two_class_margin(network, x))
        return torch.stack([1 - second, second], 1)
    votes = torch.zeros(len(x), network.classes, dtype=torch.float32)
    inputs = network.inputs(x)
    for _ in range(_HIDDEN_DRAWS):
        activations = network.activate(inputs @ network.hidden.draw(generator).T)
        weights = torch.cat([network.output.draw(generator) for _ in range(_OUTPUT_DRAWS)])
        scores = network.read_out(activations, weights).view(len(x), _OUTPUT_DRAWS, -1)
        winners = scores.argmax(2)
        votes.scatter_add_(1, winners, torch.ones_like(winners, dtype=torch.float32))
    return votes / (_HIDDEN_DRAWS * _OUTPUT_DRAWS)


def _two_class_margin(network: Network, x: Tensor) -> Tensor:
    """The margin if the score were Gaussian, as a sum over independent hidden units nearly is."""
    mean, std = network.preactivations(x)
    if std is None:
        return margin(*network.output_moments(mean))
    # Two points, one σ either side, give each unit's mean and spread.
    high, low = network.activate(mean + std), network.activate(mean.sub_(std))
    half_range = (high - low).mul_(0.5)
    score, variance = network.output.moments(network.features(low + half_range))
    weight, weight_variance = _unrotated_moments(network)
    lead = class_scores(weight).diff(dim=1)[:, 0]
    from_hidden = half_range.square_() @ (lead.square() + weight_variance.sum(1))[:-1]
    return margin(score, variance + functional.pad(from_hidden[:, None], (0, score.shape[1] - 1)))


def _unrotated_moments(network: Network) -> tuple[Tensor, Tensor]:
    """The mean and variance of the weight from each hidden unit to each output."""
    if network.projection is not None:
        return network.output.moments(network.projection)
    assert network.output.std is not None
    return network.output.mean.T, network.output.std.square().T
