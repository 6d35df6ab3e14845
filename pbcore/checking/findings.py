"""The verdicts of all rows, and the notes that explain them."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from functools import lru_cache

import numpy as np

from pbcore.checking.causes import find_causes
from pbcore.checking.cells import Cells
from pbcore.checking.claims import Claims, read_claims
from pbcore.checking.questions import find_questions, stands_anyway
from pbcore.checking.verdicts import VERDICTS, judge, with_best_sides
from pbcore.checking.zones import ZONES, find_zones
from pbcore.rounding import confidence, exact, is_vacuous
from pbcore.theory.catalogue import FURTHER_INPUTS
from pbcore.theory.formulas.formula import NOT_PROVEN, Formula

MEANS = (
    "A number has a spread (±). Means over seeds need not agree exactly, since the bound of the "
    "means is not the mean of the bounds."
)
_UNDER_RISK = "It is below the training error, which no bound can be."
_ONE_SIDED = (
    "The Monte Carlo step was taken with log(1/δ′), which is valid, in place of the usual "
    "log(2/δ′)."
)
#: The fields whose printed digits play a part.
_ROUNDED = {"empirical_risk", "kl", "kl_over_n", "claimed"}
_ROUNDED |= {each.name for each in FURTHER_INPUTS if each.measured}
#: The outcomes whose verdict is "inconclusive", each with its reason.
_INCONCLUSIVE = {
    "rounding": "The claim differs, but the rounding of the printed numbers could explain that.",
    "spread": "The claim is tighter than these inputs give, but by less than its own spread (±).",
    "doubt": "A number may not mean what it was read as.",
}
_NO_CAUSE = {
    "looser": "A Monte Carlo step or a union bound that the row does not show would raise it.",
    "unsupported": "None of the usual causes explains it; the source may use other inputs.",
}


@dataclass(frozen=True)
class RowInputs:
    """The numbers that went into a checked row's bound, from `RowResult.inputs`.

    Attributes
    ----------
    bound
        The name of the bound's function.
    empirical_risk
        The risk after any Monte Carlo step. A row of "tandem" may give none, and then has its
        tandem risk here.
    kl, n, delta
        The bound's other arguments.
    delta_mc
        The δ spent on the Monte Carlo step, on top of `delta`; 0 if there was none.
    further
        The inputs that not every bound takes, `lam` among them, by keyword.

    Examples
    --------
    >>> from pbcore.checking import check_row
    >>> row = {"empirical_risk": "10%", "kl": "5", "n": "1,000", "delta": "0.05"}
    >>> inputs = check_row(row).inputs
    >>> inputs.bound, inputs.empirical_risk, inputs.n
    ('maurer', 0.1, 1000)
    """

    bound: str
    empirical_risk: float
    kl: float
    n: int
    delta: float
    delta_mc: float
    further: Mapping[str, float] = field(hash=False)


@dataclass(frozen=True)
class RowResult:
    """One checked row, from `check_row` or `Checked.result`.

    Its numbers and inputs are None when the verdict is "error".

    Attributes
    ----------
    verdict, note
        A key of `verdicts.VERDICTS`, or "" for a row without a claim, and its explanation.
    recomputed, claimed
        The bound that the inputs give, and the published one.
    low, high
        The range of values that the rounding of the printed risk and KL allows.
    causes
        The usual mistakes that would explain a claim which differs.
    inputs
        The `RowInputs` that went into the bound.
    questions
        One for each number that looks like a slip, such as a δ of 0.95. The note has them too. A
        row whose verdict would depend on the answer is "inconclusive".
    zone
        A key of `zones.ZONES`: what holds of the claim whatever its theorem. It is "" for a row
        with a question or a spread, without a claim about the Gibbs risk, or whose bound uses
        other inputs than r, KL, n and δ.

    Examples
    --------
    >>> from pbcore.checking import check_row
    >>> row = {"empirical_risk": "10%", "kl": "5", "n": "1,000", "delta": "0.05"}
    >>> check_row(row | {"claimed": "0.153"}).verdict
    'matches'
    """

    verdict: str
    note: str
    recomputed: float | None = None
    claimed: float | None = None
    low: float | None = None
    high: float | None = None
    causes: tuple[str, ...] = ()
    inputs: RowInputs | None = None
    questions: tuple[str, ...] = ()
    zone: str = ""


class Findings:
    """The recomputed values, verdicts and causes of all rows, found in one pass over arrays."""

    @np.errstate(over="ignore", invalid="ignore")
    def __init__(self, cells: Cells, *, exact: bool, formula: Formula | None) -> None:
        self.exact, self.formula, self.loss_range = exact, formula, cells.loss
        self._rows = range(cells.size)
        self._claims = claims = with_best_sides(read_claims(cells, exact=exact, formula=formula))
        # Each row's place among the claims. A search for each row would drop and retake the
        # interpreter's lock so often that the server's other threads never got it.
        self._places = claims.row.searchsorted(np.arange(cells.size))
        self._errors, self._means, self._numbers = cells.errors, cells.claim_spreads, cells.found
        value, span = claims.values(), claims.span(Claims.values)
        self._is_vacuous = np.asarray(is_vacuous(value))
        self._risk, self._value, self._low, self._high = map(
            claims.loss.from_unit, (claims.risk_upper(), value, *span)
        )
        self._under_risk = claims.under_risk()
        self._questions = find_questions(claims, value)
        has_question = np.isin(claims.row, list(self._questions))
        outcomes, zones = judge(claims, value, *span), find_zones(claims)
        # A mean of bounds may lie under the floor of the mean inputs. And a paper's own formula may
        # pay for something, such as several priors, that Maurer's bound does not.
        is_typed = claims.whose_bound(lambda bound: not bound.proven)
        is_short = is_typed & (outcomes == "unsupported") & (zones == "safe")
        zones[has_question | np.isin(claims.row, list(self._means)) | is_short] = ""
        outcomes[has_question & ~stands_anyway(claims, outcomes)] = "doubt"
        differs = ~np.isin(outcomes, ("", "matches"))
        self._causes = find_causes(claims.where(differs), outcomes[differs] != "rounding")
        self._outcomes, self._zones = outcomes.tolist(), zones.tolist()
        self._verdicts = ["inconclusive" if o in _INCONCLUSIVE else o for o in self._outcomes]
        counts = Counter(self._verdicts) + Counter(error=len(self._errors))
        self.counts = {verdict: counts[verdict] for verdict in (*VERDICTS, "") if counts[verdict]}
        self.unsettled, self.too_low = self._outcomes.count("doubt"), self._zones.count("too low")

    def __len__(self) -> int:
        return len(self._rows)

    def result(self, row: int) -> RowResult:
        """The `RowResult` of the row at this position."""
        if (row := self._rows[row]) in self._errors:
            return RowResult("error", self._errors[row])
        claims = self._claims
        at = self._places.item(row)
        bound = claims.bounds[claims.bound[at]]
        given = dict(zip(claims.further_inputs, claims.further[at].tolist(), strict=True))
        further = {e.name: claims.loss.to_loss_units(e, given[e]) for e in bound.further_inputs}
        inputs = RowInputs(
            bound=bound.id,
            empirical_risk=float(self._risk[at]),
            kl=float(claims.kl[at]),
            n=int(claims.n[at]),
            delta=float(claims.delta[at]),
            delta_mc=float(claims.delta_mc[at]),
            further=further,
        )
        return RowResult(
            verdict=self._verdicts[at],
            note=self._note(row, at),
            recomputed=float(self._value[at]),
            claimed=float(self._numbers["claimed"][0][row]) if self._verdicts[at] else None,
            low=float(self._low[at]),
            high=float(self._high[at]),
            causes=self._causes.get(row, ()),
            inputs=inputs,
            questions=self._questions.get(row, ()),
            zone=self._zones[at],
        )

    def values_used(self, row: int) -> dict[str, str]:
        """The row's values as they were read, for `check_row`. Empty for an error or a doubt."""
        if (row := self._rows[row]) in self._errors:
            return {}
        at = self._places.item(row)
        if self._outcomes[at] == "doubt":
            # Plain numbers would answer its question without anyone having chosen to.
            return {}
        bound = self._claims.bounds[self._claims.bound[at]]
        idle = [each.name for each in self._claims.further_inputs if each not in bound.inputs]
        used = {"bound": bound.id} if bound.proven else {}
        for name, (values, half_units) in self._numbers.items():
            if name not in idle and not math.isnan(values.item(row)):
                half_unit = half_units.item(row) if name in _ROUNDED else 0.0
                used[name] = _with_digits(values.item(row), half_unit)
        if self._outcomes[at] == "spread":
            used["claimed"] += (
                f" ± {self._claims.claimed_spread[at] * self._claims.loss.width:.12g}"
            )
        return used

    def _note(self, row: int, at: int) -> str:
        verdict, causes = self._verdicts[at], self._causes.get(row)
        sentences = [VERDICTS.get(verdict, "There is no claim to compare with.")]
        if reason := _INCONCLUSIVE.get(self._outcomes[at]):
            sentences.append(reason)
        sentences += self._questions.get(row, ())
        if self._under_risk[at]:
            sentences.append(_UNDER_RISK)
        elif causes:
            would = "would also" if self._outcomes[at] in ("rounding", "spread") else "would"
            sentences.append(f"The difference {would} be explained by {' or by '.join(causes)}.")
        elif verdict in _NO_CAUSE:
            sentences.append(_NO_CAUSE[verdict])
        if self._claims.sides[at] == 1:
            sentences.append(_ONE_SIDED)
        if not self._claims.bounds[self._claims.bound[at]].proven:
            sentences.append(f"The formula is {NOT_PROVEN}.")
        elif self._is_vacuous[at]:
            most = exact(self._claims.loss.high)
            sentences.append(f"The recomputed bound is vacuous: no risk is above {most}.")
        elif self._claims.draws[at]:
            sentences.append(_confidence_note(self._claims.delta[at], self._claims.delta_mc[at]))
        if row in self._means:
            sentences.append(MEANS)
        if self._zones[at]:
            sentences.append(ZONES[self._zones[at]])
        return " ".join(sentences)


def _with_digits(value: float, half_unit: float) -> str:
    """Text that reads back as this value, printed to this precision."""
    if not half_unit:
        return exact(value)
    place = round(math.log10(half_unit) + math.log10(2))
    if half_unit != float(f"5e{place - 1}"):
        # A change of unit leaves no last digit that would stand for the same precision.
        return exact(value)
    return str(Decimal(f"{int(Decimal(repr(value)).scaleb(-place))}e{place}")).lower()


def joint_confidence(delta: float, delta_mc: float) -> str:
    # Added as decimals, since 0.1 + 0.2 in floats would print as 69.999999999%.
    return confidence(float(Decimal(exact(delta)) + Decimal(exact(delta_mc))))


@lru_cache(maxsize=64)
def _confidence_note(delta: float, delta_mc: float) -> str:
    sure = joint_confidence(delta, delta_mc)
    return (
        f"The recomputed bound holds with probability {sure}: δ = {exact(delta)} for "
        f"the bound plus {exact(delta_mc)} for the Monte Carlo step."
    )
