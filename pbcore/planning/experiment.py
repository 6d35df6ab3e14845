"""The certificate to expect from an experiment, and what to fix before running it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pbcore.theory.arguments import checked_number, describe
from pbcore.theory.bounds.catoni import catoni_best_lambda
from pbcore.theory.bounds.maurer import kl_budget
from pbcore.theory.kl_inverse import kl_inverse
from pbcore.theory.validation import Array, Value, one_number, unwrap, whole_from

_DRAWS = whole_from(0, "Pass the number of independent evaluations, or 0 if the error is exact.")


@dataclass(frozen=True)
class ExperimentPlan:
    """What `plan_experiment` expects of an experiment, and what to fix before running it.

    Attributes
    ----------
    value
        Maurer's bound if the guesses come true. It is a forecast, and **not a proven bound**.
    n
        The rows that certify. No prior may see them.
    delta_bound, delta_mc
        The δ for the bound and for the Monte Carlo step, which add up to `delta`. The priors share
        each of them equally.
    lam
        The λ to fix if you take Catoni's bound in place of Maurer's.

    Examples
    --------
    >>> plan_experiment(rows=2000, prior_fraction=0.25, empirical_risk=0.05, kl=20, delta=0.05).n
    1500
    """

    value: float
    n: int
    delta_bound: float
    delta_mc: float
    lam: float


@dataclass(frozen=True, kw_only=True)
class Experiment:
    """The arguments of `plan_experiment`. One may be a column, and each result then is too."""

    rows: Value
    prior_fraction: Value
    priors: Value
    draws: Value
    empirical_risk: Value
    kl: Value
    delta: Value

    @cached_property
    def n(self) -> Value:
        return unwrap(np.maximum(self.rows - np.round(self.rows * self.prior_fraction), 1))

    @cached_property
    def delta_mc(self) -> Value:
        """The best δ′, in thousandths of δ so that it can be written down exactly."""
        best = np.array([500])
        for step in (100, 10, 1):
            tried = np.clip(best + step * np.arange(-9, 10), 1, 999)
            forecasts = self.forecast(self.delta * tried / 1000)
            at = np.argmin(forecasts, axis=-1, keepdims=True)
            best = np.take_along_axis(np.broadcast_to(tried, np.shape(forecasts)), at, axis=-1)
        found = np.where(self.draws > 0, self.delta * best / 1000, 0)
        return found if found.ndim == 2 else float(found[0])

    @cached_property
    def value(self) -> Value:
        return self.forecast(self.delta_mc)

    @cached_property
    def lam(self) -> Value:
        """Catoni's best λ for the guesses. That is ∞ for no errors, so half of one is assumed."""
        risk = np.clip(self._risk_upper(self.delta_mc), 0.5 / self.n, 1 - 0.5 / self.n)
        kl, delta = self.kl + np.log(self.priors), self.delta - self.delta_mc
        return catoni_best_lambda(empirical_risk=risk, kl=kl, n=self.n, delta=delta)

    @np.errstate(divide="ignore", invalid="ignore")
    def _sampling_budget(self, delta_mc: Value) -> Array:
        budget = (np.log(2 * self.priors) - np.log(delta_mc)) / self.draws
        return np.where(self.draws > 0, budget, 0)

    def _risk_upper(self, delta_mc: Value) -> Value:
        return kl_inverse(self.empirical_risk, self._sampling_budget(delta_mc))

    def _budget(self, delta_mc: Value) -> Array:
        return kl_budget(self.kl + np.log(self.priors), self.n, self.delta - delta_mc)

    def forecast(self, delta_mc: Value) -> Value:
        """The certificate to expect if this much of δ goes to the draws."""
        return kl_inverse(self._risk_upper(delta_mc), self._budget(delta_mc))

    def running_totals(self) -> list[Value]:
        """The error, then with the draws, a finite sample, the search among priors and KL."""
        free = replace(self, priors=1, kl=0)
        bounds = (each.forecast(self.delta_mc) for each in (free, replace(self, kl=0)))
        return [self.empirical_risk, free._risk_upper(self.delta_mc), *bounds, self.value]

    def break_even_kl(self, prior_fraction: Value) -> Array:
        """The KL at which another share has the same forecast, or NaN if even 0 is too much."""
        other = replace(self, prior_fraction=prior_fraction, kl=0)
        kl = other.n * (self._budget(self.delta_mc) - other._budget(self.delta_mc))
        return np.where(kl >= 0, kl, np.nan)

    def risk_allowed(self, kl: Value, target: Value) -> Array:
        """The highest error that meets `target` at another KL, or NaN if even 0 is too high."""
        upper = _highest_risk(target, replace(self, kl=kl)._budget(self.delta_mc))
        return _highest_risk(upper, self._sampling_budget(self.delta_mc))


@np.errstate(divide="ignore", invalid="ignore")
def _highest_risk(p: Value, budget: Value) -> Array:
    """The q with kl⁻¹(q, budget) = p, or NaN. A search would make a drag twice as dear.

    The start is under it, since kl(q, p) ≥ (p − q)²/2p. kl is convex, so Newton's steps stay under.
    """
    q = np.maximum(p - np.sqrt(2 * p * budget), 1e-300)
    for _ in range(10):
        of_errors, of_rest = np.log(q / p), np.log1p((p - q) / (1 - p))
        q = q + (q * of_errors + (1 - q) * of_rest - budget) / (of_rest - of_errors)
    return np.where(budget == 0, p, np.where(q >= 0, q, np.nan))


@describe(
    rows="All the labelled examples that you have.",
    prior_fraction="The share of them that trains the prior, from 0 to below 1.",
    priors="How many priors you will try. They are listed before any result is seen.",
    draws="The independent evaluations that will estimate the training error, as in "
    "`monte_carlo_upper`. 0 or None if it will be exact.",
    empirical_risk="Your guess of the training error, averaged over the posterior.",
    kl="Your guess of KL(Q‖P), in nats.",
    delta="The total probability of failure, for the bound and the draws together.",
)
def plan_experiment(
    *,
    rows: int,
    prior_fraction: float = 0,
    priors: int = 1,
    draws: int | None = None,
    empirical_risk: float,
    kl: float,
    delta: float,
) -> ExperimentPlan:
    """Forecast the certificate of an experiment, and choose its split of δ and its λ.

    With n = rows·(1 − prior_fraction), the bounds of Maurer (2004) and of Langford and Caruana
    (2001) would give

        kl⁻¹(upper, (kl + log(priors) + log(2√n/delta_bound))/n),
        upper = kl⁻¹(empirical_risk, log(2·priors/delta_mc)/draws).

    Here kl⁻¹ is `kl_inverse`. The split of delta into delta_bound and delta_mc, and Catoni's λ, are
    the best for your guesses. They stay valid whatever the run gives, provided that the guesses
    did not come from the n rows.

    Returns
    -------
    ExperimentPlan
        The forecast, which is **not a proven bound**, and the numbers to fix.

    Examples
    --------
    >>> plan = plan_experiment(
    ...     rows=60_000, prior_fraction=0.5, priors=10, draws=1000,
    ...     empirical_risk=0.02, kl=100, delta=0.05,
    ... )
    >>> round(plan.value, 6), plan.n, round(plan.delta_mc, 6)
    (0.058763, 30000, 0.04805)
    """
    given = {"rows": rows, "prior_fraction": prior_fraction, "priors": priors}
    given |= {"empirical_risk": empirical_risk, "kl": kl, "delta": delta}
    experiment = Experiment(
        **{name: checked_number(name, value) for name, value in given.items()},
        draws=one_number("draws", 0 if draws is None else draws, _DRAWS),
    )
    if round(rows * prior_fraction) >= rows:
        raise ValueError(
            f"prior_fraction must leave a row to certify, got {prior_fraction} of {rows}. Lower it."
        )
    delta_mc = float(experiment.delta_mc)
    return ExperimentPlan(
        value=float(experiment.value),
        n=int(experiment.n),
        delta_bound=float(delta) - delta_mc,
        delta_mc=delta_mc,
        lam=float(experiment.lam),
    )
