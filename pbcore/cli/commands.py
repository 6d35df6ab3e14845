"""What each command of `cli` does. Each returns the exit status."""

import argparse
import math
import os
import sys
from collections.abc import Mapping, Sequence

from pbcore.checking import check_table, csv_report, latex_report
from pbcore.checking.arranging import arranged
from pbcore.checking.columns import complete_columns
from pbcore.checking.fields import given, own_names
from pbcore.checking.sources import Unanswered
from pbcore.planning.problem import Problem
from pbcore.planning.sampling import holdout_size
from pbcore.planning.targets import OutOfReach, checked_number
from pbcore.planning.unknowns import UNKNOWNS, printed_answers
from pbcore.rounding import confidence, exact, is_vacuous, readable, round_down, round_up
from pbcore.tables.numbers import parse_input, parse_limits, refuse_round_thousands
from pbcore.tables.reader import MAX_BYTES, read_file, read_table
from pbcore.tables.writing.writer import to_csv
from pbcore.theory.bounds import Bound, Predictor
from pbcore.theory.bounds.variance import VARIANCE
from pbcore.theory.catalogue import BOUNDS, INPUTS, MAIN, by_predictor
from pbcore.theory.formulas.counterexamples import find_counterexample, none_found
from pbcore.theory.formulas.formula import NOT_PROVEN
from pbcore.theory.inputs import COMMON, LAM, RISK, Input
from pbcore.theory.loss_range import VOTES_COUNT_MISTAKES, LossRange, checked_range
from pbcore.theory.lowest import lowest_possible
from pbcore.theory.slips import input_slips

PLAN_EXAMPLE = "pbcore plan --risk 0.02 --kl 100 --target 0.05"


def open_app(options: argparse.Namespace) -> int:
    if options.public is not None:
        os.environ["PBCORE_PUBLIC"] = options.public
    from pbcore.ui.server.launch import serve

    serve(host=options.host, port=options.port, base_path=options.base_path)
    return 0


def bounds(options: argparse.Namespace) -> int:
    inputs, own, loss = _inputs(options), _own_inputs(options), _loss(options)
    if options.bound:
        chosen = _named_bounds(options.bound, inputs, loss)
    else:
        chosen = [bound for bound in BOUNDS.values() if not _obstacle(bound, inputs, loss)]
        # A vote is another predictor, so it is left out until one of its own inputs is given.
        if not any(bound.covers is Predictor.VOTE and bound.measures_more for bound in chosen):
            chosen = [bound for bound in chosen if bound.covers is Predictor.GIBBS]
    if not chosen or (options.formula and RISK.name not in inputs):
        raise ValueError("Give the training error with --risk.")
    for predictor, group in by_predictor(chosen).items():
        print(f"Bounds on {predictor.value} at {_restated(dict.fromkeys(group, inputs), loss)}:")
        values = {bound.name: bound.evaluate(**inputs) for bound in group}
        tightest_first = sorted(values.items(), key=lambda pair: pair[1])
        _print_lines({name: _shown(value, loss) for name, value in tightest_first})
    print(
        f"Each holds with probability {confidence(inputs['delta'])} if it, the prior and any λ "
        f"were chosen before seeing the data. {loss.remark}".rstrip()
    )
    if not options.bound and RISK.name in inputs:
        obstacles = dict.fromkeys(_obstacle(bound, inputs, loss) for bound in BOUNDS.values())
        for obstacle in filter(None, obstacles):
            print(obstacle)
    if options.formula:
        row, inputs = options.formula.row, inputs | own
        floor = loss.from_unit(lowest_possible(**{each.name: inputs[each.name] for each in COMMON}))
        value = _shown(row.evaluate(**inputs), loss)
        print(f"Your formula gives {value} at {_restated({row: inputs}, loss)}.")
        print(f"It is {NOT_PROVEN}. No bound of r, KL, n and δ goes under {round_down(floor)}.")
    _warn_of_slips(inputs)
    return 0


def _shown(value: float, loss: LossRange) -> str:
    printed = round_up(loss.from_unit(value))
    return f"{printed}  vacuous" if is_vacuous(value) else printed


def plan(options: argparse.Namespace) -> int:
    rows = [BOUNDS[name] for name in options.bound or MAIN]
    rows += [options.formula.row] if options.formula else []
    taken = {each.key for bound in rows for each in bound.inputs}
    absent: list[str] = [
        key for key in ("n", "kl", "risk") if key in taken and getattr(options, key) is None
    ]
    name = options.solve or (absent or ["delta"])[0]
    if lacking := [f"--{other}" for other in absent if other != name]:
        raise ValueError(f"Solving for {name} needs {' and '.join(lacking)}. Try: {PLAN_EXAMPLE}")
    if name == "delta" and options.delta is not None and not options.solve:
        raise ValueError("Every input is given. Leave out the unknown, or name it with --solve.")
    unknown, inputs, loss = INPUTS[name], _inputs(options), _loss(options)
    inputs.pop(unknown.name, None)
    own = _own_inputs(options)
    wanted = _in_units("--target", options.target, loss)
    if not loss.counts_mistakes and not loss.low < wanted < loss.high:
        raise ValueError(f"--target must lie inside the range of the loss, {loss}.")
    target = checked_number("target", loss.to_unit(wanted))

    chosen, reached = _named_bounds(options.bound or MAIN, inputs, loss, unknown), False
    if options.formula:
        chosen.append(options.formula.row)
    for predictor, group in by_predictor(chosen).items():
        answers, known = {}, {bound: inputs if bound.proven else inputs | own for bound in group}
        for bound in group:
            problem = Problem(bound, unknown, known[bound], target, loss)
            (answer,) = problem.answers()
            if isinstance(answer, ValueError):
                why = "out of reach" if isinstance(answer, OutOfReach) else "no answer"
                answers[bound.name] = f"{why}. {answer}"
            else:
                (shown,) = printed_answers(problem, [answer])
                answers[bound.name] = shown if bound.proven else f"{shown}  {NOT_PROVEN}"
                reached = reached or bound.proven
        goal = f"a bound of {exact(wanted)}"
        if predictor is not Predictor.GIBBS:
            goal += f" on {predictor.value}"
        print(f"{UNKNOWNS[name].label} for {goal} at {_restated(known, loss)}:")
        _print_lines(answers)
    if not loss.counts_mistakes:
        print(loss.remark)
    # The test set is sized for the given risk, which says nothing of how often a vote errs.
    elif name == "n" and reached and Predictor.GIBBS in by_predictor(chosen):
        try:
            size = holdout_size(
                empirical_risk=inputs[RISK.name], target=target, delta=inputs["delta"]
            )
            print(f"A plain test set of {size:,} would give one classifier the same guarantee.")
        except OutOfReach as reason:
            print(reason)
    _warn_of_slips(inputs)
    return 0 if reached else 1


def check(options: argparse.Namespace) -> int:
    own = own_names(options.formula)
    given(dict([*options.column, *options.set, *options.scale]), own)
    own_values = [(name, text) for name, text in options.set if name in own]
    for _, text in (*own_values, *options.scale):
        refuse_round_thousands(text)
    reading = {"header": options.header, "sheet": options.sheet}
    if options.file == "-":
        table = read_table(sys.stdin.buffer.read(MAX_BYTES + 1), **reading)
    else:
        table = read_file(options.file, **reading)
    table = arranged(table, transposed=options.transposed)
    columns = {field: name for field, name in options.column if field not in own}
    of_formula = {field: name for field, name in options.column if field in own}
    try:
        checked = check_table(
            table,
            columns=complete_columns(table, columns) | of_formula,
            constants=dict(options.set),
            scales=dict(options.scale),
            transposed=False,
            exact=options.exact,
            formula=options.formula,
            loss_range=_loss(options).limits,
            graded=options.graded,
        )
    except Unanswered as error:
        hint = "--scale {0}=FACTOR" if error.of_scale else "--column {0}=NAME or --set {0}=VALUE"
        raise ValueError(f"{error.question} Use {hint.format(error.field or 'FIELD')}.") from None
    if options.latex or options.full:
        sys.stdout.write((latex_report if options.latex else csv_report)(checked))
    else:
        sys.stdout.write(to_csv(checked.header, checked.rows))
    sys.stdout.flush()
    tally = ", ".join(f"{verdict or 'no claim'}: {n:,}" for verdict, n in checked.counts.items())
    if checked.too_low:
        tally += f". Too low for any bound of r, KL, n and δ: {checked.too_low:,}"
    print(*checked.notes, tally, sep="\n", file=sys.stderr)
    # A formula with inputs of its own may rightly go lower.
    is_impossible = checked.too_low and not own
    is_wrong = checked.counts.keys() & {"unsupported", "error"}
    return 1 if checked.unsettled or is_impossible or is_wrong else 0


def refute(options: argparse.Namespace) -> int:
    formula, inputs = options.formula, _inputs(options) | _own_inputs(options)
    held = {name: inputs[name] for name in formula.further}
    found = find_counterexample(formula, **held)
    print(found or none_found(formula, **held))
    if held:
        fixed = ", ".join(f"{name} = {exact(value)}" for name, value in held.items())
        print(f"The search held {fixed}.")
    return 1 if found else 0


def export(options: argparse.Namespace) -> int:
    from pbcore.ui.views.export.web_page import save_web_page

    save_web_page(options.link, options.output, options.slider)
    print(f"Saved {options.output}, {options.output.stat().st_size / 1e6:.1f} MB.")
    return 0


def _inputs(options: argparse.Namespace) -> dict[str, float]:
    """The inputs that were given, rescaled, and the others for which a value may stand in."""
    inputs, loss = {}, _loss(options)
    for each in INPUTS.values():
        value = getattr(options, each.key, None)
        if value is None:
            value = each.if_not_given
        elif each.loss_power:
            value = _rescaled(each, value, loss)
        if value is not None:
            inputs[each.name] = value
    if RISK.name in inputs:
        variance = loss.input_for(VARIANCE)
        if conflict := variance.conflict(inputs[VARIANCE.name], inputs[RISK.name]):
            raise ValueError(conflict)
    return inputs


def _own_inputs(options: argparse.Namespace) -> dict[str, float]:
    """What `--set` gives the formula. No proven bound sees these, even under one of its names."""
    own = options.formula.further if options.formula else ()
    inputs = {}
    for name, text in options.set:
        if name not in own:
            raise ValueError(f"--set is for the further inputs of a formula, and {name} is none.")
        refuse_round_thousands(text)
        inputs[name] = parse_input(text)
    if missing := [name for name in own if name not in (*inputs, LAM.name)]:
        raise ValueError(f"The formula needs {missing[0]}. Give it with --set {missing[0]}=VALUE.")
    return inputs


def _loss(options: argparse.Namespace) -> LossRange:
    limits = parse_limits(" to ".join(getattr(options, "loss_range", ("0", "1"))))
    return checked_range(limits, graded=getattr(options, "graded", False))


def _in_units(flag: str, text: str, loss: LossRange) -> float:
    try:
        return parse_input(text, loss=loss)
    except ValueError as error:
        raise ValueError(f"{flag}: {error}") from None


def _rescaled(each: Input, text: str, loss: LossRange) -> float:
    value = _in_units(f"--{each.key}", text, loss)
    if each is RISK and not loss.low <= value <= loss.high:
        raise ValueError(
            f"--risk must lie between {exact(loss.low)} and {exact(loss.high)}, got "
            f"{exact(value)}. Write 10% as 0.1. For other limits, give --loss-range LOW HIGH."
        )
    if each is not RISK:
        each.domain.check(each.name, value)
    return float(loss.rescaled(each, value))


def _obstacle(
    bound: Bound, inputs: dict[str, float], loss: LossRange, unknown: Input | None = None
) -> str:
    """A sentence on why this bound cannot be computed from these inputs, or "" if it can."""
    if bound.covers is Predictor.VOTE and not loss.counts_mistakes:
        return VOTES_COUNT_MISTAKES
    lacking = [each for each in bound.inputs if each.name not in inputs and each is not unknown]
    if flags := [f"--{each.key.replace('_', '-')}" for each in lacking]:
        return f"{bound.name} needs {' and '.join(flags)}, as measured on your sample."
    return bound.conflict(**inputs)


def _named_bounds(
    ids: Sequence[str], inputs: dict[str, float], loss: LossRange, unknown: Input | None = None
) -> list[Bound]:
    for name in ids:
        if obstacle := _obstacle(BOUNDS[name], inputs, loss, unknown):
            raise ValueError(obstacle)
    return [BOUNDS[name].for_loss(loss) for name in ids]


def _warn_of_slips(inputs: dict[str, float]) -> None:
    # The input that a plan solves for is absent, and gets a value that raises no doubt.
    kl, n, delta = inputs.get("kl", 0), inputs.get("n", math.inf), inputs.get("delta", 0)
    sys.stdout.flush()
    for slip in input_slips(kl=kl, n=n, delta=delta):
        print(slip, file=sys.stderr)


def _restated(given: Mapping[Bound, dict[str, float]], loss: LossRange) -> str:
    """The inputs that these bounds took. A formula may have its own value under a shared name."""
    say = exact if loss.counts_mistakes else readable
    said = (
        f"{each.symbol} = {say(loss.restored(each, inputs[each.name]))}"
        for bound, inputs in given.items()
        for each in bound.inputs
        if each.name in inputs
    )
    return ", ".join(dict.fromkeys(said))


def _print_lines(lines: dict[str, str]) -> None:
    width = max(map(len, lines))
    for name, text in lines.items():
        print(f"  {name:<{width}}  {text}")
