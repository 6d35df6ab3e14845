"""The four inputs that a bound can be solved for."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from pbcore.rounding import exact, round_down, round_up
from pbcore.theory.inputs import DELTA
from pbcore.theory.validation import MAX_COUNT


@dataclass(frozen=True, kw_only=True)
class Unknown:
    label: str
    #: The name of the public function that finds it.
    function: str
    #: The answer as text, rounded so that it still meets the target.
    show: Callable[[float], str]
    #: How a sentence leads up to that answer.
    lead_in: str
    #: The values at which a bound is least and greatest.
    easiest: float
    hardest: float
    #: For a target out of reach: the easiest value in words, and what else would help.
    at_easiest: str
    remedy: str


def _show_delta(delta: float) -> str:
    # Rounding up must not reach 1, which is not a valid δ.
    return round_up(delta) if delta <= 0.9999 else exact(delta)


#: By the key of each input.
UNKNOWNS: Mapping[str, Unknown] = {
    "n": Unknown(
        label="Samples needed",
        function="samples_needed",
        show="{:,.0f}".format,
        lead_in="you need this many examples:",
        easiest=MAX_COUNT,
        hardest=1,
        at_easiest="with 9 × 10¹⁵ examples",
        remedy="Lower the KL, or move the target away from the error.",
    ),
    "kl": Unknown(
        label="KL allowed",
        function="kl_allowed",
        show=round_down,
        lead_in="KL may be as large as:",
        easiest=0.0,
        # Any bound is vacuous at this KL, and sums still do not overflow.
        hardest=1e300,
        at_easiest="at KL = 0",
        remedy="Use more examples, lower the training error, or raise the target.",
    ),
    "risk": Unknown(
        label="Empirical risk allowed",
        function="risk_allowed",
        show=round_down,
        lead_in="the training error may be as large as:",
        easiest=0.0,
        hardest=1.0,
        at_easiest="with no errors on the sample",
        remedy="Use more examples, lower the KL, or raise the target.",
    ),
    "delta": Unknown(
        label="δ needed",
        function="delta_needed",
        show=_show_delta,
        lead_in="you must accept a failure chance δ of:",
        easiest=DELTA.domain.high,
        hardest=DELTA.domain.low,
        at_easiest="as δ nears 1",
        remedy="Use more examples, lower the KL or the training error, or raise the target.",
    ),
}
