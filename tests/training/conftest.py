import pytest
import torch

from pbcore.training import load_dataset


@pytest.fixture(autouse=True, scope="module")
def one_thread():
    """These nets are so small that a second thread only waits for the first."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(before)


@pytest.fixture(scope="session")
def moons():
    return load_dataset("moons")


@pytest.fixture(scope="session")
def quadrants(moons):
    """The moons' inputs, in four classes."""
    return moons.x_train, 2 * moons.y_train + (moons.x_train[:, 0] > 0)
