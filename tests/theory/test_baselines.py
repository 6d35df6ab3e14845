import numpy as np
import pytest

from pbcore.theory.baselines import clopper_pearson, clopper_pearson_curve


@pytest.mark.parametrize("delta", [1e-6, 0.05, 0.5])
def test_the_drawn_hold_out_bound_lies_just_above_the_checked_one(delta):
    n = np.geomspace(1, 2e11, 30).round()
    errors = np.ceil(np.array([0, 1e-6, 0.02, 0.3, 0.5, 1])[:, None] * n)
    checked = clopper_pearson(errors=errors, n=n, delta=delta)
    drawn = clopper_pearson_curve(errors=errors, n=n, delta=delta)
    assert (checked <= drawn).all() and (drawn <= checked * (1 + 1e-6)).all()
