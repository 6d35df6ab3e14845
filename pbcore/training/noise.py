"""Seeded noise for torch. It is apart from `seeds`, which the data sets use without torch."""

import zlib

import torch

from pbcore.training.seeds import Stream, numpy_stream


def torch_stream(
    seed: int, stream: Stream, index: int = 0, device: torch.device | None = None
) -> torch.Generator:
    state = numpy_stream(seed, stream, index).integers(2**63)
    return torch.Generator(device).manual_seed(int(state))


def prediction_stream(
    seed: int, x: torch.Tensor, device: torch.device | None = None
) -> torch.Generator:
    """Noise that depends on the rows too, so that one row a call does not meet one net forever."""
    return torch_stream(seed, Stream.PREDICTION, zlib.crc32(x.cpu().numpy().tobytes()), device)


def noise_like(tensor: torch.Tensor, generator: torch.Generator | None) -> torch.Tensor:
    """Standard normal noise with the shape, type and device of `tensor`."""
    return torch.randn(tensor.shape, generator=generator, dtype=tensor.dtype, device=tensor.device)
