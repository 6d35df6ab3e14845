"""The record of an input, and the inputs that many bounds share. Others stand with their bound."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pbcore.theory.validation import (
    RATE,
    Domain,
    Truth,
    Value,
    non_negative,
    open_unit,
    positive,
    whole_from,
)

#: Floating-point error must not refuse an input that lies exactly at a limit.
_TOLERANCE = 1e-12


@dataclass(frozen=True, kw_only=True, eq=False)
class Input:
    """One argument of a bound. Pages make a slider of it, commands a flag, and Check a column."""

    #: The keyword in the library, and the column in a table to check.
    name: str
    #: The name in a link and on the command line.
    key: str
    symbol: str
    label: str
    #: A few words for under the slider, and a full sentence.
    hint: str = ""
    meaning: str
    #: Whether the label holds a term of the glossary.
    is_term: bool = False
    #: Added to a page's message for a value out of range.
    box_remedy: str = ""
    #: Its entry under Parameters in `help()`.
    parameter: str
    #: A few words for where Check asks for its column.
    column_hint: str = ""
    #: What papers call that column, as words in lower case without punctuation, likeliest first.
    other_names: str = ""
    domain: Domain
    default: float
    #: The values that the app accepts, and the narrower range that its slider covers.
    limits: tuple[float, float]
    usual: tuple[float, float]
    #: The step of a linear scale. Without one the scale is logarithmic.
    step: float | None = None
    #: A bound holds for any value of a chosen input, such as λ. A measured input, such as a
    #: variance, is a fact about the sample, and a guess at it gives no bound.
    measured: bool = True
    #: For a measured input, a value that assumes nothing, if there is one: ¼ for a variance.
    worst_case: float | None = None
    #: Whether a larger value gives a smaller bound.
    lowers_bound: bool = False
    #: The least and the most that it can be beside a given training error, and that rule as a
    #: sentence, which may hold those {low} and {high}.
    possible: Callable[[Value], tuple[Value, Value]] | None = None
    rule: str = ""
    #: This input under a loss that counts mistakes, if fewer values are possible then.
    for_mistakes: "Input | None" = None
    #: 1 if it is in the units of the loss, and 2 if in their square.
    loss_power: int = 0

    @property
    def if_not_given(self) -> float | None:
        """The value that may stand in for this input, or None if it has to be given."""
        return self.worst_case if self.measured else self.default

    def safest_value(self, risk: Value) -> Value:
        """For a measured input, the value that assumes nothing beside this training error."""
        if not self.possible:
            return np.nan if self.worst_case is None else self.worst_case
        least, most = self.possible(risk)
        return least if self.lowers_bound else most

    def is_impossible(self, value: Value, risk: Value) -> Truth:
        """Whether no sample has both this value and this training error."""
        low, high = self.possible(risk) if self.possible else (-np.inf, np.inf)
        return (value < low * (1 - _TOLERANCE)) | (value > high * (1 + _TOLERANCE))

    def conflict(self, value: float, risk: float) -> str:
        """A sentence if this value cannot occur with this training error, and otherwise none."""
        if not self.possible or not self.is_impossible(value, risk):
            return ""
        low, high = self.possible(risk)
        rule = self.rule.format(low=f"{low:.6g}", high=f"{high:.6g}")
        return f"{self.label} = {value:.6g} cannot occur with r = {risk:.6g}. {rule}"

    def require_possible(self, value: Value, risk: Value) -> None:
        value, risk = np.broadcast_arrays(value, risk)
        if np.any(wrong := self.is_impossible(value, risk)):
            reason = self.conflict(value[wrong][0], risk[wrong][0])
            raise ValueError(f"{self.name} and empirical_risk conflict. {reason}")


RISK = Input(
    name="empirical_risk",
    key="risk",
    symbol="r",
    label="Training error r",
    meaning="The error on the examples, averaged over models drawn from the posterior.",
    parameter="The loss on the sample, averaged over the posterior Q, from 0 to 1.",
    column_hint="the error on the training examples",
    other_names="emprisk empiricalgibbsrisk empiricalerror emperror emperr empiricalloss emploss "
    "empiricalgibbsloss train01error train01loss train01err gibbsrisk snntrainerror "
    "stochastictrainerror trainrisk trainingrisk trainerror trainingerror trainerr rhats rhatsq "
    "rhat risk r empiricalriskr",
    domain=RATE,
    default=0.1,
    limits=(0, 1),
    usual=(0, 1),
    step=0.005,
    loss_power=1,
)
KL = Input(
    name="kl",
    key="kl",
    symbol="KL",
    label="KL",
    is_term=True,
    hint="how far training moved the model",
    meaning="How far the posterior has moved from the prior, summed over all weights.",
    parameter="KL(Q‖P) in nats, for the posterior Q and the prior P.",
    column_hint="how far training moved the model, in all",
    other_names="kldivergence kldiv klqp dkl kld divergence",
    domain=non_negative("Pass KL(Q‖P) in nats, summed over all weights."),
    default=5.0,
    limits=(0, 1e15),
    usual=(0.01, 1e6),
)
N = Input(
    name="n",
    key="n",
    symbol="n",
    label="Examples n",
    meaning="The number of independent training examples that the prior has not seen.",
    parameter="The number of independent examples, none of which shaped the prior.",
    column_hint="examples the error was measured on",
    other_names="samplesize nsamples numsamples numberofsamples ntrain nbound trainsize "
    "trainingsize trainingsetsize nexamples numexamples samples examples m samplesizen",
    domain=whole_from(1, "Pass the number of examples that the risk was measured on."),
    default=1000,
    limits=(1, 1e15),
    usual=(10, 1e7),
)
DELTA = Input(
    name="delta",
    key="delta",
    symbol="δ",
    label="Failure chance δ",
    hint="how often the promise may be wrong",
    meaning="The chance of drawing a sample for which the bound is wrong.",
    parameter="The probability of failure, strictly between 0 and 1.",
    column_hint="the chance that the bound fails: 0.05 for 95%",
    # "Confidence" is left out, because it may mean δ or 1 − δ.
    other_names="deltabound failureprobability failurechancedelta",
    domain=open_unit("For 95% confidence, pass 0.05."),
    box_remedy=" For 95% confidence, enter 0.05.",
    default=0.05,
    limits=(1e-300, 0.999999),
    usual=(1e-9, 0.5),
    measured=False,
)
LAM = Input(
    name="lam",
    key="lam",
    symbol="λ",
    label="Catoni's λ",
    hint="choose it before you see the data",
    meaning="Only Catoni's bound uses it, and it must be fixed before seeing the data.",
    parameter="Catoni's λ, above 0.",
    column_hint="only for Catoni's bounds",
    other_names="lambda lamb lmbda catonilambda catonislambda",
    domain=positive("Pass Catoni's λ, fixed before seeing the data; n is a fair start."),
    default=300.0,
    limits=(1e-9, 1e15),
    usual=(0.1, 1e8),
    measured=False,
)
#: What every page and command asks for. Only the tandem bound does without one of them.
COMMON = (RISK, KL, N, DELTA)
