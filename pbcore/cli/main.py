"""The `pbcore` command and its flags. Only the app loads Streamlit, and only a run loads torch."""

import argparse
import io
import os
import re
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from pbcore.checking import FIELDS
from pbcore.cli import commands
from pbcore.cli.commands import PLAN_EXAMPLE
from pbcore.planning import UNKNOWNS
from pbcore.rounding import exact
from pbcore.tables.numbers import parse_input
from pbcore.theory.catalogue import BOUNDS, INPUTS
from pbcore.theory.formulas.formula import Formula
from pbcore.theory.inputs import KL, LAM, Input, N
from pbcore.version import __version__

_BOUNDS_EXAMPLE = "pbcore bounds --risk 0.1 --kl 5 --n 1000"
_CHECK_EXAMPLE = 'pbcore check table.csv --column claimed="Our bound" --set delta=0.05'
_REFUTE_EXAMPLE = 'pbcore refute "r + (KL + log(1/delta))/n"'
_EXPORT_EXAMPLE = 'pbcore export "/?risk=0.1&kl=5&n=1000" --slider kl --output bounds.html'
#: What a shell reports for a program ended by SIGPIPE, and by Ctrl-C.
_PIPE_CLOSED, _INTERRUPTED = 141, 130
#: By command, the shortened flags that a release took, and that a newer flag would make ambiguous.
_SHORTENED = {
    "": {"--p": "--port"},
    "bounds": {"--d": "--delta", "--l": "--lam"},
    "plan": {
        "--d": "--delta",
        "--l": "--lam",
        "--s": "--solve",
        "--t": "--target",
        "--ta": "--target",
    },
    "check": {"--f": "--full", "--l": "--latex", "--s": "--set"},
}
_NEGATIVE = re.compile(r"-(inf|[\d.]+e[-+]?\d+)", re.IGNORECASE)


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command. The status is 0 if all is well, 1 for a finding, 2 for unusable input."""
    for stream in (sys.stdout, sys.stderr):
        # A Windows pipe or an ASCII locale could not otherwise carry δ, or a name from a file.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        status = _run(argv)
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes again on leaving, and would complain a second time.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except KeyboardInterrupt:
        return _INTERRUPTED
    return status


def _run(argv: Sequence[str] | None) -> int:
    try:
        options = _parser().parse_args(_spelled_out(sys.argv[1:] if argv is None else argv))
    except SystemExit as stop:
        return int(stop.code or 0)
    try:
        return int(options.run(options))
    except ValueError as error:
        print(f"pbcore: {error}", file=sys.stderr)
        return 2


def _spelled_out(argv: Sequence[str]) -> list[str]:
    """The arguments in a form that argparse cannot mistake."""
    shortened = _SHORTENED.get(argv[0] if argv else "", _SHORTENED[""])
    words = []
    for word in argv:
        flag, equals, value = word.partition("=")
        # Without the space, argparse would take -1e3 or -inf for a flag.
        space = " " if _NEGATIVE.fullmatch(word) else ""
        words.append(space + shortened.get(flag, flag) + equals + value)
    return words


def _number(of: Input) -> Callable[[str], float]:
    def parse(text: str) -> float:
        try:
            return float(of.domain.check(of.name, parse_input(text, whole=of.domain.whole)))
        except ValueError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return parse


def _port(text: str) -> int:
    if not (text.isdecimal() and 0 < int(text) < 2**16):
        raise argparse.ArgumentTypeError(f"a port lies between 1 and 65535, got {text!r}")
    return int(text)


def _assignment(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"expected a name, = and its value, got {text!r}")
    return name, value


def _formula(text: str) -> Formula:
    try:
        return Formula(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _add_own_inputs(parser: argparse.ArgumentParser) -> None:
    meaning = "a further input of the formula; may be repeated"
    parser.add_argument(
        "--set", type=_assignment, action="append", default=[], metavar="NAME=VALUE", help=meaning
    )


def _add_loss(parser: argparse.ArgumentParser) -> None:
    meaning = "the limits of the loss, in whose units risks are then given (default 0 1)"
    parser.add_argument(
        "--loss-range", nargs=2, default=("0", "1"), metavar=("LOW", "HIGH"), help=meaning
    )
    meaning = "the loss takes values between 0 and 1, and does not just count mistakes"
    parser.add_argument("--graded", action="store_true", help=meaning)


def _add_inputs(parser: argparse.ArgumentParser, *, required: bool) -> None:
    add = parser.add_argument
    for each in INPUTS.values():
        meaning = each.label.replace("%", "%%")
        if each.if_not_given is not None:
            meaning += f" (default {exact(each.if_not_given)})"
        needed = required and each in (KL, N)
        # A value in the units of the loss is read later, when the range is known.
        read = str if each.loss_power else _number(each)
        add(f"--{each.key.replace('_', '-')}", type=read, required=needed, help=meaning)
    _add_loss(parser)
    add(
        "--bound",
        action="append",
        choices=list(BOUNDS),
        metavar="ID",
        help=f"show this bound; may be repeated: {', '.join(BOUNDS)}",
    )
    add("--formula", type=_formula, help="also show a formula of your own, like r+sqrt(KL/n)")
    _add_own_inputs(parser)


def _parser() -> argparse.ArgumentParser:
    examples = "\n  ".join(
        [
            "pbcore --port 8600",
            _BOUNDS_EXAMPLE,
            PLAN_EXAMPLE,
            _CHECK_EXAMPLE,
            _REFUTE_EXAMPLE,
            _EXPORT_EXAMPLE,
        ]
    )
    parser = argparse.ArgumentParser(
        prog="pbcore",
        description="A PAC-Bayes explorer. With no command, it opens the app.",
        epilog=f"examples:\n  {examples}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.set_defaults(run=commands.open_app)
    add = parser.add_argument
    add("--version", action="version", version=f"pbcore {__version__}")
    add("--port", type=_port, default=8501, help="port of the app (default %(default)s)")
    add("--host", default="localhost", help="address to listen on (default %(default)s)")
    add("--base-path", default="", metavar="PATH", help="serve under a sub-path, like pacbayes")
    public = "for a public host: no uploads, and memory within this budget (default 1000)"
    add("--public", nargs="?", const="1000", metavar="MB", help=public)
    subparsers = parser.add_subparsers(title="commands")

    def command(name: str, summary: str, details: str, example: str) -> argparse.ArgumentParser:
        return subparsers.add_parser(
            name,
            help=summary,
            description=details,
            epilog=f"example:\n  {example}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )

    details = "Every bound for these inputs, rounded up, the tightest first."
    bounds = command("bounds", "compare the bounds", details, _BOUNDS_EXAMPLE)
    bounds.set_defaults(run=commands.bounds)
    _add_inputs(bounds, required=True)

    details = "Solve for the input that is left out. Exits 1 if no bound reaches the target."
    plan = command("plan", "find what reaches a target", details, PLAN_EXAMPLE)
    plan.set_defaults(run=commands.plan)
    plan.add_argument("--target", required=True, help="the bound to reach")
    plan.add_argument("--solve", choices=list(UNKNOWNS), help="the unknown")
    _add_inputs(plan, required=False)

    details = "\n".join(
        [
            "Recompute each row and print the table as CSV. Exits 0 when all is well,",
            "1 when a row is unsupported, is an error or waits for the answer to a question,",
            "and 2 when the file cannot be read.",
            "\nfields:",
            *(f"  {field:<15} {meaning}" for field, meaning in FIELDS.items()),
        ]
    )
    check = command("check", "check a table of published bounds", details, _CHECK_EXAMPLE)
    check.set_defaults(run=commands.check)
    add = check.add_argument
    add("file", metavar="FILE", help="a table as text or .xlsx, or - for standard input")
    for flag, value, meaning in [
        ("--column", "NAME", "read a field from this column; may be repeated"),
        ("--set", "VALUE", "one value for the rows that have none; may be repeated"),
        ("--scale", "FACTOR", "multiply a field's column by a power of ten; may be repeated"),
    ]:
        add(
            flag,
            type=_assignment,
            action="append",
            default=[],
            metavar=f"FIELD={value}",
            help=meaning,
        )
    add("--formula", type=_formula, help="recompute with this; its inputs are columns or --set")
    _add_loss(check)
    add("--exact", action="store_true", help="take the risk and KL as exact, not as rounded")
    add("--sheet", metavar="NAME", help="the sheet of a workbook (default: the first)")
    for flag, meaning in [
        ("--header", "whether the table names its columns"),
        ("--transposed", "whether the quantities run down the side"),
    ]:
        add(flag, action=argparse.BooleanOptionalAction, help=f"{meaning} (default: a guess)")
    output = check.add_mutually_exclusive_group().add_argument
    output("--full", action="store_true", help="add every value used, and Python for each row")
    output("--latex", action="store_true", help="print a LaTeX table in place of CSV")

    details = (
        "Search for a world in which the formula fails more often than its δ allows.\n"
        "Exits 1 if one is found. Finding none proves nothing."
    )
    refute = command("refute", "try to break a formula", details, _REFUTE_EXAMPLE)
    refute.set_defaults(run=commands.refute)
    refute.add_argument("formula", type=_formula, metavar="FORMULA", help="in r, KL, n and delta")
    refute.add_argument("--lam", type=_number(LAM), help=f"its λ (default {exact(LAM.default)})")
    _add_own_inputs(refute)

    details = (
        "Write one HTML file that works offline. Compare, Plan and a lesson get one working\n"
        "slider. A link to Train gives a recording of its run, with the certificate."
    )
    export = command("export", "save a link as a web page", details, _EXPORT_EXAMPLE)
    export.set_defaults(run=commands.export)
    add = export.add_argument
    add("link", metavar="LINK", help="from a page's Copy link button, in quotes")
    add("--output", type=Path, required=True, metavar="FILE", help="the file to write or replace")
    add("--slider", metavar="NAME", help="its name in the link (default: the view's first)")
    return parser
