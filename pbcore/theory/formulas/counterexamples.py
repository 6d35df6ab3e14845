"""A search for a world in which a formula fails more often than its δ allows.

In both worlds every rule has the same true risk, and errs independently of the others. Every
failure probability is a finite sum, and none is simulated.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import product

import numpy as np

from pbcore.rounding import readable
from pbcore.theory.divergences import bernoulli_kl
from pbcore.theory.validation import Array, Value

# In each list the values that make the simplest story come first.
_RULES = (1, 2, 5, 20, 100, 1000, 10**6, 10**12, 10**30)
_DELTAS = (0.05, 0.25, 0.001, 1e-9)
_SIZES = (1000, 100, 20, 10, 300, 50)
#: A formula with a fixed λ is tight, and so can fail, only in a narrow band of n and of risks.
_STEPS = [step * 10**power for power in range(8) for step in (10, 15, 20, 30, 50, 70)]
_TILTED_SIZES = tuple(dict.fromkeys([*_SIZES, 10_000, 10**6, *_STEPS, 10**9]))
_EVERY_TWENTIETH = np.arange(1, 20) / 20
_ROUND_RISKS = np.array([0.1, 0.2, 0.5, 0.3, 0.4, 0.05, 0.02, 0.01, 0.001, 0.7, 0.9, 0.99])
_TILTED_RISKS = np.array([0, 0.1, 0.01, 0.3, 0.45, 0.8])
_MOST_RISKS = 100
#: A failure probability must exceed δ by this factor, so that rounding never decides.
_CLEARLY = 1.01
#: Past this factor a failure makes a better story.
_GLARING = 2

_NONE_FOUND = (
    f"No counterexample was found. The search took the best of 1 to 10³⁰ equal rules on "
    f"{min(_SIZES)} to {max(_SIZES):,} examples, and posteriors that memorise up to "
    f"{max(_TILTED_SIZES):,} examples, with δ from {readable(min(_DELTAS))} to {max(_DELTAS)}. "
    "That is no proof: the formula may fail in a world that was not tried."
)


@dataclass(frozen=True, eq=False)
class Counterexample:
    """A world in which a formula fails too often, from `find_counterexample`. Print it to read it.

    Attributes
    ----------
    n, delta, kl
        The inputs that the formula gets in this world.
    true_risk
        That of every rule, and so of the posterior.
    failure_probability
        The share of samples on which the formula is below `true_risk`. It exceeds `delta`.
    rules
        The posterior is the best of this many rules. With None, it memorises the sample.
    empirical_risk
        The likeliest one among the samples on which the formula fails.
    values, chances
        Each value that the formula can take, and its probability.

    Examples
    --------
    >>> found = find_counterexample(lambda empirical_risk, kl, n, delta: empirical_risk)
    >>> found.rules, found.n, found.true_risk, round(found.failure_probability, 2)
    (1, 1000, 0.1, 0.48)
    """

    n: int
    delta: float
    kl: float
    true_risk: float
    failure_probability: float
    rules: int | None
    empirical_risk: float
    values: Array = field(repr=False)
    chances: Array = field(repr=False)

    def __str__(self) -> str:
        risk, examples = _percent(self.true_risk), f"{self.n:,} examples"
        world = f"Take one rule that errs {risk} of the time, and {examples}."
        if self.rules is None:
            world = (
                f"Take a prior that errs on each point with a chance of {risk}, and {examples}. "
                f"Let the posterior memorise them, down to a training error of "
                f"{_percent(self.empirical_risk)}. That costs a KL of {self.kl:,.2f}, and leaves "
                f"the true error at {risk}."
            )
        elif self.rules > 1:
            world = (
                f"Take {readable(self.rules)} rules that each err {risk} of the time, "
                f"independently, and keep the best on {examples}. That costs a KL of {self.kl:.2f}."
            )
        chance = self.failure_probability
        share = "nearly all" if chance > 0.999 else f"{100 * chance:.3g}% of"
        return (
            f"{world} Your formula promises less than {risk} on {share} samples, and δ allows "
            f"{_percent(self.delta)}."
        )


def _percent(share: float) -> str:
    return f"{100 * share:.6g}%"


def find_counterexample(formula: Callable[..., Value], **further: float) -> Counterexample | None:
    """Search for a world in which `formula` is below the true risk more often than δ allows.

    One world has M equal rules under a uniform prior, and the posterior is the one with the fewest
    errors. In the other the prior holds every pattern of errors, and the posterior is tilted toward
    the sample. The simplest world that plainly fails is returned. Finding none proves nothing.

    Parameters
    ----------
    formula
        A `Formula`, or any function of the keywords empirical_risk, kl, n and delta. Where it gives
        NaN it promises nothing, and so does not fail.
    **further
        Its other inputs, such as lam, which are held fixed.

    Returns
    -------
    Counterexample or None

    Examples
    --------
    >>> import pbcore
    >>> found = find_counterexample(pbcore.Formula("r + (KL + log(1/delta))/n"))
    >>> found.n, found.delta, found.true_risk, round(found.failure_probability, 2)
    (1000, 0.05, 0.1, 0.4)
    >>> find_counterexample(pbcore.catoni, lam=300) is None
    True
    """
    if not callable(formula):
        raise ValueError(f"formula must be a function, got {formula!r}. Wrap text in Formula().")
    held = partial(formula, **further)

    def at(empirical_risk: Array, kl: Value, n: int, delta: float) -> Array:
        try:
            values: Value | list[Value] = held(
                empirical_risk=empirical_risk, kl=kl, n=n, delta=delta
            )
        except (TypeError, ValueError):
            # A function written with `math` or `if` takes one number at a time.
            pairs = np.broadcast(empirical_risk, kl)
            values = [
                held(empirical_risk=float(r), kl=float(k), n=n, delta=delta) for r, k in pairs
            ]
        return np.broadcast_to(np.asarray(values, dtype=float), empirical_risk.shape)

    with np.errstate(all="ignore"):
        found = next(_best_of_several(at), None)
        # A failure on one sample in a billion convinces nobody, so it is the last resort.
        if found and found.delta > min(_DELTAS):
            return found
        return next(_tilted_worlds(at), found)


def none_found(formula: Callable[..., Value], **further: float) -> str:
    """What to say when the search has found nothing."""
    if formula(empirical_risk=0.1, kl=5, n=1000, delta=0.05, **further) < 1:
        return _NONE_FOUND
    return f"{_NONE_FOUND} It may have survived by promising nothing, as it does at usual inputs."


def _fewest_errors(n: int, true_risks: Array, rules: int) -> Array:
    """For each true risk, the chances that the best of these rules makes 0 to n errors."""
    k, p = np.arange(n + 1), true_risks[:, None]
    log_choose = np.concatenate([[0], np.cumsum(np.log((n + 1 - k[1:]) / k[1:]))])
    one_rule = np.cumsum(np.exp(log_choose + k * np.log(p) + (n - k) * np.log1p(-p)), axis=1)
    with np.errstate(divide="ignore"):
        at_most = -np.expm1(float(rules) * np.log1p(-np.minimum(one_rule, 1)))
    return np.asarray(np.diff(at_most, axis=1, prepend=0))


def _just_above(values: Array) -> Array:
    """A formula fails most often at a true risk just above one of its values. These are short."""
    inside = np.unique(values[(values > 1e-9) & (values < 0.999)])
    inside = inside[:: math.ceil(len(inside) / _MOST_RISKS) or 1]
    scale = 10 ** (3 - np.floor(np.log10(inside)))
    return np.asarray((np.floor(inside * scale) + 1) / scale)


def _best_of_several(formula: Callable[..., Array]) -> Iterator[Counterexample]:
    """From the fewest rules up. Among as many rules, a glaring failure comes first."""
    for rules in _RULES:
        tried = (_failure(formula, rules, n, delta) for delta, n in product(_DELTAS, _SIZES))
        found = [each for each in tried if each]
        yield from sorted(found, key=lambda each: each.failure_probability <= _GLARING * each.delta)


def _failure(
    formula: Callable[..., Array], rules: int, n: int, delta: float
) -> Counterexample | None:
    risks, kl = np.arange(n + 1) / n, math.log(rules)
    values = formula(risks, kl, n, delta)
    truths = np.concatenate([_ROUND_RISKS, _just_above(values)])
    chances = _fewest_errors(n, truths, rules)
    failing = chances * (values < truths[:, None] * (1 - 1e-12))
    totals = failing.sum(axis=1)
    is_glaring = totals[: len(_ROUND_RISKS)] > _GLARING * delta
    at = is_glaring.argmax() if is_glaring.any() else totals.argmax()
    if totals[at] <= _CLEARLY * delta:
        return None
    truth, total = float(truths[at]), min(1.0, float(totals[at]))
    likeliest = float(risks[failing[at].argmax()])
    return Counterexample(n, delta, kl, truth, total, rules, likeliest, values, chances[at])


def _tilted_worlds(formula: Callable[..., Array]) -> Iterator[Counterexample]:
    """The posterior errs on each example with the chance r, and elsewhere follows the prior."""
    pairs = [*product(_TILTED_RISKS, _ROUND_RISKS), *product(_EVERY_TWENTIETH, repeat=2)]
    risks, truths = np.transpose([(r, p) for r, p in dict.fromkeys(pairs) if r < p])
    for delta, n in product(_DELTAS, _TILTED_SIZES):
        kls = n * bernoulli_kl(risks, truths)
        values = formula(risks, kls, n, delta)
        for at in np.flatnonzero(values < truths * (1 - 1e-6)):
            kl, truth, risk = float(kls[at]), float(truths[at]), float(risks[at])
            yield Counterexample(n, delta, kl, truth, 1.0, None, risk, values[[at]], np.ones(1))
