"""A range of numbers, and the error for a value outside it."""

import math
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ParamSpec, Protocol, TypeAlias, TypeVar, cast, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.integer]
Mask: TypeAlias = NDArray[np.bool_]
#: A float when every input is one number, else an array of the broadcast shape.
Value: TypeAlias = Array | float
#: Likewise one whole number or many, and one truth value or many.
Count: TypeAlias = Integers | np.int64
Truth: TypeAlias = Mask | np.bool_ | bool
#: For a function that gives a float for a float, and an array for an array.
Same = TypeVar("Same", float, Array, Value)
#: A public result that is a float for vectors and an array for stacks of them. Types cannot tell
#: those apart, and `Value` would make every caller narrow it.
ByShape: TypeAlias = Any
_Number: TypeAlias = float | np.number
_Inputs = ParamSpec("_Inputs")

_LARGEST = sys.float_info.max
_SMALLEST = sys.float_info.min
#: Past 2**53 a float no longer tells n from n + 1.
MAX_COUNT = 2**53


class Broadcasting(Protocol[_Inputs]):
    """A function that gives a float for plain numbers, and otherwise an array."""

    __name__: str

    # NumPy's `ArrayLike` takes in plain numbers too, so the two overlap and the first one wins.
    @overload
    def __call__(self, *args: _Number, **kwargs: _Number) -> float: ...  # type: ignore[overload-overlap]
    @overload
    def __call__(self, *args: _Inputs.args, **kwargs: _Inputs.kwargs) -> Array: ...


def broadcasts(function: Callable[_Inputs, Value]) -> Broadcasting[_Inputs]:
    """The same function, with the type that tells a caller which kind of `Value` it gets."""
    return cast("Broadcasting[_Inputs]", function)


@dataclass(frozen=True)
class Domain:
    """A closed range, with the words that an error uses for it."""

    low: float
    high: float
    rule: str
    remedy: str
    whole: bool = False

    def error(self, name: str, value: object) -> ValueError:
        return ValueError(f"{name} must {self.rule}, got {value!r}. {self.remedy}")

    def _holds(self, number: float) -> bool:
        return self.low <= number <= self.high and not (self.whole and number % 1)

    def check(self, name: str, value: ArrayLike | None) -> Array:
        """`value` as an array of floats, or a ValueError that names its first bad element."""
        try:
            given = np.asarray(value)
            if value is None or given.dtype.kind not in "iufO":
                raise TypeError
            values = given.astype(np.float64, copy=False)
        except (TypeError, ValueError, OverflowError):
            raise self.error(name, value) from None
        except RuntimeError:
            # torch raises this when NumPy reads a tensor that needs a gradient.
            raise ValueError(
                f"{name} is a tensor with a gradient, which this NumPy function would lose. To "
                "train on a bound, use pbcore.bound_loss. For the number alone, pass its .item()."
            ) from None
        if values.ndim == 0:
            if self._holds(float(values)):
                return values
            raise self.error(name, given.item())
        inside = (values >= self.low) & (values <= self.high)
        if self.whole:
            inside &= values == np.floor(values)
        if not inside.all():
            raise self.error(name, float(values[~inside][0]))
        return values


def whole_from(low: int, remedy: str) -> Domain:
    return Domain(low, MAX_COUNT, f"be a whole number from {low} to 9 × 10¹⁵", remedy, whole=True)


def non_negative(remedy: str) -> Domain:
    return Domain(0, _LARGEST, "be a finite number, 0 or more", remedy)


def positive(remedy: str) -> Domain:
    return Domain(_SMALLEST, _LARGEST, "be a finite number above 0", remedy)


def open_unit(remedy: str) -> Domain:
    return Domain(_SMALLEST, math.nextafter(1, 0), "lie strictly between 0 and 1", remedy)


RATE = Domain(0, 1, "lie between 0 and 1", "Pass a fraction: 0.1 for 10%.")
FINITE = Domain(-_LARGEST, _LARGEST, "be a finite number", "Remove any NaN or infinity.")


def one_number(name: str, value: ArrayLike | None, domain: Domain) -> float:
    """`value` as a float inside `domain`, for the functions that do not broadcast."""
    array = domain.check(name, value)
    if array.ndim:
        raise ValueError(f"{name} must be one number, got {value!r}. Make one call for each.")
    return float(array)


def distribution(name: str, weights: ArrayLike) -> Array:
    """`weights` as a vector of probabilities that add up to 1."""
    values = RATE.check(name, weights)
    if values.ndim != 1 or abs(values.sum() - 1) > 1e-9:
        raise ValueError(
            f"{name} must be a vector that sums to 1, got shape {values.shape} and sum "
            f"{values.sum():.12g}. Divide it by its sum."
        )
    return values


def stack_rows(*values: ArrayLike) -> Array:
    """Each value as a row of floats. A single number is repeated to the length of the others."""
    return np.array(np.broadcast_arrays(*map(np.ravel, values)), dtype=np.float64)


def unwrap(values: ArrayLike) -> Value:
    """A plain float in place of an array without axes."""
    array = np.asarray(values, dtype=np.float64)
    return float(array) if array.ndim == 0 else array
