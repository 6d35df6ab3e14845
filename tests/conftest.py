import os

import pytest
import torch
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# For xdist's workers and the programs that tests start. By default a thread spins while it waits,
# and on busy cores that makes a small net train many times slower.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture(autouse=True, scope="session")
def one_thread():
    """These nets are so small that a second thread only waits for the first."""
    torch.set_num_threads(1)
