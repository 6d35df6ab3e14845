"""The options that several commands share, and how their values are read and restated."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias

import click

from pbcore.rounding import exact, readable
from pbcore.tables.numbers import parse_input, parse_limits, refuse_round_thousands
from pbcore.theory.bounds import Bound, Predictor
from pbcore.theory.catalogue import BOUNDS, INPUTS
from pbcore.theory.formulas.formula import Formula
from pbcore.theory.inputs import LAM, RISK, Input
from pbcore.theory.loss_range import UNIT, VOTES_COUNT_MISTAKES, LossRange, checked_range
from pbcore.theory.slips import input_slips

Function: TypeAlias = Callable[..., int]
Option: TypeAlias = Callable[[Function], Function]


def flag_of(each: Input) -> str:
    return f"--{each.key.replace('_', '-')}"


def input_option(each: Input, *, required: bool = False) -> Option:
    """The flag of an input. It stays text until the range of the loss is known."""
    default = "" if each.if_not_given is None else f" (default {exact(each.if_not_given)})"
    return click.option(
        flag_of(each), required=required, metavar="NUMBER", help=f"{each.label}{default}."
    )


def assignments_option(*names: str, metavar: str, help: str) -> Option:
    """An option like `--set a=1`, which may be repeated and arrives as a dict."""

    def split(_: click.Context, __: click.Parameter, texts: Sequence[str]) -> dict[str, str]:
        for text in texts:
            if "=" not in text:
                raise click.BadParameter(f"expected a name, = and its value, got {text!r}")
        return dict(text.split("=", 1) for text in texts)

    return click.option(
        *names, multiple=True, callback=split, metavar=metavar, help=f"{help} May be repeated."
    )


def formula_option(help: str) -> Option:
    return click.option(
        "--formula", callback=lambda _, __, text: None if text is None else Formula(text), help=help
    )


own_inputs_option = assignments_option(
    "--set", "own", metavar="NAME=VALUE", help="A further input of the formula."
)
loss_range_option = click.option(
    "--loss-range",
    nargs=2,
    default=("0", "1"),
    metavar="LOW HIGH",
    help="The limits of the loss, in whose units risks are then given.",
)
graded_option = click.option(
    "--graded",
    is_flag=True,
    help="The loss takes values between 0 and 1, and does not just count mistakes.",
)


def bound_options(*required: Input) -> Option:
    """The flags of all inputs, of the loss, and of the bounds and the formula to show."""
    options = [
        *(input_option(each, required=each in required) for each in INPUTS.values()),
        loss_range_option,
        graded_option,
        click.option(
            "--bound",
            "ids",
            multiple=True,
            type=click.Choice(list(BOUNDS)),
            metavar="ID",
            help=f"Show this bound. May be repeated: {', '.join(BOUNDS)}.",
        ),
        formula_option("Also show a formula of your own, like r+sqrt(KL/n)."),
        own_inputs_option,
    ]

    def add(function: Function) -> Function:
        for option in reversed(options):
            function = option(function)
        return function

    return add


def read_loss(limits: Sequence[str], *, graded: bool) -> LossRange:
    return checked_range(parse_limits(" to ".join(limits)), graded=graded)


def read_inputs(flags: Mapping[str, str | None], loss: LossRange) -> dict[str, float]:
    """The inputs that were given, rescaled, and the others for which a value may stand in."""
    inputs = {}
    for each in INPUTS.values():
        if (text := flags.get(each.key)) is not None:
            inputs[each.name] = _read_input(each, text, loss)
        elif each.if_not_given is not None:
            inputs[each.name] = each.if_not_given
    for each in INPUTS.values():
        is_tied = each.for_mistakes and {each.name, RISK.name} <= inputs.keys()
        if is_tied and (why := loss.input_for(each).conflict(inputs[each.name], inputs[RISK.name])):
            raise ValueError(why)
    return inputs


def _read_input(each: Input, text: str, loss: LossRange) -> float:
    units = loss if each.loss_power else UNIT
    value = read_flag(flag_of(each), text, units, whole=each.domain.whole)
    if each is not RISK:
        each.domain.check(flag_of(each), value)
    elif not loss.low <= value <= loss.high:
        raise ValueError(
            f"--risk must lie between {exact(loss.low)} and {exact(loss.high)}, got "
            f"{exact(value)}. Write 10% as 0.1. For other limits, give --loss-range LOW HIGH."
        )
    return float(loss.to_bound_units(each, value))


def read_flag(flag: str, text: str, loss: LossRange, *, whole: bool = False) -> float:
    try:
        return parse_input(text, whole=whole, loss=loss)
    except ValueError as error:
        raise ValueError(f"{flag}: {error}") from None


def own_inputs(formula: Formula | None, texts: Mapping[str, str]) -> dict[str, float]:
    """What `--set` gives the formula. No proven bound sees these, even under one of its names."""
    own = formula.further if formula else ()
    inputs = {}
    for name, text in texts.items():
        if name not in own:
            raise ValueError(f"--set is for the further inputs of a formula, and {name} is none.")
        refuse_round_thousands(text)
        inputs[name] = parse_input(text)
    if missing := [name for name in own if name not in (*inputs, LAM.name)]:
        raise ValueError(f"The formula needs {missing[0]}. Give it with --set {missing[0]}=VALUE.")
    return inputs


def obstacle_to(
    bound: Bound, inputs: dict[str, float], loss: LossRange, unknown: Input | None = None
) -> str:
    """A sentence on why this bound cannot be computed from these inputs, or "" if it can."""
    if bound.covers is Predictor.VOTE and not loss.counts_mistakes:
        return VOTES_COUNT_MISTAKES
    lacking = [each for each in bound.inputs if each.name not in inputs and each is not unknown]
    if flags := list(map(flag_of, lacking)):
        return f"{bound.name} needs {' and '.join(flags)}, as measured on your sample."
    return bound.conflict(**inputs)


def named_bounds(
    ids: Sequence[str], inputs: dict[str, float], loss: LossRange, unknown: Input | None = None
) -> list[Bound]:
    for name in ids:
        if obstacle := obstacle_to(BOUNDS[name], inputs, loss, unknown):
            raise ValueError(obstacle)
    return [BOUNDS[name].for_loss(loss) for name in ids]


def warn_of_slips(inputs: dict[str, float]) -> None:
    # The input that a plan solves for is absent, and gets a value that raises no doubt.
    kl, n, delta = inputs.get("kl", 0), inputs.get("n", math.inf), inputs.get("delta", 0)
    for slip in input_slips(kl=kl, n=n, delta=delta):
        click.echo(slip, err=True)


def inputs_in_words(given: Mapping[Bound, dict[str, float]], loss: LossRange) -> str:
    """The inputs that these bounds took. A formula may have its own value under a shared name."""
    say = exact if loss.counts_mistakes else readable
    said = (
        f"{each.symbol} = {say(loss.to_loss_units(each, inputs[each.name]))}"
        for bound, inputs in given.items()
        for each in bound.inputs
        if each.name in inputs
    )
    return ", ".join(dict.fromkeys(said))


def print_lines(lines: dict[str, str]) -> None:
    width = max(map(len, lines))
    for name, text in lines.items():
        click.echo(f"  {name:<{width}}  {text}")
