"""The usual reasons why a claim differs from its inputs, each tried as a formula."""

import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from pbcore.checking.claims import Claims
from pbcore.checking.verdicts import fits, has_three_digits
from pbcore.theory.bounds import Predictor
from pbcore.theory.bounds.catoni import catoni_envelope, catoni_linear, catoni_linear_best_lambda
from pbcore.theory.catalogue import BOUNDS
from pbcore.theory.inputs import COMMON
from pbcore.theory.validation import Array, Mask

_HINDSIGHT = "λ tuned in hindsight (not a proven bound)"


class _Cause(NamedTuple):
    text: str
    formula: Callable[[Claims], Array]
    #: The rows for which it makes sense.
    applies: Mask


def find_causes(claims: Claims, beyond_rounding: Mask) -> dict[int, tuple[str, ...]]:
    """What would explain each of these mismatched claims, by position in the table.

    A cause counts if it gives the claim from the inputs as printed. Only where none does, and
    rounding alone cannot, may it also draw on the rounding of the risk and KL. One that leaves
    the bound as it is explains nothing.
    """
    found: dict[int, tuple[str, ...]] = {}

    def try_causes(tried: Claims, *, with_rounding: bool) -> None:
        if not len(tried.row):
            return
        for text, formula, applies in _causes(tried):
            if not applies.any():
                continue
            rows = tried.where(applies)
            low, high = rows.span(formula) if with_rounding else [formula(rows)] * 2
            # Any mistake can make a bound vacuous, so a claim of 1 points to none of them.
            rows = rows.where(fits(rows, low, high) & (rows.claimed != 1))
            for row in rows.row[formula(rows) != rows.values()].tolist():
                if text not in (texts := found.get(row, ())):
                    found[row] = (*texts, text)

    try_causes(claims, with_rounding=False)
    unexplained = claims.where(beyond_rounding & ~np.isin(claims.row, list(found)))
    try_causes(unexplained, with_rounding=True)
    return found


def _causes(claims: Claims) -> Iterator[_Cause]:
    every, sampled = np.ones(len(claims.row), dtype=bool), claims.draws > 0
    shared = sampled & (claims.delta - claims.delta_mc >= sys.float_info.min)
    yield _Cause(
        "KL given as KL/n", _with(kl=lambda c: np.minimum(c.kl * c.n, sys.float_info.max)), every
    )
    yield _Cause("KL divided by n once too often", _with(kl=lambda c: c.kl / c.n), every)
    yield _Cause("the Monte Carlo step skipped", _with(draws=lambda c: 0 * c.draws), sampled)
    yield _Cause(
        "δ including the Monte Carlo δ′", _with(delta=lambda c: c.delta - c.delta_mc), shared
    )
    like_catoni = claims.on_gibbs_risk() & claims.use(*COMMON)
    yield _Cause(_HINDSIGHT, _best_catoni, like_catoni)
    yield _Cause(_HINDSIGHT, _best_catoni_linear, like_catoni)
    if not claims.loss.is_rescaled:
        unsigned = "the claim being a percentage without its sign"
        yield _Cause(unsigned, lambda c: 100 * c.values(), claims.claimed > 1)
    for at, bound in enumerate(BOUNDS.values()):
        usable = claims.suffice_for(bound) & (claims.bound != at)
        if bound.covers is Predictor.VOTE:
            # By chance, twice a bound would explain some short claims that are about no vote.
            usable &= ~claims.on_gibbs_risk() | bound.measures_more | has_three_digits(claims)
        yield _Cause(f"the formula of {bound.name}", _as_bound(at), usable)


def _with(**changes: Callable[[Claims], Array]) -> Callable[[Claims], Array]:
    """The formula that recomputes each row's own bound after these changes to its inputs."""

    def formula(claims: Claims) -> Array:
        changed: dict[str, Any] = {name: new(claims) for name, new in changes.items()}
        return replace(claims, **changed).values()

    return formula


def _best_catoni(claims: Claims) -> Array:
    risk = claims.risk_upper()
    return catoni_envelope(empirical_risk=risk, kl=claims.kl, n=claims.n, delta=claims.delta)


def _best_catoni_linear(claims: Claims) -> Array:
    risk, kl, n, delta = claims.risk_upper(), claims.kl, claims.n, claims.delta
    lam = catoni_linear_best_lambda(kl=kl, n=n, delta=delta)
    return catoni_linear(empirical_risk=risk, kl=kl, n=n, delta=delta, lam=lam)


def _as_bound(at: int) -> Callable[[Claims], Array]:
    return lambda claims: replace(claims, bound=np.full_like(claims.bound, at)).values()
