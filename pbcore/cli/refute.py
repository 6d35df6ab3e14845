"""`pbcore refute`."""

import click

from pbcore.cli.inputs import input_option, own_inputs, own_inputs_option, read_inputs
from pbcore.rounding import exact
from pbcore.theory.formulas.counterexamples import find_counterexample, none_found
from pbcore.theory.formulas.formula import Formula
from pbcore.theory.inputs import LAM
from pbcore.theory.loss_range import UNIT


@click.command(
    # A formula may begin with a minus, and is then no option.
    context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]},
    epilog='\b\nExample:\n  pbcore refute "r + (KL + log(1/delta))/n"',
)
@click.argument("text", metavar="FORMULA")
@input_option(LAM)
@own_inputs_option
def refute(text: str, own: dict[str, str], **flags: str | None) -> int:
    """Try to break a formula in r, KL, n and delta.

    Searches for a world in which it fails more often than its δ allows, and exits 1 if one is
    found. Finding none proves nothing.
    """
    formula = Formula(text)
    inputs = read_inputs(flags, UNIT) | own_inputs(formula, own)
    held = {name: inputs[name] for name in formula.further}
    found = find_counterexample(formula, **held)
    click.echo(found or none_found(formula, **held))
    if held:
        fixed = ", ".join(f"{name} = {exact(value)}" for name, value in held.items())
        click.echo(f"The search held {fixed}.")
    return 1 if found else 0
