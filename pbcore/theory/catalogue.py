"""The table of proven bounds. Pages, planning, checking and the command line all read it."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property
from types import MappingProxyType
from typing import Any

import numpy as np

from pbcore.theory import bounds, votes
from pbcore.theory.inputs import (
    COMMON,
    DELTA,
    DISAGREEMENT,
    KL,
    LAM,
    RISK,
    TANDEM_RISK,
    VARIANCE,
    Input,
    N,
)
from pbcore.theory.loss_range import LossRange
from pbcore.theory.validation import Value, unwrap
from pbcore.theory.variance import unexpected_bernstein

_NOTHING_MORE = "Only the common assumptions."
_FIXED_LAMBDA = "λ must be set before you see the data."
_GRID = "The K values of λ that are tried depend on n alone, and each gets δ/K."
_OF_THE_VOTE = "It covers the majority vote, and the loss counts mistakes."
_INVERSE = (
    "kl⁻¹(r, c) is the highest true error that could plausibly have given the training error r. "
    "The larger the budget c, the further from r it may lie."
)
_COST = r"<kl> + \log(2\sqrt{<n>}/<delta>)"
_FIXED_COST = r"<kl> + \log(1/<delta>)"
_SHARED_COST = r"<kl> + \log(2 * \xi(<n>)/<delta>)"
_BUDGET, _HALF = (rf"\frac{{{_COST}}}{{{below}}}" for below in ("<n>", "2 * <n>"))


def _inverse(above: str, below: str) -> str:
    return rf"\mathrm{{kl}}^{{-1}}\left(<risk>,\ \frac{{{above}}}{{{below}}}\right)"


class Predictor(Enum):
    """Whose risk a bound covers. Each value names that risk in a sentence."""

    GIBBS = "the Gibbs risk"
    VOTE = "the risk of the majority vote"


@dataclass(frozen=True)
class Bound:
    """One bound."""

    function: Callable[..., Value]
    name: str
    #: Its formula, with <key> for each input, and * for a product that only numbers need shown.
    latex: str
    source: str
    #: Colours keep 3:1 contrast on both themes, and the dash tells the bounds apart without them.
    colour: str
    dash: str
    #: What a newcomer needs in order to read the formula.
    reading: str = ""
    conditions: str = _NOTHING_MORE
    inputs: tuple[Input, ...] = COMMON
    #: For a bound with a λ, the id of the form that tunes λ validly.
    tuned: str | None = None
    #: Bounds that cover different predictors answer different questions, so they are not ranked.
    covers: Predictor = Predictor.GIBBS
    #: False only for a formula that a user has typed, which is in no table.
    proven: bool = True

    def __hash__(self) -> int:
        # Pages key on bounds in every frame, and hashing all the fields is slow.
        return hash(self.function)

    @property
    def id(self) -> str:
        return self.function.__name__

    @property
    def handle(self) -> Any:
        """What the library's functions take for this bound: its id, or the typed `Formula`."""
        return self.id if self.proven else self.function

    @cached_property
    def further_inputs(self) -> tuple[Input, ...]:
        """The inputs that not every bound takes, such as λ."""
        return tuple(each for each in self.inputs if each not in COMMON)

    @property
    def measures_more(self) -> bool:
        """Whether it is proven, and uses more facts about the sample than r, KL and n."""
        return self.proven and any(each.measured for each in self.further_inputs)

    def for_loss(self, loss: LossRange) -> "Bound":
        """This bound, with no value for an input that such a loss cannot have."""
        inputs = tuple(map(loss.input_for, self.inputs))
        return self if inputs == self.inputs else replace(self, inputs=inputs)

    def evaluate(self, **given: Value) -> Value:
        """The bound's value, or NaN where one of its inputs cannot occur with the training error.

        Other inputs that it does not take are ignored.
        """
        taken: dict[str, Value] = {
            each.name: given.get(each.name, each.worst_case) for each in self.inputs
        }
        risk, no_value = given.get(RISK.name), 0.0
        for each in self.inputs:
            if each.possible and risk is not None:
                value = each.domain.check(each.name, taken[each.name])
                is_impossible = each.is_impossible(value, risk)
                taken[each.name] = np.where(is_impossible, 0, value)
                no_value = unwrap(np.where(is_impossible, np.nan, no_value))
        return self.function(**taken) + no_value

    def conflict(self, **given: float) -> str:
        """Why `evaluate` gives no value for these inputs, or "" if it gives one."""
        tied = [each for each in self.inputs if each.possible and RISK.name in given]
        return " ".join(each.conflict(given[each.name], given[RISK.name]) for each in tied).strip()


_ROWS = (
    Bound(
        bounds.mcallester,
        name="McAllester",
        latex=r"<risk> + \sqrt{\frac{" + _COST + r"}{2 * <n>}}",
        reading="The training error, plus a square root that shrinks as n grows.",
        source="McAllester's shape with the constant of Maurer (2004)",
        colour="#D55E00",
        dash="dash",
    ),
    Bound(
        bounds.catoni,
        name="Catoni",
        latex=r"\frac{1 - \exp({-}(<lam> * <risk> + "
        + _FIXED_COST
        + r")/<n>)}{1 - \exp({-}<lam>/<n>)}",
        source="Catoni (2007)",
        colour="#009E73",
        dash="dashdot",
        conditions=_FIXED_LAMBDA,
        inputs=(*COMMON, LAM),
        tuned="catoni_grid",
    ),
    Bound(
        bounds.maurer,
        name="Maurer",
        latex=_inverse(_COST, "<n>"),
        reading=_INVERSE,
        source="Maurer (2004)",
        colour="#2E86D6",
        dash="solid",
    ),
    Bound(
        bounds.catoni_grid,
        name="Catoni, λ grid",
        latex=r"\min_j \frac{1 - \exp({-}(\lambda_j * <risk> + <kl> + \log(K/<delta>))/<n>)}"
        r"{1 - \exp({-}\lambda_j/<n>)}",
        source="Catoni (2007), with a union bound",
        colour="#009E73",
        dash="10px,3px,2px,3px,2px,3px",
        conditions=_GRID,
    ),
    Bound(
        bounds.catoni_linear,
        name="Catoni, linear",
        latex=r"<risk> + \frac{<lam>}{8 * <n>} + \frac{" + _FIXED_COST + "}{<lam>}",
        source="Catoni (2003)",
        colour="#8F8F2B",
        dash="longdashdot",
        conditions=_FIXED_LAMBDA,
        inputs=(*COMMON, LAM),
        tuned="catoni_linear_grid",
    ),
    Bound(
        bounds.catoni_linear_grid,
        name="Catoni, linear, λ grid",
        latex=r"\min_j \left(<risk> + \frac{\lambda_j}{8 * <n>}"
        r" + \frac{<kl> + \log(K/<delta>)}{\lambda_j}\right)",
        source="Catoni (2003), with a union bound",
        colour="#8F8F2B",
        dash="16px,3px,2px,3px,2px,3px",
        conditions=_GRID,
    ),
    Bound(
        bounds.maurer_exact,
        name="Maurer, exact",
        latex=_inverse(r"<kl> + \log(\xi(<n>)/<delta>)", "<n>"),
        reading=f"{_INVERSE} ξ(n) is the exact constant for which Maurer has 2√n.",
        source="Maurer (2004); Germain et al. (2009)",
        colour="#2A9DB5",
        dash="2px,3px",
    ),
    Bound(
        bounds.langford_seeger,
        name="Langford-Seeger",
        latex=_inverse(r"<kl> + \log(<n>/<delta>)", "<n> - 1"),
        reading=_INVERSE,
        source="Langford and Seeger (2001)",
        colour="#8C74D9",
        dash="longdash",
        conditions="n is at least 2; at n = 1 the value is 1.",
    ),
    Bound(
        bounds.pac_bayes_quadratic,
        name="Quadratic",
        latex=r"\left(\sqrt{<risk> + " + _HALF + r"} + \sqrt{" + _HALF + r"}\right)^2",
        source="Rivasplata, Tankasali and Szepesvári (2019)",
        colour="#C4679B",
        dash="5px,3px",
    ),
    Bound(
        bounds.tolstikhin_seldin,
        name="Tolstikhin-Seldin",
        latex=r"<risk> + \sqrt{2 * <risk> * " + _BUDGET + "} + 2 * " + _BUDGET,
        source="Tolstikhin and Seldin (2013)",
        colour="#A8785A",
        dash="12px,3px,5px,3px",
    ),
    Bound(
        bounds.mcallester_1999,
        name="McAllester 1999",
        latex=r"<risk> + \sqrt{\frac{" + _FIXED_COST + r" + 2.5 * \log <n> + 8}{2 * <n> - 1}}",
        source="McAllester (1999)",
        colour="#BF8700",
        dash="3px,7px",
    ),
    Bound(
        unexpected_bernstein,
        name="Unexpected Bernstein",
        latex=r"<risk> + c * (<risk>^2 + <variance>) + \frac{<kl> + \log(K/<delta>)}{\gamma * <n>}",
        reading="γ is the best of the K values 1/2, 1/4, and so on, where K is "
        "⌈log₂(√(n/log(1/δ))/2)⌉ but at least 1, and c is −log(1 − γ)/γ − 1. A variance above "
        "r(1 − r), which is that of a loss of 0 or 1, is lowered to that.",
        source="Mhammedi, Grünwald and Guedj (2019), in the form of Wu and Seldin (2022)",
        colour="#D1495B",
        dash="14px,4px",
        conditions="The variance is measured on the same examples as the training error.",
        inputs=(*COMMON, VARIANCE),
    ),
    Bound(
        votes.twice_maurer,
        name="Vote: twice Maurer",
        latex="2 * " + _inverse(_COST, "<n>"),
        reading="The vote errs only where at least half of the voters do.",
        source="Langford and Shawe-Taylor (2002), with the bound of Maurer (2004)",
        colour="#6B8CA8",
        dash="18px,5px",
        conditions=_OF_THE_VOTE,
        covers=Predictor.VOTE,
    ),
    Bound(
        votes.tandem,
        name="Vote: tandem",
        latex=r"4 * \mathrm{kl}^{-1}\left(<tandem_risk>,\ \frac{2 * " + _COST + r"}{<n>}\right)",
        reading="Where the vote errs, two drawn voters both err at least a quarter of the time.",
        source="Masegosa, Lorenzen, Igel and Seldin (2020)",
        colour="#9A62B3",
        dash="7px,3px,2px,3px",
        conditions=_OF_THE_VOTE,
        inputs=(TANDEM_RISK, KL, N, DELTA),
        covers=Predictor.VOTE,
    ),
    Bound(
        votes.c_bound,
        name="Vote: C-bound",
        latex=r"1 - \frac{(1 - 2 * \min(1/2,\ \mathrm{kl}^{-1}(<risk>,\ ("
        + _SHARED_COST
        + ")/<n>)))^2}"
        r"{1 - 2 * \mathrm{kl}^{-1}_\mathrm{low}(<disagreement>,\ (2 * " + _SHARED_COST + ")/<n>)}",
        reading="It takes the highest plausible true error and the lowest plausible disagreement. "
        "The low kl⁻¹(d, c) is the least p with kl(d, p) ≤ c.",
        source="Lacasse et al. (2006); Germain et al. (2015)",
        colour="#5F9B3C",
        dash="3px,3px,9px,3px",
        conditions=f"{_OF_THE_VOTE} There are two classes.",
        inputs=(*COMMON, DISAGREEMENT),
        covers=Predictor.VOTE,
    ),
)

BOUNDS: Mapping[str, Bound] = MappingProxyType({bound.id: bound for bound in _ROWS})
#: Every input that some bound takes, by its key, and those of them that not every bound takes.
INPUTS = MappingProxyType({each.key: each for bound in _ROWS for each in bound.inputs})
FURTHER_INPUTS = tuple(each for each in INPUTS.values() if each not in COMMON)
#: The three that every page shows first.
MAIN = ("mcallester", "catoni", "maurer")
#: For each predictor, the plainest bound on it, which the others are shown beside.
YARDSTICKS = {Predictor.GIBBS: BOUNDS["maurer"], Predictor.VOTE: BOUNDS["twice_maurer"]}


def bounds_within(inputs: Collection[Input], covers: Predictor = Predictor.GIBBS) -> list[Bound]:
    """The bounds on one predictor that can be computed from these inputs alone."""
    return [
        bound
        for bound in BOUNDS.values()
        if bound.covers is covers and all(each in inputs for each in bound.inputs)
    ]


def by_predictor(chosen: Collection[Bound]) -> dict[Predictor, list[Bound]]:
    """These bounds in the groups within which they may be compared. No group is empty."""
    groups = {each: [bound for bound in chosen if bound.covers is each] for each in Predictor}
    return {predictor: group for predictor, group in groups.items() if group}


def find_bound(bound: str) -> Bound:
    """The row with this id."""
    if not isinstance(bound, str) or bound not in BOUNDS:
        raise ValueError(f"bound must be one of {', '.join(BOUNDS)}, got {bound!r}.")
    return BOUNDS[bound]
