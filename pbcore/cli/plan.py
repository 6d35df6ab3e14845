"""`pbcore plan`."""

from collections.abc import Sequence

import click

from pbcore.cli.inputs import (
    bound_options,
    inputs_in_words,
    named_bounds,
    own_inputs,
    print_lines,
    read_flag,
    read_inputs,
    read_loss,
    warn_of_slips,
)
from pbcore.planning.problem import OutOfReach, Problem
from pbcore.planning.sampling import holdout_size
from pbcore.planning.unknowns import UNKNOWNS
from pbcore.rounding import exact
from pbcore.theory.arguments import checked_number
from pbcore.theory.bounds import Predictor
from pbcore.theory.catalogue import BOUNDS, INPUTS, MAIN, by_predictor
from pbcore.theory.formulas.formula import NOT_PROVEN, Formula
from pbcore.theory.inputs import RISK

_EXAMPLE = "pbcore plan --risk 0.02 --kl 100 --target 0.05"


@click.command(epilog=f"\b\nExample:\n  {_EXAMPLE}")
@click.option(
    "--target", "typed_target", required=True, metavar="NUMBER", help="The bound to reach."
)
@click.option("--solve", type=click.Choice(list(UNKNOWNS)), help="The unknown.")
@bound_options()
def plan(
    typed_target: str,
    solve: str | None,
    ids: Sequence[str],
    formula: Formula | None,
    own: dict[str, str],
    loss_range: Sequence[str],
    graded: bool,
    **flags: str | None,
) -> int:
    """Find what reaches a target.

    Solves for the input that is left out. Exits 1 if no bound reaches the target.
    """
    rows = [BOUNDS[name] for name in ids or MAIN]
    rows += [formula.row] if formula else []
    taken = {each.key for bound in rows for each in bound.inputs}
    absent = [key for key in ("n", "kl", "risk") if key in taken and flags[key] is None]
    name = solve or (absent[0] if absent else "delta")
    if lacking := [f"--{other}" for other in absent if other != name]:
        raise ValueError(f"Solving for {name} needs {' and '.join(lacking)}. Try: {_EXAMPLE}")
    if name == "delta" and flags["delta"] is not None and not solve:
        raise ValueError("Every input is given. Leave out the unknown, or name it with --solve.")
    unknown, loss = INPUTS[name], read_loss(loss_range, graded=graded)
    inputs, further = read_inputs(flags, loss), own_inputs(formula, own)
    inputs.pop(unknown.name, None)
    wanted = read_flag("--target", typed_target, loss)
    if not loss.counts_mistakes and not loss.low < wanted < loss.high:
        raise ValueError(f"--target must lie inside the range of the loss, {loss}.")
    target = checked_number("target", loss.to_unit(wanted))

    chosen, reached = named_bounds(ids or MAIN, inputs, loss, unknown), False
    if formula:
        chosen.append(formula.row)
    for predictor, group in by_predictor(chosen).items():
        known = {bound: inputs if bound.proven else inputs | further for bound in group}
        answers = {}
        for bound in group:
            problem = Problem(bound, unknown, known[bound], target, loss)
            (answer,) = problem.answers()
            if isinstance(answer, ValueError):
                why = "out of reach" if isinstance(answer, OutOfReach) else "no answer"
                answers[bound.name] = f"{why}. {answer}"
            else:
                (shown,) = problem.texts([answer])
                answers[bound.name] = shown if bound.proven else f"{shown}  {NOT_PROVEN}"
                reached = reached or bound.proven
        goal = f"a bound of {exact(wanted)}"
        if predictor is not Predictor.GIBBS:
            goal += f" on {predictor.value}"
        click.echo(f"{UNKNOWNS[name].label} for {goal} at {inputs_in_words(known, loss)}:")
        print_lines(answers)
    if not loss.counts_mistakes:
        click.echo(loss.remark)
    # The test set is sized for the given risk, which says nothing of how often a vote errs.
    elif name == "n" and reached and Predictor.GIBBS in by_predictor(chosen):
        try:
            size = holdout_size(
                empirical_risk=inputs[RISK.name], target=target, delta=inputs["delta"]
            )
            click.echo(
                f"A plain test set of {size:,} would give one classifier the same guarantee."
            )
        except OutOfReach as reason:
            click.echo(reason)
    warn_of_slips(inputs)
    return 0 if reached else 1
