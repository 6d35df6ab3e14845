"""What a user's type checker must see. mypy checks this file, and pytest does not run it."""

from typing import assert_type

import numpy as np

import pbcore
from pbcore.theory.validation import Array

assert_type(pbcore.maurer(empirical_risk=0.1, kl=5, n=1000, delta=0.05), float)
assert_type(pbcore.maurer(empirical_risk=np.float32(0.1), kl=5, n=np.int64(9), delta=0.05), float)
assert_type(pbcore.maurer(empirical_risk=0.1, kl=5, n=[10, 100], delta=0.05), Array)
assert_type(pbcore.kl_inverse(0.1, 0.05), float)
assert_type(pbcore.kl_inverse(np.linspace(0, 1, 5), 0.05), Array)
