"""Refusing a model whose weights are not as torch made them, since they may have seen the rows."""

import math

import torch
from torch import Tensor, nn
from torch.nn.modules.conv import _ConvNd
from torch.nn.utils.parametrize import is_parametrized

#: About the chance that one freshly drawn tensor is taken for a trained one.
_UNLIKELY = 1e-9
_ROUNDING = 1e-6
#: Weight normalisation computes these lengths from its directions, which are checked.
_LENGTHS = ("weight_g", "weight.original0")


def fitted_prior_error(sign: str) -> ValueError:
    return ValueError(
        f"model is not a fresh start: {sign}. It is the centre of the prior, so if it was trained "
        "on any of the rows that certify, the certificate would be false. Build it anew; "
        "certify_model can learn a prior with prior_fraction=0.5. If it saw only other rows, or "
        "has an initialiser of its own, pass prior_is_independent=True."
    )


def require_fresh_start(model: nn.Module) -> None:
    """Each tensor of weights must be constant, or look drawn by its layer's own initialiser."""
    fresh: set[Tensor] = set()
    for place, layer in model.named_modules():
        mean = getattr(layer, "running_mean", None)
        if isinstance(mean, Tensor) and mean.any():
            raise fitted_prior_error(f"its layer {place!r} holds running statistics")
        # A Transformer draws its layers' matrices again, and a parametrisation holds its layer's.
        nested = isinstance(layer, nn.Transformer) or is_parametrized(layer)
        fresh |= {weight for weight in layer.parameters(nested) if _looks_drawn_by(layer, weight)}
    for name, weight in model.named_parameters():
        is_constant = (weight == weight.flatten()[:1]).all()
        if not (weight in fresh or is_constant or name.endswith(_LENGTHS)):
            raise fitted_prior_error(f"its weights {name!r} are not as torch initialises them")


def _looks_drawn_by(layer: nn.Module, weight: Tensor) -> bool:
    values = weight.detach().cpu().double().flatten()
    match layer:
        case nn.Linear() | _ConvNd():
            return _is_uniform(values, layer.weight.shape[1:].numel() ** -0.5)
        case nn.Bilinear():
            return _is_uniform(values, layer.in1_features**-0.5)
        case nn.RNNBase() | nn.RNNCellBase():
            return _is_uniform(values, layer.hidden_size**-0.5)
        case nn.MultiheadAttention() | nn.Transformer() if weight.ndim == 2:
            return _is_uniform(values, math.sqrt(6 / sum(weight.shape)))
        case nn.MultiheadAttention() if weight.ndim == 3:
            return _is_evenly_spread(torch.special.ndtr(values * math.sqrt(layer.embed_dim)))
        case nn.Embedding() | nn.EmbeddingBag():
            # The row for padding is 0.
            return _is_evenly_spread(torch.special.ndtr(values[values != 0]))
    return False


def _is_uniform(values: Tensor, limit: float) -> bool:
    """Training soon pushes some weight past the limit, or pulls them all away from it."""
    reach = values.abs().max().item() / limit
    fills_range = _UNLIKELY ** (1 / len(values)) - _ROUNDING <= reach <= 1 + _ROUNDING
    return fills_range and _is_evenly_spread((values / limit + 1) / 2)


def _is_evenly_spread(quantiles: Tensor) -> bool:
    """Kolmogorov and Smirnov's test on [0, 1], at the limit of Dvoretzky, Kiefer and Wolfowitz."""
    count = len(quantiles)
    gaps = quantiles.sort().values - (torch.arange(count, dtype=torch.float64) + 0.5) / count
    return bool((2 * count * gaps.square() <= math.log(2 / _UNLIKELY)).all())
