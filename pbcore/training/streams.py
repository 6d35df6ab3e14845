"""Independent streams of random numbers from one seed. No global generator is ever used."""

from enum import IntEnum

import numpy as np
import torch

from pbcore.arguments import one_number
from pbcore.certificate import SEED


class Stream(IntEnum):
    """What a stream is for. The numbers are part of what a seed means: never reorder them."""

    TRAINING_DATA = 101
    TEST_DATA = 102
    SPLIT = 103
    PRIOR = 104
    TRAINING = 105
    CERTIFICATE = 106
    PROGRESS = 107
    DRAWING = 108
    RISK = 109


def checked_seed(seed: int) -> int:
    return int(one_number("seed", seed, SEED))


def numpy_stream(seed: int, stream: Stream, index: int = 0) -> np.random.Generator:
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(int(stream), index)))


def torch_stream(
    seed: int, stream: Stream, index: int = 0, device: torch.device | None = None
) -> torch.Generator:
    state = numpy_stream(seed, stream, index).integers(2**63)
    return torch.Generator(device).manual_seed(int(state))


def noise_like(tensor: torch.Tensor, generator: torch.Generator | None) -> torch.Tensor:
    """Standard normal noise with the shape, type and device of `tensor`."""
    return torch.randn(tensor.shape, generator=generator, dtype=tensor.dtype, device=tensor.device)
