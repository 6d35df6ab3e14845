"""The four things to solve for, behind one interface, for the Plan page and the command line."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType

import numpy as np

from pbcore.planning.inverses import delta_needed, kl_allowed, risk_allowed, samples_needed
from pbcore.planning.problem import Answer, Problem
from pbcore.rounding import exact, round_down, round_up
from pbcore.theory.formulas.formula import Formula
from pbcore.theory.inputs import DELTA


@dataclass(frozen=True)
class Unknown:
    """One input of the bounds, with its solver and a way to print the answer.

    >>> unknown = UNKNOWNS["n"]
    >>> n = unknown.solve("mcallester", empirical_risk=0.02, kl=100, delta=0.05, target=0.05)
    >>> unknown.label, unknown.show(n)
    ('Samples needed', '60,665')
    """

    label: str
    #: The keyword of the bounds that this stands for.
    argument: str
    function: Callable[..., float]
    #: The answer as text, rounded so that it still meets the target.
    show: Callable[[float], str]

    def solve(self, bound: str | Formula, **known: float) -> float:
        """The answer, or `OutOfReach`. Any value given for the unknown itself is ignored."""
        known.pop(self.argument, None)
        return self.function(bound, **known)


def _show_delta(delta: float) -> str:
    # Rounding up must not reach 1, which is not a valid δ.
    return round_up(delta) if delta <= 0.9999 else exact(delta)


UNKNOWNS: Mapping[str, Unknown] = MappingProxyType(
    {
        "n": Unknown("Samples needed", "n", samples_needed, "{:,.0f}".format),
        "kl": Unknown("KL allowed", "kl", kl_allowed, round_down),
        "risk": Unknown("Empirical risk allowed", "empirical_risk", risk_allowed, round_down),
        "delta": Unknown("δ needed", "delta", delta_needed, _show_delta),
    }
)


def printed_answers(problem: Problem, answers: Sequence[Answer]) -> list[str]:
    """Each answer as text that still meets the target, or "" where there is none."""
    unknown, loss = problem.unknown, problem.loss
    show = UNKNOWNS[unknown.key].show
    texts = ["" if isinstance(a, ValueError) else show(loss.restored(unknown, a)) for a in answers]
    if unknown is DELTA:
        # Rounding δ up can take it past a step of the bound, and then every digit is needed.
        rounded = np.array([[float(text or DELTA.default)] for text in texts])
        for at in np.flatnonzero(~problem.meets(rounded)).tolist():
            if not isinstance(answer := answers[at], ValueError):
                texts[at] = exact(answer)
    return texts
