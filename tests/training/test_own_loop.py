import copy
import math

import pytest
import torch
from torch import nn

import pbcore
from pbcore import GaussianPosterior, bound_loss, certify_model
from pbcore.theory.bounds.maurer import kl_budget
from pbcore.theory.catalogue import BOUNDS
from pbcore.training.noise import torch_stream
from pbcore.training.objectives import OBJECTIVES
from pbcore.training.seeds import Stream
from tests.bound_inputs import ON_GIBBS
from tests.training.models import QUICK, dense

SAMPLE = {"n": 1000, "delta": 0.05, "lam": 300}


def tracked(*values):
    return [torch.tensor(each, dtype=torch.float64, requires_grad=True) for each in values]


@pytest.mark.parametrize("bound", ON_GIBBS)
def test_the_loss_is_the_bound_and_its_gradient_is_that_of_finite_differences(bound):
    def loss(risk, kl):
        return bound_loss(bound, empirical_risk=risk, kl=kl, **SAMPLE)

    risk, kl = tracked([0.001, 0.1, 0.7], [[0.5], [40.0]])
    assert loss(risk, kl)[1, 1].item() == BOUNDS[bound].evaluate(
        empirical_risk=0.1, kl=40, **SAMPLE
    )
    assert torch.autograd.gradcheck(loss, (risk, kl), atol=1e-8, rtol=1e-5)


@pytest.mark.parametrize(("q", "nats"), [(1e-3, 0.1), (0.1, 5), (0.9, 300)])
def test_maurers_gradient_is_the_closed_form(q, nats):
    risk, kl = tracked(q, nats)
    bound_loss("maurer", empirical_risk=risk, kl=kl, **SAMPLE).backward()
    # From differentiating kl(q, p) = budget.
    p = pbcore.kl_inverse(q, kl_budget(nats, 1000, 0.05))
    by_budget = p * (1 - p) / (p - q)
    expected = by_budget * math.log(p * (1 - q) / (q * (1 - p))), by_budget / 1000
    assert (risk.grad.item(), kl.grad.item()) == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize("bound", ON_GIBBS)
def test_the_gradient_is_finite_at_the_edges_and_where_the_bound_is_flat(bound):
    risk = torch.tensor([0.0, 1e-30, 0.5, 1.0], requires_grad=True)
    kl = torch.tensor([[-1e-8], [0.0], [1e9]], requires_grad=True)
    loss = bound_loss(bound, empirical_risk=risk, kl=kl, **SAMPLE)
    loss.sum().backward()
    assert loss.dtype == torch.float32 and risk.grad[0] > 0
    assert risk.grad.isfinite().all() and kl.grad.isfinite().all()


def test_a_variance_is_taken_and_a_vote_is_refused():
    given = {"empirical_risk": 0.1, "kl": 5.0, "n": 1000, "delta": 0.05, "variance": 0.02}
    loss = bound_loss("unexpected_bernstein", **given)
    assert loss.item() == pbcore.unexpected_bernstein(**given)
    with pytest.raises(ValueError, match="'tandem', which covers a majority vote"):
        bound_loss("tandem", **given, tandem_risk=0.04)


def test_each_misuse_names_the_way_out():
    risk, high = tracked(0.1, 2.3)
    with pytest.raises(ValueError, match=r"empirical_risk is a tensor.*pbcore\.bound_loss"):
        pbcore.maurer(empirical_risk=risk, kl=5, n=1000, delta=0.05)
    with pytest.raises(ValueError, match="bound_loss"):
        pbcore.kl_inverse([risk], 0.1)
    with pytest.raises(ValueError, match="Cross-entropy has no upper limit"):
        bound_loss("maurer", empirical_risk=high, kl=5, **SAMPLE)
    with pytest.raises(ValueError, match="lam must"):
        bound_loss("catoni", empirical_risk=risk, kl=5, n=1000, delta=0.05)


def trained(posterior, x, y, steps):
    optimiser = torch.optim.Adam(posterior.parameters(), lr=0.03)
    for _ in range(steps):
        risk = 1 - (4 * posterior(x)).softmax(1).gather(1, y[:, None]).mean()
        loss = bound_loss("maurer", empirical_risk=risk, kl=posterior.kl(), n=len(y), delta=0.05)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    return posterior


def test_a_loop_of_ones_own_earns_both_certificates(data, moons):
    model = dense()
    before = copy.deepcopy(model.state_dict())
    posterior = GaussianPosterior(model, prior_std=0.4)
    assert posterior.kl() == 0
    certificate = trained(posterior, *data, 100).certify(data, draws=10_000)
    assert certificate.kl == pytest.approx(posterior.kl().item(), rel=1e-5)
    one = posterior.certify_draw(data)
    assert one.risk(moons.x_test, moons.y_test) < one.certificate.value < 0.5
    assert certificate.empirical_risk < 0.25 < certificate.value < 0.5
    assert all(torch.equal(before[name], value) for name, value in model.state_dict().items())


def test_repeated_calls_share_delta_even_after_a_checkpoint_or_a_copy(data):
    posterior = GaussianPosterior(dense(), prior_std=0.4)
    checkpoint, estimates, draws = copy.deepcopy(posterior.state_dict()), [], []
    for _ in range(5):
        posterior.load_state_dict(checkpoint)
        posterior = trained(copy.deepcopy(posterior), *data, 2)
        estimates.append(posterior.certify(data, draws=140))
        draws.append(posterior.certify_draw(data).certificate)
    assert [each.evaluations for each in estimates] == [2, 6, 12, 20, 30]
    assert sum(math.exp(-each.penalty) for each in draws) == pytest.approx(0.98)
    assert posterior.certify(data, draws=140) == estimates[-1]
    assert posterior.certify_draw(data).certificate == draws[-1]
    assert posterior.certify_draw(data, seed=1).certificate.penalty > draws[-1].penalty


def test_a_later_call_never_reuses_noise_that_could_have_shaped_the_posterior(data):
    posterior = GaussianPosterior(dense(), prior_std=1.0)
    first = posterior.certify(data, draws=1400), posterior.certify_draw(data)
    posterior.shift.data += 1e-7
    assert abs(posterior.certify(data, draws=1400).empirical_risk - first[0].empirical_risk) > 1e-3
    assert not torch.allclose(
        posterior.certify_draw(data).model[0].weight, first[1].model[0].weight, atol=0.1
    )


def test_the_same_rows_in_another_order_are_another_estimate(data):
    posterior = GaussianPosterior(dense(), prior_std=1.0)
    orders = data, [each.flip(0) for each in data], data
    assert [posterior.certify(rows, draws=140).evaluations for rows in orders] == [2, 6, 2]


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_a_posterior_cast_to_half_precision_is_refused(dtype, data):
    with pytest.raises(ValueError, match="must be float32 or float64"):
        GaussianPosterior(dense(), prior_std=0.3).to(dtype).certify(data)


def test_mixed_precision_round_a_call_does_not_change_what_is_certified(data):
    model = nn.Linear(2, 2)
    # In bfloat16 these biases swallow the rest of both scores, and every row is a tie.
    nn.init.constant_(model.bias, 10_000)

    def results():
        posterior = GaussianPosterior(model, prior_std=0.3, prior_is_independent=True)
        one = posterior.certify_draw(data)
        return posterior.certify(data, draws=140), one.certificate, one.risk(*data)

    expected = results()
    with torch.autocast("cpu"):
        assert results() == expected


def test_nothing_done_to_the_module_reaches_the_prior(data):
    posterior = GaussianPosterior(nn.Sequential(nn.Linear(2, 2), nn.BatchNorm1d(2), nn.Dropout()))
    posterior.train().requires_grad_().double()(data[0] + 100)
    assert list(posterior.state_dict()) == ["shift", "log_std_ratio", "_extra_state"]
    with pytest.raises(ValueError, match="round other weights"):
        GaussianPosterior(dense()).load_state_dict(GaussianPosterior(dense()).state_dict())
    mean = posterior.mean()
    assert not mean.training and not mean[1].running_mean.any()
    assert mean[0].weight.dtype == torch.float64


def test_a_diverged_posterior_is_named_as_such(data):
    posterior = GaussianPosterior(dense())
    posterior.shift.data[0] = math.nan
    with pytest.raises(pbcore.Diverged):
        posterior.certify(data)


@pytest.mark.parametrize("objective", OBJECTIVES)
def test_every_objective_trains(objective, data):
    certificate = certify_model(dense(), data, objective=objective, **QUICK).certificate
    assert certificate.empirical_risk < 0.35 and certificate.bound == OBJECTIVES[objective].bound
    assert pbcore.Certificate.from_json(certificate.to_json()) == certificate


def test_a_learned_prior_owes_nothing_to_the_rows_that_certify(data):
    model = nn.Sequential(nn.Linear(2, 8), nn.BatchNorm1d(8), nn.Dropout(0.1), nn.Linear(8, 2))
    settings = QUICK | {"prior_fraction": 0.4, "prior_steps": 60, "steps": 0, "objective": "catoni"}
    (x, y), state = (each.clone() for each in data), torch.get_rng_state()
    before = certify_model(model, (x, y), **settings)
    assert torch.equal(state, torch.get_rng_state())

    order = torch.randperm(140, generator=torch_stream(0, Stream.SPLIT))
    x[order[56:]], y[order[56:]] = 3 * x[order[56:]], 1 - y[order[56:]]
    after = certify_model(model, (x, y), **settings)
    priors = [each.mean().state_dict() for each in (before, after)]
    assert all(torch.equal(priors[0][name], priors[1][name]) for name in priors[0])
    assert before.certificate.settings == after.certificate.settings
    assert (before.certificate.lam, before.certificate.n) == (after.certificate.lam, 84)
    errors = int((after.mean()(x[order[56:]]).argmax(1) != y[order[56:]]).sum())
    assert after.holdout_bound() == pbcore.clopper_pearson(errors=errors, n=84, delta=0.05)
    assert before.certificate.value < 0.5 < after.certificate.value


@pytest.mark.parametrize("fraction", [0.01, 1, 2])
def test_a_prior_fraction_must_leave_rows_on_both_sides(fraction, data):
    with pytest.raises(ValueError, match=r"^prior_fraction must"):
        certify_model(dense(), data, prior_fraction=fraction)
