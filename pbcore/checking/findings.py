"""The verdicts of all rows, and the notes that explain them."""

import math
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache

import numpy as np

from pbcore.checking.causes import find_causes
from pbcore.checking.cells import Cells
from pbcore.checking.claims import Claims
from pbcore.checking.questions import find_questions, stands_anyway
from pbcore.checking.row_result import RowInputs, RowResult
from pbcore.checking.verdicts import VERDICTS, judge, with_best_sides
from pbcore.checking.zones import ZONES, find_zones
from pbcore.rounding import confidence, exact, is_vacuous, round_down, round_up
from pbcore.theory.catalogue import FURTHER_INPUTS
from pbcore.theory.formulas.formula import NOT_PROVEN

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


class Findings:
    """The recomputed values, verdicts and causes of all rows, found in one pass over arrays."""

    def __init__(self, claims: Claims, cells: Cells) -> None:
        self._claims = claims = with_best_sides(claims)
        self._errors, self._means, self._numbers = cells.errors, cells.claim_spreads, cells.found
        value, span = claims.values(), claims.span(Claims.values)
        self._is_vacuous = np.asarray(is_vacuous(value))
        self._risk, self._value, self._low, self._high = map(
            claims.loss.from_unit, (claims.risk_upper(), value, *span)
        )
        self._under_risk = claims.under_risk()
        self.questions = find_questions(claims, value)
        has_question = np.isin(claims.row, list(self.questions))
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

    def result(self, row: int) -> RowResult:
        if row in self._errors:
            return RowResult("error", self._errors[row])
        claims = self._claims
        at = int(np.searchsorted(claims.row, row))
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
            questions=self.questions.get(row, ()),
            zone=self._zones[at],
        )

    def values_used(self, row: int) -> dict[str, str]:
        if row in self._errors:
            return {}
        at = int(np.searchsorted(self._claims.row, row))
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

    def cells(self) -> Iterator[tuple[str, str, str, str]]:
        """The added cells of each row in turn."""
        at = 0
        for row in range(len(self._verdicts) + len(self._errors)):
            if row in self._errors:
                yield "", "error", "", self._errors[row]
                continue
            low, high = self._low[at], self._high[at]
            span = f"{round_down(low)} to {round_up(high)}" if low < high else ""
            yield round_up(self._value[at]), self._verdicts[at], span, self._note(row, at)
            at += 1

    def _note(self, row: int, at: int) -> str:
        verdict, causes = self._verdicts[at], self._causes.get(row)
        sentences = [VERDICTS.get(verdict, "There is no claim to compare with.")]
        if reason := _INCONCLUSIVE.get(self._outcomes[at]):
            sentences.append(reason)
        sentences += self.questions.get(row, ())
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


@lru_cache(maxsize=64)
def _confidence_note(delta: float, delta_mc: float) -> str:
    # Added as decimals, since 0.1 + 0.2 in floats would print as 69.999999999%.
    total = float(Decimal(exact(delta)) + Decimal(exact(delta_mc)))
    return (
        f"The recomputed bound holds with probability {confidence(total)}: δ = {exact(delta)} for "
        f"the bound plus {exact(delta_mc)} for the Monte Carlo step."
    )
