"""Rows of text as arrays of valid inputs, which any formula can be tried on at once."""

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from pbcore.checking.cells import Cells
from pbcore.checking.fields import LABELS, bound_named
from pbcore.tables.numbers import quote
from pbcore.theory.bounds import Bound, Predictor
from pbcore.theory.catalogue import BOUNDS, FURTHER_INPUTS
from pbcore.theory.formulas.formula import Formula
from pbcore.theory.inputs import COMMON, DELTA, KL, RISK, Input, N
from pbcore.theory.kl_inverse import kl_inverse
from pbcore.theory.loss_range import VOTES_COUNT_MISTAKES, LossRange
from pbcore.theory.validation import Array, Mask, Value

Texts = NDArray[np.str_]
_RISK_OR_PERCENT = (
    "The claim is a percentage, and the training error {0:g} may mean {1:g}% or {0:g}%. Write it "
    "with its sign, or give its column the scale 1 or 0.01."
)


@dataclass(frozen=True)
class Claims:
    """One element for each row without a fault. NaN stands for an optional value not given.

    Risks and claims are rescaled from the range `loss` to [0, 1].
    """

    #: The table of bounds, then any typed formula, and the inputs that only some of those take.
    bounds: tuple[Bound, ...]
    further_inputs: tuple[Input, ...]
    loss: LossRange
    #: Positions in the table.
    row: NDArray[np.intp]
    #: Positions in `bounds`.
    bound: NDArray[np.intp]
    risk: Array
    kl: Array
    n: Array
    delta: Array
    #: A column for each of `further_inputs`, such as λ.
    further: Array
    claimed: Array
    #: 0 where the risk is exact.
    draws: Array
    delta_mc: Array
    #: The Monte Carlo step pays log(sides/δ′). Most papers take 2, and 1 is valid too.
    sides: Array
    #: Half of the last printed digit.
    risk_rounding: Array
    kl_rounding: Array
    #: Signed, so that adding it raises the bound. It is 0 for an input that is chosen.
    further_rounding: Array
    claimed_rounding: Array
    #: The ± that was printed with the claim, or 0.
    claimed_spread: Array
    #: Whether the claim has no sign or scale, beside a risk that is a percentage.
    claim_lacks_sign: Mask

    def where(self, mask: Mask) -> Self:
        parts: Iterable[Any] = vars(self).values()
        return type(self)(*(each[mask] if hasattr(each, "shape") else each for each in parts))

    def suffice_for(self, bound: Bound) -> Mask:
        """Whether each row has all the inputs of `bound`."""
        taken = [each in bound.inputs for each in self.further_inputs]
        return np.asarray(self.use(*COMMON) & ~np.isnan(self.further[:, taken]).any(axis=1))

    def use(self, *inputs: Input) -> Mask:
        """Whether all these inputs play a part in each row's bound. Others decide nothing."""
        return self.whose_bound(lambda bound: all(bound.uses(each) for each in inputs))

    def whose_bound(self, test: Callable[[Bound], bool]) -> Mask:
        """Whether each row's bound passes this test."""
        return _whose(self.bounds, self.bound, test)

    def on_gibbs_risk(self) -> Mask:
        return self.whose_bound(lambda bound: bound.covers is Predictor.GIBBS)

    def under_risk(self) -> Mask:
        """Whether each claim is below the empirical risk, though its bound is not."""
        under = np.asarray(self.on_gibbs_risk() & self.use(RISK) & (self.claimed < self.risk))
        # A typed formula may be about a vote, which can err less than its voters.
        under[under] = self.where(under).values() >= self.risk[under]
        return under

    def risk_upper(self) -> Array:
        """The risk that goes into the bound: after the Monte Carlo step, where there is one."""
        risk, sampled = self.risk.copy(), self.draws > 0
        if sampled.any():
            cost = np.log(self.sides[sampled]) - np.log(self.delta_mc[sampled])
            risk[sampled] = kl_inverse(risk[sampled], cost / self.draws[sampled])
        return risk

    def values(self) -> Array:
        """The value of the bound that each row names."""
        risk, values = self.risk_upper(), np.empty(len(self.row))
        for at, bound in enumerate(self.bounds):
            if (rows := self.bound == at).any():
                given = dict(zip(COMMON, (risk, self.kl, self.n, self.delta), strict=True))
                given |= zip(self.further_inputs, self.further.T, strict=True)
                taken = {each.name: given[each][rows] for each in bound.inputs}
                for each in bound.inputs:
                    # At the ends of `span` it may be too high to occur, and less assumes less.
                    if each.possible and each.lowers_bound:
                        _, most = each.possible(risk[rows])
                        taken[each.name] = np.minimum(taken[each.name], most)
                values[rows] = bound.evaluate(**taken)
        return values

    def span(self, formula: Callable[[Self], Array]) -> tuple[Array, Array]:
        """The least and the most that the rounding of the measured inputs lets `formula` give."""
        limits = np.array([(each.domain.low, each.domain.high) for each in self.further_inputs]).T
        low, high = (
            replace(
                self,
                risk=np.clip(self.risk + side * self.risk_rounding, 0, 1),
                kl=np.clip(self.kl + side * self.kl_rounding, 0, sys.float_info.max),
                further=np.clip(self.further + side * self.further_rounding, *limits),
            )
            for side in (-1, 1)
        )
        # A typed formula may fall as its inputs grow, or be undefined at one end.
        ends = formula(low), formula(high)
        return np.fmin(*ends), np.fmax(*ends)


def _whose(
    bounds: Sequence[Bound], positions: NDArray[np.intp], test: Callable[[Bound], bool]
) -> Mask:
    return np.asarray(np.array(list(map(test, bounds)))[positions])


def read_claims(cells: Cells, *, exact: bool, formula: Formula | None) -> Claims:
    """The rows that can be checked. Why the others cannot goes into `cells.errors`."""
    errors, loss = cells.errors, cells.loss

    def refuse(rows: Mask, reason: str) -> None:
        for row in np.flatnonzero(rows).tolist():
            errors.setdefault(row, reason)

    bounds, further_inputs = tuple(BOUNDS.values()), FURTHER_INPUTS
    if formula:
        bound = np.full(cells.size, len(bounds))
        bounds += (formula.row,)
        further_inputs = tuple(dict.fromkeys(further_inputs + formula.row.further_inputs))
    else:
        bound = _read_bounds(cells)
    risk, risk_rounding = cells.numbers("empirical_risk", errors)
    kl, kl_rounding = cells.numbers("kl", errors)
    ratio, ratio_rounding = cells.numbers("kl_over_n", errors)
    n, delta, draws, delta_mc = (
        cells.numbers(name, errors)[0] for name in ("n", "delta", "draws", "delta_mc")
    )
    claimed, claimed_rounding = cells.numbers("claimed", errors)
    risk, risk_rounding = loss.to_unit(risk), risk_rounding / loss.width
    claimed, claimed_rounding = loss.to_unit(claimed), claimed_rounding / loss.width
    if exact:
        risk_rounding = np.zeros(cells.size)

    whose_bound = partial(_whose, bounds, bound)
    if not loss.counts_mistakes:
        refuse(whose_bound(lambda entry: entry.covers is Predictor.VOTE), VOTES_COUNT_MISTAKES)
    if formula:
        # A formula takes all four, so one that it does not use gets a value that changes nothing.
        for each, values in {RISK: risk, KL: kl, N: n, DELTA: delta}.items():
            if not formula.row.uses(each):
                # KL/n is multiplied by n, so beside it neither may be made up.
                is_free = np.isnan(ratio) | (each not in (KL, N))
                values[np.isnan(values) & is_free] = each.default
    needs_risk = whose_bound(lambda entry: entry.uses(RISK))
    risk_is_percent, risk_is_plain = cells.percent_or_plain("empirical_risk")
    claim_is_percent, claim_is_plain = cells.percent_or_plain("claimed")
    is_between = (risk / 100 <= claimed) & (claimed < risk)
    for row in np.flatnonzero(needs_risk & claim_is_percent & risk_is_plain & is_between).tolist():
        errors.setdefault(row, _RISK_OR_PERCENT.format(risk[row], 100 * risk[row]))
    refuse(np.isnan(risk) & needs_risk, f"{RISK.label} is missing. Fill it in.")
    for name, values in {"n": n, "delta": delta}.items():
        refuse(np.isnan(values), f"{LABELS[name]} is missing. Fill it in.")

    refuse(np.isnan(kl) & np.isnan(ratio), f"{LABELS['kl']} is missing. Fill in that or KL/n.")
    apart = np.abs(kl - ratio * n) > (kl_rounding + ratio_rounding * n) + 1e-12 * kl
    refuse(apart, "KL and KL/n disagree. Keep one of them.")
    kl_rounding = np.where(np.isnan(kl), ratio_rounding * n, kl_rounding)
    kl = np.where(np.isnan(kl), ratio * n, kl)
    refuse(np.isinf(kl), "KL/n times n is too large for a float. Is it the whole KL?")

    further, further_rounding = np.zeros((2, cells.size, len(further_inputs)))
    for column, each in enumerate(further_inputs):
        takers = {at: entry for at, entry in enumerate(bounds) if each in entry.inputs}
        further[:, column], further_rounding[:, column] = _read_further(cells, each, bound, takers)
        rows, value = np.isin(bound, list(takers)), further[:, column]
        half_unit = 0 if exact else np.abs(further_rounding[:, column])
        tied = loss.input_for(each)
        is_wrong = _cannot_occur(tied, value, half_unit, risk, risk_rounding)
        for row in np.flatnonzero(rows & is_wrong).tolist():
            errors.setdefault(row, tied.conflict(value[row], risk[row]))
        if each.possible:
            # A pair that only rounding makes possible becomes one that prints the same and assumes
            # less. The tandem bound takes no training error, so its own value stands in for that.
            rows &= each.is_impossible(value, risk) | np.isnan(risk)
            safer = np.where(needs_risk, risk + risk_rounding, value)
            risk = np.where(rows, safer, risk).clip(0, 1)
            further[rows, column] = np.minimum(value, each.possible(risk)[1])[rows]

    sampled = draws > 0
    refuse(
        sampled & whose_bound(lambda entry: entry.measures_more or not entry.uses(RISK)),
        "The Monte Carlo step covers only the training error, and this bound measures more. Leave "
        "out the draws, and give inputs that already allow for sampling.",
    )
    refuse(sampled & ~(delta_mc >= sys.float_info.min), "Draws need a Monte Carlo δ′ above 0.")
    refuse(sampled & (delta + delta_mc >= 1), "δ and δ′ add up to 1 or more. Lower them.")
    # In place, so that a report shows the share that was used.
    delta_mc /= cells.sharing
    # One delta_mc for the whole table says nothing about a row whose draws are blank.
    if "delta_mc" in cells.columns or "draws" not in cells.columns:
        refuse(
            np.isnan(draws) & (delta_mc > 0),
            "A Monte Carlo δ′ needs draws; 0 if the risk is exact.",
        )

    spread_share = np.zeros(cells.size)
    spread_share[list(cells.claim_spreads)] = list(cells.claim_spreads.values())
    valid = np.ones(cells.size, dtype=bool)
    valid[list(errors)] = False
    claims = Claims(
        bounds=bounds,
        further_inputs=further_inputs,
        loss=loss,
        row=np.arange(cells.size),
        bound=bound,
        risk=risk,
        kl=kl,
        n=n,
        delta=delta,
        further=further,
        claimed=claimed,
        draws=np.where(sampled, draws, 0),
        delta_mc=np.where(sampled, delta_mc, 0),
        sides=np.full(cells.size, 2.0),
        risk_rounding=risk_rounding,
        kl_rounding=np.zeros(cells.size) if exact else kl_rounding,
        further_rounding=0 * further_rounding if exact else further_rounding,
        claimed_rounding=claimed_rounding,
        claimed_spread=spread_share * np.abs(claimed + loss.low / loss.width),
        claim_lacks_sign=needs_risk & risk_is_percent & claim_is_plain,
    ).where(valid)
    if formula:
        undefined = np.isnan(claims.values())
        errors |= dict.fromkeys(claims.row[undefined].tolist(), "Your formula is undefined here.")
        claims = claims.where(~undefined)
    return claims


def _read_further(
    cells: Cells, each: Input, bound: NDArray[np.intp], takers: Mapping[int, Bound]
) -> tuple[Array, Array]:
    """An input that not all bounds take, with its signed rounding. Only their rows need it."""
    faults: dict[int, str] = {}
    values, half_units = cells.numbers(each.name, faults)
    for at, entry in takers.items():
        tuned = f", or use {BOUNDS[entry.tuned].name} if λ was tuned" if entry.tuned else ""
        missing = f"{entry.name} needs {each.symbol}. Give it{tuned}."
        if each.measured and entry.proven:
            missing = f"{entry.name} needs “{each.label}”. Give it, or choose its column."
        for row in np.flatnonzero((bound == at) & np.isnan(values)).tolist():
            cells.errors.setdefault(row, faults.get(row, missing))
    if not any(each.measured and entry.proven for entry in takers.values()):
        return values, np.zeros(cells.size)
    half_units = half_units / cells.loss.width**each.loss_power
    rescaled = np.asarray(cells.loss.to_bound_units(each, values))
    return rescaled, -half_units if each.lowers_bound else half_units


def _cannot_occur(
    each: Input, value: Array, half_unit: Value, risk: Array, rounding: Array
) -> Mask:
    """Whether no numbers that would be printed as this value and this risk go together."""
    risks = [np.clip(risk + side * rounding, 0, 1) for side in (-1, 0, 1)]
    values = [value + side * half_unit for side in (-1, 0, 1)]
    impossible = [each.is_impossible(v, r) for v in values for r in risks]
    return np.asarray(np.all(np.array(impossible), axis=0))


def _read_bounds(cells: Cells) -> NDArray[np.intp]:
    texts, table = cells.texts("bound"), list(BOUNDS.values())
    found = {text: table.index(named) for text in set(texts) if (named := bound_named(text))}
    positions = np.array([found.get(text, -1) for text in texts], dtype=np.intp)
    names = "; ".join(bound.name for bound in BOUNDS.values())
    for row in np.flatnonzero(positions < 0).tolist():
        cells.errors.setdefault(row, f"There is no bound {quote(texts[row])}. Use one of {names}.")
    return positions
