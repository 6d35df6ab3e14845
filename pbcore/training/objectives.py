"""What training minimises: a data term, and a price for each nat of KL.

Every objective is a function f(risk, KL), so its gradient is a multiple of ∇risk + price·∇KL with
price = (∂f/∂KL)/(∂f/∂risk). Following that, and not ∇f, keeps training alive where the bound is
flat at 1.
"""

import math
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from pbcore.bounds import catoni
from pbcore.inversion import kl_inverse
from pbcore.training.network import class_scores

#: The unit of the log loss, for the objectives that use it and not the 0-1 risk. In bits it is
#: never below the 0-1 loss.
_LOG_LOSS_UNITS = {"cross_entropy": 1.0, "logistic": math.log(2)}


@dataclass(frozen=True)
class Objective:
    id: str
    n: float
    delta: float
    lam: float | None = None
    kl_weight: float = 1.0

    @property
    def uses_log_loss(self) -> bool:
        return self.id in _LOG_LOSS_UNITS

    def log_loss(self, outputs: Tensor, y: Tensor) -> Tensor:
        """The mean log loss. Rows labelled −1 are wrong whatever the net does, and add nothing."""
        total = functional.cross_entropy(class_scores(outputs), y, ignore_index=-1, reduction="sum")
        return total / (len(y) * _LOG_LOSS_UNITS.get(self.id, math.log(2)))

    def value(self, risk: float, kl: float) -> float:
        budget = self._budget(kl)
        if self.id == "cross_entropy":
            return risk + self.kl_weight * kl / self.n
        if self.id == "kl_inverse":
            return float(kl_inverse(min(risk, 1.0), budget))
        if self.id == "quadratic":
            return (math.sqrt(risk + budget / 2) + math.sqrt(budget / 2)) ** 2
        if self.lam is not None:
            weighted, n = self.kl_weight * kl, round(self.n)
            risk = min(risk, 1.0)
            return float(
                catoni(empirical_risk=risk, kl=weighted, n=n, delta=self.delta, lam=self.lam)
            )
        return risk + math.sqrt(budget / 2)

    def price(self, risk: float, kl: float) -> float:
        """The risk that one more nat of KL has to save."""
        budget = self._budget(kl)
        if self.id == "cross_entropy":
            per_budget = 1.0
        elif self.id == "kl_inverse":
            # 1/log[p(1−q)/(q(1−p))], with kl(q, p) = budget used to remove 1 − p, which underflows.
            q = min(max(risk, 1e-6), 1 - 1e-6)
            per_budget = (1 - q) / (budget + math.log(kl_inverse(q, budget) / q))
        elif self.id == "quadratic":
            per_budget = (1 + math.sqrt(1 + 2 * risk / budget)) / 2
        elif self.lam is not None:
            per_budget = self.n / self.lam
        else:
            per_budget = 1 / math.sqrt(8 * budget)
        return self.kl_weight * per_budget / self.n

    def gradient(self, risk: Tensor, kl: Tensor, parameters: Tensor) -> Tensor:
        """The direction of steepest ascent. NaN if either term is."""
        if not math.isfinite(risk.item() + kl.item()):
            return torch.full_like(parameters, math.nan)
        price = self.price(risk.item(), kl.item())
        return torch.autograd.grad(risk + price * kl, parameters)[0]

    def _budget(self, kl: float) -> float:
        confidence = math.log(2 * math.sqrt(self.n)) - math.log(self.delta)
        return (self.kl_weight * max(kl, 0.0) + confidence) / self.n
