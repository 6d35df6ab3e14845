import pytest

from pbcore.training import load_dataset


@pytest.fixture(scope="session")
def moons():
    return load_dataset("moons")


@pytest.fixture(scope="session")
def quadrants(moons):
    """The moons' inputs, in four classes."""
    return moons.x_train, 2 * moons.y_train + (moons.x_train[:, 0] > 0)
