import pytest
import torch

from pbcore import load_dataset


@pytest.fixture(scope="session")
def moons():
    return load_dataset("moons")


@pytest.fixture(scope="session")
def quadrants(moons):
    """The moons' inputs, in four classes."""
    return moons.x_train, 2 * moons.y_train + (moons.x_train[:, 0] > 0)


@pytest.fixture(autouse=True)
def seeded_layers():
    with torch.random.fork_rng():
        torch.manual_seed(0)
        yield


@pytest.fixture
def data(moons):
    return torch.from_numpy(moons.x_train), torch.from_numpy(moons.y_train)
