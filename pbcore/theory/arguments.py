"""The arguments of public functions, by name: their ranges, and their entries in `help()`."""

import inspect
import math
import sys
import textwrap
from collections.abc import Callable
from typing import ParamSpec, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from pbcore.theory.inputs import COMMON, DELTA, LAM, Input
from pbcore.theory.validation import (
    FINITE,
    MAX_COUNT,
    RATE,
    Array,
    Broadcasting,
    Domain,
    Value,
    broadcasts,
    non_negative,
    one_number,
    open_unit,
    positive,
    whole_from,
)

_Function = TypeVar("_Function", bound=Callable[..., object])
_Inputs = ParamSpec("_Inputs")

_SHARED = (*COMMON, LAM)
_RETURNS_A_BOUND = """Returns
-------
float or ndarray
    The bound, not clipped: 1 or more is vacuous. Array arguments broadcast.

"""
_VARIANCE = positive("Pass a variance: the square of σ.")

DOMAINS = {
    **{each.name: each.domain for each in _SHARED},
    "q": RATE,
    "p": RATE,
    "c": Domain(0, math.inf, "be 0 or more", "It is a budget of divergence, in nats."),
    "empirical_risks": RATE,
    "true_risks": RATE,
    "delta_mc": DELTA.domain,
    "target": open_unit("Pass the risk that you want to certify: 0.05 for 5%."),
    "slack": Domain(
        sys.float_info.min, 1, "be above 0 and at most 1", "Pass the risk to give away, like 0.002."
    ),
    "draws": whole_from(1, "Pass the number of independent evaluations."),
    "rows": whole_from(1, "Pass the number of labelled examples that you have."),
    "prior_fraction": Domain(0, 1 - 1e-9, "be 0 or more, and below 1", "For half, pass 0.5."),
    "priors": whole_from(1, "Pass the number of priors that you will try."),
    "j": whole_from(1, "It is the index of the prior's variance on its grid."),
    "errors": whole_from(0, "Pass the number of mistakes, not their rate."),
    "bits": non_negative("Pass the length of the model's description."),
    "vc_dim": whole_from(1, "Pass the VC dimension of the class."),
    "seed": Domain(0, MAX_COUNT - 1, "be a whole number from 0 to 9 × 10¹⁵", "Try 0.", whole=True),
    "prior_std": Domain(1e-6, 1e3, "lie between 1e-6 and 1000", "It is the prior's σ."),
    "learning_rate": Domain(1e-12, 1e6, "lie between 1e-12 and 1e6", "Leave it out if unsure."),
    "log_ratio": FINITE,
    "values": FINITE,
    "dim": whole_from(1, "Pass the number of weights."),
    "sq_dist": non_negative("Pass the squared distance between the two means."),
    "mean_q": FINITE,
    "mean_p": FINITE,
    "cov_q": FINITE,
    "cov_p": FINITE,
    "var_q": _VARIANCE,
    "var_p": _VARIANCE,
}


def validate(*further: Input, **arguments: ArrayLike) -> list[Array]:
    """The arguments as float arrays, each inside the domain of its name, that broadcast.

    `further` has the records of any that only this function takes.
    """
    own = {each.name: each.domain for each in further}
    arrays = [(own.get(k) or DOMAINS[k]).check(k, value) for k, value in arguments.items()]
    if sum(array.ndim > 0 for array in arrays) > 1:
        try:
            np.broadcast(*arrays)
        except ValueError:
            shapes = ", ".join(f"{k} {a.shape}" for k, a in zip(arguments, arrays, strict=True))
            raise ValueError(
                f"The shapes do not broadcast: {shapes}. Pass one length, or add axes."
            ) from None
    return arrays


def checked_number(name: str, value: float) -> float:
    """`value` as one float inside the domain of its name."""
    return one_number(name, value, DOMAINS[name])


def describe(*further: Input, **entries: str) -> Callable[[_Function], _Function]:
    """Write a function's Parameters into its docstring, before Returns.

    An input's entry comes from its record, unless `entries` has one by that name.
    """
    known = {each.name: each.parameter for each in (*_SHARED, *further)} | entries

    def add_parameters(function: _Function) -> _Function:
        section = "Parameters\n----------\n"
        for name, parameter in inspect.signature(function).parameters.items():
            heading = f"**{name}" if parameter.kind is parameter.VAR_KEYWORD else name
            section += f"{heading}\n{textwrap.indent(textwrap.fill(known[name], 92), '    ')}\n"
        return _insert(function, f"{section}\n", before="Returns")

    return add_parameters


def returns_a_bound(function: _Function) -> _Function:
    """Write the Returns that all bounds share into a function's docstring."""
    return _insert(function, _RETURNS_A_BOUND, before="Examples")


def describe_bound(
    *further: Input, **entries: str
) -> Callable[[Callable[_Inputs, Value]], Broadcasting[_Inputs]]:
    """`describe` for a bound that has a value for each element of its arguments."""
    add_parameters = describe(*further, **entries)
    return lambda function: broadcasts(add_parameters(returns_a_bound(function)))


def _insert(function: _Function, section: str, *, before: str) -> _Function:
    head, heading, tail = (inspect.getdoc(function) or "").partition(f"{before}\n---")
    function.__doc__ = head + section + heading + tail
    return function
