"""Seeded noise for torch. It is apart from `seeds`, which the data sets use without torch."""

import secrets

import torch

from pbcore.training.seeds import Stream, checked_seed, numpy_stream


def torch_stream(
    seed: int, stream: Stream, index: int = 0, device: torch.device | None = None
) -> torch.Generator:
    state = numpy_stream(seed, stream, index).integers(2**63)
    return torch.Generator(device).manual_seed(int(state))


def prediction_stream(seed: int | None, device: torch.device | None = None) -> torch.Generator:
    """Without a seed the noise is new, so that a row that comes again meets another net."""
    seed = secrets.randbits(52) if seed is None else checked_seed(seed)
    return torch_stream(seed, Stream.PREDICTION, device=device)


def noise_like(tensor: torch.Tensor, generator: torch.Generator | None) -> torch.Tensor:
    """Standard normal noise with the shape, type and device of `tensor`."""
    return torch.randn(tensor.shape, generator=generator, dtype=tensor.dtype, device=tensor.device)
