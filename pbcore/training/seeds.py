"""Independent streams of random numbers from one seed. No global generator is ever used."""

from enum import IntEnum

import numpy as np

from pbcore.theory.arguments import checked_number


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
    ONE_NET = 110
    PREDICTION = 111
    PROBE = 112


def checked_seed(seed: int) -> int:
    return int(checked_number("seed", seed))


def numpy_stream(seed: int, stream: Stream, index: int = 0) -> np.random.Generator:
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(int(stream), index)))
