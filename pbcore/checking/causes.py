"""The usual reasons why a claim differs from its inputs, each tried as a formula."""

import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pbcore.checking.claims import Claims, Mask
from pbcore.checking.verdicts import agrees
from pbcore.theory.bounds import catoni_envelope, catoni_linear, catoni_linear_best_lambda
from pbcore.theory.catalogue import BOUNDS
from pbcore.validation import Array

_HINDSIGHT = "λ tuned in hindsight (not a proven bound)"


class _Cause(NamedTuple):
    text: str
    formula: Callable[[Claims], Array]
    #: The rows for which it makes sense.
    applies: Mask


def find_causes(claims: Claims, beyond_rounding: Mask) -> dict[int, tuple[str, ...]]:
    """What would explain each of these mismatched claims, by position in the table.

    A cause counts if it gives the claim from the inputs as printed. Only where none does, and
    rounding alone cannot, may it also draw on the rounding of the risk and KL.
    """
    found: dict[int, tuple[str, ...]] = {}

    def record(text: str, rows: Claims, explained: Mask) -> None:
        for row in rows.row[explained].tolist():
            if text not in (texts := found.get(row, ())):
                found[row] = (*texts, text)

    for text, formula, applies in _causes(claims):
        if applies.any():
            value = formula(rows := claims.where(applies))
            record(text, rows, _explains(rows, value, value))
    rest = claims.where(beyond_rounding & ~np.isin(claims.row, list(found)))
    for text, formula, applies in _causes(rest):
        if applies.any():
            rows = rest.where(applies)
            record(text, rows, _explains(rows, *rows.span(formula)))
    return found


def _explains(claims: Claims, low: Array, high: Array) -> Mask:
    # Any slip at all can make a bound vacuous, so a claim of 1 points to none of them.
    return np.asarray(agrees(claims, low, high) & (claims.claimed != 1))


def _causes(claims: Claims) -> Iterator[_Cause]:
    every, sampled = np.ones(len(claims.row), dtype=bool), claims.draws > 0
    yield _Cause("KL given as KL/n", _kl_times_n, every)
    yield _Cause("KL divided by n once too often", _kl_over_n, every)
    yield _Cause("the Monte Carlo step skipped", _without_monte_carlo, sampled)
    yield _Cause("delta including delta_mc", _delta_shared, sampled & _can_share(claims))
    yield _Cause(_HINDSIGHT, _best_catoni, every)
    yield _Cause(_HINDSIGHT, _best_catoni_linear, every)
    yield _Cause("the claim being a percentage without its sign", _percent, claims.claimed > 1)
    for at, bound in enumerate(BOUNDS.values()):
        usable = claims.suffice_for(bound) & (claims.bound != at)
        yield _Cause(f"the formula of {bound.id}", _as_bound(at), usable)


def _kl_times_n(claims: Claims) -> Array:
    return replace(claims, kl=np.minimum(claims.kl * claims.n, sys.float_info.max)).values()


def _kl_over_n(claims: Claims) -> Array:
    return replace(claims, kl=claims.kl / claims.n).values()


def _without_monte_carlo(claims: Claims) -> Array:
    return replace(claims, draws=np.zeros_like(claims.draws)).values()


def _can_share(claims: Claims) -> Mask:
    return claims.delta - claims.delta_mc >= sys.float_info.min


def _delta_shared(claims: Claims) -> Array:
    return replace(claims, delta=claims.delta - claims.delta_mc).values()


def _best_catoni(claims: Claims) -> Array:
    risk = claims.risk_upper()
    return np.asarray(
        catoni_envelope(empirical_risk=risk, kl=claims.kl, n=claims.n, delta=claims.delta)
    )


def _best_catoni_linear(claims: Claims) -> Array:
    risk, kl, n, delta = claims.risk_upper(), claims.kl, claims.n, claims.delta
    lam = catoni_linear_best_lambda(kl=kl, n=n, delta=delta)
    return np.asarray(catoni_linear(empirical_risk=risk, kl=kl, n=n, delta=delta, lam=lam))


def _percent(claims: Claims) -> Array:
    return 100 * claims.values()


def _as_bound(at: int) -> Callable[[Claims], Array]:
    return lambda claims: replace(claims, bound=np.full_like(claims.bound, at)).values()
