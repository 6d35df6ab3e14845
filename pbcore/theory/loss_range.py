"""A loss between any two limits. Every bound takes it rescaled to [0, 1], and is mapped back."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pbcore.rounding import exact, readable
from pbcore.theory.inputs import Input
from pbcore.theory.validation import Same, Value, unwrap

_UNBOUNDED = (
    "No bound here applies to an unbounded loss, because one rare and huge loss that the sample "
    "missed could raise the mean by any amount. Clip the loss at a limit that is fixed before "
    "seeing the data, and give that range. The bound then certifies the mean of the clipped loss, "
    "which can be far below the mean of the whole loss."
)
#: Outside these, rescaling would lose the digits that a bound is printed with.
_LARGEST_LIMIT, _LEAST_WIDTH, _LEAST_SHARE = 1e9, 1e-6, 1e-3
VOTES_COUNT_MISTAKES = "A bound on a vote counts mistakes, so it needs a loss of 0 or 1."


@dataclass(frozen=True)
class LossRange:
    """The least and the most that the loss can be, both fixed before seeing the data."""

    low: float
    high: float
    #: Whether a loss from 0 to 1 takes values in between. If not, it counts mistakes.
    graded: bool = False

    def __str__(self) -> str:
        return f"{exact(self.low)} to {exact(self.high)}"

    @property
    def limits(self) -> tuple[float, float]:
        return self.low, self.high

    @property
    def is_rescaled(self) -> bool:
        return self.limits != (0, 1)

    @property
    def counts_mistakes(self) -> bool:
        return not self.is_rescaled and not self.graded

    @property
    def keywords(self) -> dict[str, object]:
        """How `check_row` and `check_table` are told of this loss."""
        if self.is_rescaled:
            return {"loss_range": self.limits}
        return {"graded": True} if self.graded else {}

    @property
    def width(self) -> float:
        return self.high - self.low

    def input_for(self, each: Input) -> Input:
        """This input, with the values that are possible for this loss."""
        return each.for_mistakes if each.for_mistakes and self.counts_mistakes else each

    def to_unit(self, risk: Same) -> Same:
        return (risk - self.low) / self.width

    def from_unit(self, risk: Same) -> Same:
        return self.low + self.width * risk

    def to_bound_units(self, each: Input, value: Value) -> Value:
        """An input in the loss's own units, as a bound takes it."""
        if not self.is_rescaled or not each.loss_power:
            return value
        value = self.to_unit(value) if each.loss_power == 1 else value / self.width**2
        # Floating-point error may take a value that lies at its limit just past it.
        return unwrap(np.minimum(value, each.limits[1]))

    def to_loss_units(self, each: Input, value: Same) -> Same:
        """The inverse of `to_bound_units`."""
        if not self.is_rescaled or not each.loss_power:
            return value
        return self.from_unit(value) if each.loss_power == 1 else value * self.width**2

    def say(self, risk: float) -> str:
        """A rescaled input for a sentence, in the loss's own units."""
        return exact(float(f"{self.from_unit(risk):.12g}") if self.is_rescaled else risk)

    @property
    def remark(self) -> str:
        if not self.is_rescaled:
            return "The loss is graded: it takes any value from 0 to 1." if self.graded else ""
        return (
            f"The loss runs from {readable(self.low)} to {readable(self.high)}. Each formula takes "
            "it rescaled to run from 0 to 1, and its result is mapped back."
        )


UNIT = LossRange(0.0, 1.0)


def checked_range(limits: Sequence[float], *, graded: bool = False) -> LossRange:
    """These two numbers as a range, or a ValueError that says what is wrong with them."""
    if np.shape(limits) != (2,):
        raise ValueError(f"loss_range must be two numbers, such as (0, 5), got {limits!r}.")
    low, high = (float(limit) + 0.0 for limit in limits)
    loss = LossRange(low, high, graded=graded and (low, high) == UNIT.limits)
    if math.isinf(loss.low) or math.isinf(loss.high):
        raise ValueError(_UNBOUNDED)
    if not loss.low < loss.high:
        raise ValueError(f"The loss cannot run from {loss}. Give the lower limit first.")
    size = max(abs(loss.low), abs(loss.high))
    if size > _LARGEST_LIMIT or loss.width < max(_LEAST_WIDTH, _LEAST_SHARE * size):
        raise ValueError(f"A range of {loss} is too wide or too narrow. Shift or scale the loss.")
    return loss
