"""Any bound on the Gibbs risk as a torch loss."""

from collections.abc import Callable
from functools import partial

import numpy as np
import torch
from torch import Tensor

from pbcore.theory.bounds import Predictor
from pbcore.theory.catalogue import FURTHER_INPUTS, find_bound
from pbcore.theory.validation import Array, Domain, Value

#: Sums in single precision can leave their range by this much.
_ROUNDING = 1e-5
_SURROGATE = Domain(
    -_ROUNDING,
    1 + _ROUNDING,
    "lie between 0 and 1",
    "Cross-entropy has no upper limit: use 1 − the softmax probability of the right class.",
)
#: The step of a central difference, relative to the distance from the edge of the range.
_STEP = 1e-4


def _slope(function: Callable[[Array], Value], at: Array, step: Array, top: float) -> Array:
    low, high = np.maximum(at - step, 0), np.minimum(at + step, top)
    return np.asarray((function(high) - function(low)) / (high - low))


def _value_and_slopes(
    bound: Callable[..., Value], risk: Tensor, kl: Tensor
) -> tuple[Value, Array, Array]:
    """The NumPy function's own value, with slopes from differences in double precision.

    So each formula is written once, and the slope at a risk of 0, infinite for most, stays finite.
    """
    r, k = np.broadcast_arrays(*(each.detach().cpu().double().numpy() for each in (risk, kl)))
    r = _SURROGATE.check("empirical_risk", r).clip(0, 1)
    k = np.where((k < 0) & (k > -_ROUNDING), 0, k)
    value = bound(empirical_risk=r, kl=k)
    step = np.maximum(_STEP * np.minimum(r, 1 - r), 1e-8)
    by_risk = _slope(lambda at: bound(empirical_risk=at, kl=k), r, step, 1)
    by_kl = _slope(lambda at: bound(empirical_risk=r, kl=at), k, _STEP * (k + 1), np.inf)
    return value, by_risk, by_kl


def bound_loss(
    bound: str,
    *,
    empirical_risk: Tensor | float,
    kl: Tensor | float,
    n: int,
    delta: float,
    lam: float | None = None,
    **further: float,
) -> Tensor:
    """A bound's formula as a torch loss, differentiable once in the risk and the KL.

    Its value is no certificate, since the risk is a surrogate measured on one batch. For a
    certificate use `GaussianPosterior.certify`.

    The bounds made of kl⁻¹, and Catoni's, flatten out near 1, and their gradients vanish with
    them. From a start with a large KL, train on "pac_bayes_quadratic" or "mcallester".

    Parameters
    ----------
    bound
        The name of a bound in pbcore, such as "maurer". Those on a majority vote are refused.
    empirical_risk
        A smooth stand-in for the error rate, from 0 to 1.
    kl
        KL(Q‖P) in nats, summed over all weights.
    n
        The number of examples in the whole sample, not in the batch.
    delta
        The probability that the bound fails.
    lam, further
        Catoni's λ, and any other input that only some bounds take, such as `variance`. Each is a
        plain number, which gets no gradient. The other bounds ignore them.

    Returns
    -------
    Tensor
        On the device and in the precision of the tensors given.

    Examples
    --------
    >>> risk = torch.tensor(0.1, requires_grad=True)
    >>> loss = bound_loss("maurer", empirical_risk=risk, kl=5.0, n=1000, delta=0.05)
    >>> loss.backward()
    >>> round(loss.item(), 4), round(risk.grad.item(), 2)
    (0.1531, 1.19)
    """
    if unexpected := further.keys() - {each.name for each in FURTHER_INPUTS}:
        raise TypeError(f"got an unexpected keyword argument {min(unexpected)!r}")
    row = find_bound(bound)
    if row.covers is not Predictor.GIBBS:
        raise ValueError(
            f"bound must be one on the Gibbs risk, got {bound!r}, which covers a majority vote. "
            'To train, use one such as "maurer".'
        )
    evaluate = partial(row.evaluate, n=n, delta=delta, lam=lam, **further)
    given = [each for each in (empirical_risk, kl) if isinstance(each, Tensor)]
    floating = [each for each in given if each.is_floating_point()]
    like = max(floating, key=Tensor.element_size, default=torch.zeros((), dtype=torch.float64))
    risk, nats = (
        torch.as_tensor(each, dtype=like.dtype, device=like.device) for each in (empirical_risk, kl)
    )
    value, by_risk, by_kl = map(like.new_tensor, _value_and_slopes(evaluate, risk, nats))
    # Both differences are 0, so they leave the value as it is and give it those slopes.
    return value + by_risk * (risk - risk.detach()) + by_kl * (nats - nats.detach())
