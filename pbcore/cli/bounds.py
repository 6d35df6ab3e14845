"""`pbcore bounds`."""

from collections.abc import Sequence

import click

from pbcore.cli.inputs import (
    bound_options,
    inputs_in_words,
    named_bounds,
    obstacle_to,
    own_inputs,
    print_lines,
    read_inputs,
    read_loss,
    warn_of_slips,
)
from pbcore.rounding import confidence, is_vacuous, round_down, round_up
from pbcore.theory.bounds import Predictor
from pbcore.theory.catalogue import BOUNDS, by_predictor
from pbcore.theory.formulas.formula import NOT_PROVEN, Formula
from pbcore.theory.inputs import COMMON, KL, RISK, N
from pbcore.theory.loss_range import LossRange
from pbcore.theory.lowest import lowest_possible


@click.command(epilog="\b\nExample:\n  pbcore bounds --risk 0.1 --kl 5 --n 1000")
@bound_options(KL, N)
def bounds(
    ids: Sequence[str],
    formula: Formula | None,
    own: dict[str, str],
    loss_range: Sequence[str],
    graded: bool,
    **flags: str | None,
) -> int:
    """Compare the bounds.

    Prints every bound for these inputs, rounded up, the tightest first.
    """
    loss = read_loss(loss_range, graded=graded)
    inputs, further = read_inputs(flags, loss), own_inputs(formula, own)
    if ids:
        chosen = named_bounds(ids, inputs, loss)
    else:
        chosen = [bound for bound in BOUNDS.values() if not obstacle_to(bound, inputs, loss)]
        # A vote is another predictor, so it is left out until one of its own inputs is given.
        if not any(bound.covers is Predictor.VOTE and bound.measures_more for bound in chosen):
            chosen = [bound for bound in chosen if bound.covers is Predictor.GIBBS]
    if not chosen or (formula and RISK.name not in inputs):
        raise ValueError("Give the training error with --risk.")
    for predictor, group in by_predictor(chosen).items():
        click.echo(
            f"Bounds on {predictor.value} at {inputs_in_words(dict.fromkeys(group, inputs), loss)}:"
        )
        values = {bound.name: float(bound.evaluate(**inputs)) for bound in group}
        tightest_first = sorted(values.items(), key=lambda pair: pair[1])
        print_lines({name: _bound_text(value, loss) for name, value in tightest_first})
    click.echo(
        f"Each holds with probability {confidence(inputs['delta'])} if it, the prior and any λ "
        f"were chosen before seeing the data. {loss.remark}".rstrip()
    )
    if not ids and RISK.name in inputs:
        obstacles = dict.fromkeys(obstacle_to(bound, inputs, loss) for bound in BOUNDS.values())
        for obstacle in filter(None, obstacles):
            click.echo(obstacle)
    if formula:
        row, inputs = formula.row, inputs | further
        floor = loss.from_unit(lowest_possible(**{each.name: inputs[each.name] for each in COMMON}))
        value = _bound_text(float(row.evaluate(**inputs)), loss)
        click.echo(f"Your formula gives {value} at {inputs_in_words({row: inputs}, loss)}.")
        click.echo(
            f"It is {NOT_PROVEN}. No bound of r, KL, n and δ goes under {round_down(floor)}."
        )
    warn_of_slips(inputs)
    return 0


def _bound_text(value: float, loss: LossRange) -> str:
    printed = round_up(loss.from_unit(value))
    return f"{printed}  vacuous" if is_vacuous(value) else printed
