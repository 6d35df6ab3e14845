import math

import pytest

import pbcore


def test_zero_log_zero():
    assert pbcore.bernoulli_kl(0, 0.5) == pytest.approx(math.log(2))
    assert pbcore.bernoulli_kl(0.3, 0) == pbcore.bernoulli_kl(0.3, 1) == math.inf
    assert pbcore.categorical_kl([0.5, 0.5], [1, 0]) == math.inf


def test_posterior_comes_first():
    kl = pbcore.gaussian_kl_isotropic(dim=1, sq_dist=0, var_q=0.01, var_p=1)
    assert kl == pytest.approx(1.807585, abs=1e-6)


def test_exactly_zero_at_the_prior():
    mean, cov = [0.3, -1], [[2, 0.7], [0.7, 1.1]]
    assert pbcore.gaussian_kl_full(mean_q=mean, cov_q=cov, mean_p=mean, cov_p=cov) == 0
    assert pbcore.gaussian_kl_diagonal(mean_q=mean, var_q=0.3, mean_p=mean, var_p=0.3) == 0
    assert pbcore.categorical_kl([0.1, 0.9], [0.1, 0.9]) == 0


@pytest.mark.parametrize(
    ("cov", "reason"),
    [([[1, 2], [2, 1]], "positive definite"), ([[1, 0], [0.5, 1]], "symmetric"), ([[1]], "2 by 2")],
)
def test_a_matrix_that_is_no_covariance_is_refused(cov, reason):
    with pytest.raises(ValueError, match=f"cov_q must be {reason}"):
        pbcore.gaussian_kl_full(mean_q=[0, 0], cov_q=cov, mean_p=[0, 0], cov_p=[[1, 0], [0, 1]])


def test_weights_that_do_not_sum_to_one_are_refused():
    with pytest.raises(ValueError, match="p must be a vector that sums to 1"):
        pbcore.categorical_kl([0.5, 0.5], [0.5, 0.6])
