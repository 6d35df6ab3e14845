"""The proof of Maurer's bound as a chain of five quantities, for rules of known true risk.

With f(w) = n·kl(r(w), R(w)), a prior P and a posterior Q, the chain is

    n·kl(r, R) ≤ E_Q f ≤ KL + log E_P e^f ≤ KL + log(ξ(n)/δ) ≤ KL + log(2√n/δ).

The third step is Markov's, and may fail on a share δ of samples. The others always hold.
"""

from dataclasses import dataclass, replace

import numpy as np

from pbcore.theory.bounds.maurer import kl_budget, xi
from pbcore.theory.divergences import bernoulli_kl
from pbcore.theory.gibbs import learn
from pbcore.theory.validation import Array, Value


@dataclass(frozen=True)
class ProofSteps:
    """Each array has an entry for each sample of n examples."""

    n: int
    empirical_risk: Array
    true_risk: Array
    kl: Array
    #: E_Q f and log E_P e^f.
    mean_f: Array
    log_moment: Array

    def chain(self, delta: Value) -> list[Array]:
        """The five quantities. If `delta` is a column, they have a row for each of its values."""
        quantities = (
            self.n * bernoulli_kl(self.empirical_risk, self.true_risk),
            self.mean_f,
            self.kl + self.log_moment,
            self.kl + np.log(xi(self.n) / delta),
            self.n * kl_budget(self.kl, self.n, delta),
        )
        return list(np.broadcast_arrays(*quantities))


def simulate(
    *, true_risks: Array, n: int, lam: float, samples: int, seed: int
) -> tuple[ProofSteps, ProofSteps]:
    """The Gibbs posterior of a uniform prior, over rules that err independently of each other.

    The first result is honest. The second cheats: it takes that posterior as the prior, so KL is 0.
    """
    errors = np.random.default_rng(seed).binomial(n, true_risks, (samples, len(true_risks)))
    uniform = np.full(len(true_risks), 1 / len(true_risks))
    gibbs = learn(empirical_risks=errors / n, true_risks=true_risks, prior=uniform, lam=lam)
    # A rule's f has only n + 1 values, which are quicker to look up than to compute.
    by_errors = np.asarray(n * bernoulli_kl(np.arange(n + 1)[:, None] / n, true_risks))
    f = np.take_along_axis(by_errors, errors, axis=0)
    mean_f, exp_f = (gibbs.posterior * f).sum(axis=-1), np.exp(f)
    honest = ProofSteps(
        n, gibbs.empirical_risk, gibbs.true_risk, gibbs.kl, mean_f, np.log(exp_f.mean(axis=-1))
    )
    log_moment = np.log((gibbs.posterior * exp_f).sum(axis=-1))
    return honest, replace(honest, kl=np.zeros(samples), log_moment=log_moment)
