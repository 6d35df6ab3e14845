"""The table of what training can minimise: a data term, and a price for each nat of KL.

Every objective is a function f(risk, KL), so its gradient is a multiple of ∇risk + price·∇KL with
price = (∂f/∂KL)/(∂f/∂risk). Following that, and not ∇f, keeps training alive where the bound is
flat at 1. There both slopes round to 0, so the prices are in closed form, and not taken from the
differences that `bound_loss` uses.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import MappingProxyType

from pbcore.theory.bounds.maurer import kl_budget
from pbcore.theory.catalogue import BOUNDS
from pbcore.theory.kl_inverse import kl_inverse


@dataclass(frozen=True)
class Objective:
    label: str
    #: The id of the bound whose formula is minimised, or None for the data term plus KL/n.
    formula: str | None
    #: n times the price of a nat, given the risk, the budget (KL + log(2√n/δ))/n, and λ/n.
    scaled_price: Callable[[float, float, float], float]
    #: The id of the certificate's bound. Maurer's is never above the relaxations of it.
    bound: str = "maurer"
    #: Set where the data term is the log loss and not the 0-1 risk: the nats in one unit of it.
    #: In bits it is never below the 0-1 loss.
    log_loss_unit: float | None = None


def _kl_inverse_price(risk: float, budget: float, _: float) -> float:
    # 1/log[p(1−q)/(q(1−p))], with kl(q, p) = budget used to remove 1 − p, which underflows.
    q = min(max(risk, 1e-6), 1 - 1e-6)
    return (1 - q) / (budget + math.log(kl_inverse(q, budget) / q))


def _quadratic_price(risk: float, budget: float, _: float) -> float:
    return (1 + math.sqrt(1 + 2 * risk / budget)) / 2


def _square_root_price(risk: float, budget: float, _: float) -> float:
    return 1 / math.sqrt(8 * budget)


_ROWS = {
    "kl_inverse": Objective("kl⁻¹ (Maurer's bound)", "maurer", _kl_inverse_price),
    "catoni": Objective("Catoni, λ fixed from n", "catoni", lambda r, b, a: 1 / a, bound="catoni"),
    "square_root": Objective("Square root (McAllester)", "mcallester", _square_root_price),
    "quadratic": Objective("Quadratic", "pac_bayes_quadratic", _quadratic_price),
    "cross_entropy": Objective("Cross-entropy + KL/n", None, lambda *_: 1.0, log_loss_unit=1.0),
    "logistic": Objective(
        "Logistic loss + square root", "mcallester", _square_root_price, log_loss_unit=math.log(2)
    ),
}
OBJECTIVES: Mapping[str, Objective] = MappingProxyType(_ROWS)


@dataclass(frozen=True, kw_only=True)
class TradeOff:
    """An objective for one sample size: how it weighs the data term against KL."""

    objective: Objective
    n: int
    delta: float
    #: Only Catoni's objective uses it.
    lam: float = math.nan
    kl_weight: float = 1.0

    def value(self, risk: float, kl: float) -> float:
        kl = self.kl_weight * max(kl, 0.0)
        if self.objective.formula is None:
            return risk + kl / self.n
        # A log loss can pass 1, where no bound is defined. The excess is added as it is.
        inside, bound = min(risk, 1.0), BOUNDS[self.objective.formula]
        given = {"kl": kl, "n": self.n, "delta": self.delta, "lam": self.lam}
        return float(bound.evaluate(empirical_risk=inside, **given)) + risk - inside

    def price(self, risk: float, kl: float) -> float:
        """The risk that one more nat of KL has to save."""
        budget = float(kl_budget(self.kl_weight * max(kl, 0.0), self.n, self.delta))
        scaled = self.objective.scaled_price(risk, budget, self.lam / self.n)
        return self.kl_weight * scaled / self.n
