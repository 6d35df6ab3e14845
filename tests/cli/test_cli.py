import csv
import io
import os
import shlex
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import pbcore
from pbcore.cli.main import main
from pbcore.rounding import round_up
from pbcore.version import __version__
from tests.bound_inputs import ON_GIBBS

ROOT = Path(__file__).parents[2]
TABLE = "name,risk,kl,n,delta,claimed\n=δ net,0.100,5.00,1000,0.05,{}\n"


@pytest.fixture
def run(capsys):
    def run(line, *more):
        status = main([*shlex.split(line), *map(str, more)])
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err, words=" ".join(out.split()))

    return run


@pytest.fixture
def saved(tmp_path):
    def saved(text):
        path = tmp_path / "table.csv"
        path.write_text(text, encoding="utf-8")
        return path

    return saved


def test_bounds_are_all_shown_and_rounded_up(run):
    result = run("bounds --risk 10% --kl 5 --n 1,000")
    assert result.status == 0
    assert "Maurer 0.1532" in result.words
    assert "McAllester 0.1780" in result.words
    assert all(bound.name in result.out for bound in ON_GIBBS.values())
    assert "vacuous" not in result.out
    assert "1.0000 vacuous" in run("bounds --risk 0.1 --kl 1e6 --n 10 --bound maurer").words


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("--risk 0.02 --kl 100", "Maurer 8,914"),
        ("--risk 0.02 --kl 100", "Catoni out of reach. At the fixed λ = 300"),
        ("--risk 0.02 --kl 100 --n 5 --solve n", "McAllester 60,665"),
        ("--risk 0.02 --n 10000 --bound mcallester", "McAllester 9.7059"),
        ("--kl 100 --n 60665 --bound mcallester", "McAllester 0.0200"),
        ("--risk 0.02 --kl 100 --n 60665 --bound mcallester", "McAllester 0.0500"),
    ],
)
def test_plan_solves_for_what_is_left_out(run, line, answer):
    result = run(f"plan --target 0.05 {line}")
    assert result.status == 0
    assert answer in result.words


def test_plan_exits_1_when_nothing_reaches_the_target(run):
    assert run("plan --risk 0.1 --kl 5 --target 0.05").status == 1


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("bounds --risk 2 --kl 5 --n 100", "--risk must lie between 0 and 1"),
        ("bounds --risk 0.1 --kl nan --n 100", "'nan' is not a number"),
        ("plan --risk 0.1 --target 0.2", "needs --kl"),
        ("plan --risk 0.1 --kl 5 --target 2", "target must"),
        ("plan --risk 0.1 --kl 5 --n 9 --delta 0.1 --target 0.2", "--solve"),
        ("check no-such-file.csv", "no-such-file.csv"),
        ("check x.csv --set colour=red", "There is no field 'colour'"),
        ("--port 70000", "65535"),
        ("check x.csv --set delta", "a name, = and its value"),
        ("check x.csv --full --latex", "not both"),
        ("bounds --risk 0.1 --kl 5 --n 9 --del 0.1", "--delta"),
        ("bounds --risk 0.1 --kl -5 --n 9", "--kl must"),
        ("bounds --risk 0.1 --kl 5 --n 9 --formula r+", "something is missing"),
        ("bounds --risk 0.1 --kl 5 --n 9 --bound c_bound", "needs --disagreement"),
        ("bounds --risk 0.1 --kl 5 --n 9 --bound c_bound --disagreement 0.3", "cannot occur"),
        ("bounds --risk 2.5 --kl 5 --n 9 --loss-range 0 inf", "clipped loss"),
        ("bounds --risk 2.5 --kl 5 --n 9 --loss-range -inf inf", "clipped loss"),
        ("bounds --risk 2.5 --kl 5 --n 9 --loss-range -1e3 -1e2", "between -1000 and -100"),
        ("bounds --kl 5 --n 9", "--risk"),
        ("plan --risk 2 --kl 5 --target 6 --loss-range 0 5", "inside the range"),
    ],
)
def test_unusable_input_exits_2_with_a_message(run, line, message):
    result = run(line)
    assert (result.status, result.out) == (2, "")
    assert message in result.err


@pytest.mark.parametrize(
    ("claimed", "verdict", "status"),
    [
        ("0.1531", "matches", 0),
        ("0.1526", "inconclusive", 0),
        ("0.30", "looser", 0),
        ("", "", 0),
        ("0.12", "unsupported", 1),
        ("what", "error", 1),
    ],
)
def test_check_prints_only_csv_and_exits_by_verdict(run, saved, claimed, verdict, status):
    result = run("check", saved(TABLE.format(claimed)))
    (row,) = csv.DictReader(io.StringIO(result.out))
    assert (row["name"], row["verdict"], result.status) == ("'=δ net", verdict, status)


def test_check_takes_a_mapping_and_constants(run, saved):
    # Mapped to the claim, "risk" must not be guessed as the empirical risk too.
    path = saved("r,kl,n,risk\n0.100,5,1000,0.1526\n")
    assert "--set delta=VALUE" in run("check --column claimed=risk", path).err
    line = "check --column claimed=risk --set delta=5%"
    assert "inconclusive" in run(line, path).out
    assert "& unsupported &" in run(f"{line} --exact --latex", path).out


def test_check_asks_for_an_unclear_scale_and_records_the_answer(run, saved):
    path = saved("risk,KL × 10³,n,delta,claimed\n0.05,2.0,20000,0.05,0.10\n")
    asked = run("check", path)
    assert (asked.status, asked.out) == (2, "")
    assert "Use --scale kl=FACTOR" in asked.err
    (row,) = csv.DictReader(io.StringIO(run("check --scale kl=1000 --full", path).out))
    assert (row["recomputed"], row["verdict"]) == ("0.2069", "unsupported")
    assert float(row["used_kl"]) == 2000


def test_check_maps_a_table_whose_quantities_run_down_the_side(run, saved):
    path = saved("net,a\nrisk,0.100\nkl,5\nn,1000\nours,0.153\n")
    line = "check --column claimed=ours --set delta=0.05"
    assert "matches: 1" in run(line, path).err
    assert "no column 'ours'" in run(f"{line} --no-transposed", path).err


@pytest.mark.parametrize("command", ["bounds", "plan", "check", "export"])
def test_the_example_in_each_help_runs(run, saved, monkeypatch, command):
    monkeypatch.chdir(saved("risk,kl,n,Our bound\n0.1,5,1000,0.153\n").parent)
    example = run(f"{command} --help").out.splitlines()[-1]
    assert run(example.strip().removeprefix("pbcore")).status == 0


def test_version(run):
    assert run("--version").out == f"pbcore {__version__}\n"


def test_no_command_opens_the_app(run, monkeypatch):
    calls = []
    launcher = SimpleNamespace(serve=lambda **where: calls.append(where))
    monkeypatch.setitem(sys.modules, "pbcore.ui.server.launch", launcher)
    run("")
    run("--host 127.0.0.1 --port 8600 --base-path pacbayes")
    assert calls == [
        {"host": "localhost", "port": 8501, "base_path": ""},
        {"host": "127.0.0.1", "port": 8600, "base_path": "pacbayes"},
    ]
    monkeypatch.setenv("PBCORE_PUBLIC", "")
    for line, budget in {"--public --port 8600": "1000", "--public 500": "500"}.items():
        assert (run(line).status, os.environ["PBCORE_PUBLIC"]) == (0, budget)


def test_standard_input_works_in_an_ascii_locale_and_nothing_heavy_loads():
    script = (
        "import sys; from pbcore.cli.main import main\n"
        "assert not main(['check', '-'])\n"
        "assert not main('bounds --risk 0.1 --kl 5 --n 1000'.split())\n"
        "assert not main('plan --risk 0.1 --kl 5 --target 0.2'.split())\n"
        "assert not {'torch', 'streamlit', 'sklearn', 'pandas'} & set(sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script],
        input=TABLE.format("0.153").encode("utf-16"),
        env=os.environ | {"PYTHONIOENCODING": "ascii"},
        cwd=ROOT,
        capture_output=True,
    )
    assert done.returncode == 0, done.stderr
    assert "δ net" in done.stdout.decode()


def test_a_closed_pipe_is_quiet():
    command = [sys.executable, "-m", "pbcore", "check", "-"]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, cwd=ROOT, stdin=pipe, stdout=pipe, stderr=pipe) as process:
        process.stdout.close()
        process.stdin.write(TABLE.format("0.153").encode())
        process.stdin.close()
        assert process.stderr.read() == b""
    assert process.returncode == 1


def test_a_bound_that_prints_as_1_is_called_vacuous(capsys):
    assert main(["bounds", "--risk=0.5", "--kl=4500", "--n=1000", "--bound=maurer"]) == 0
    assert "1.0000  vacuous" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("line", "question"),
    [
        ("bounds --risk 0.1 --kl 5 --n 1000 --delta 0.95", "which is δ = 0.05?"),
        ("bounds --risk 0.1 --kl 5000 --n 1000", "KL is above n"),
        ("plan --risk 0.1 --kl 5 --target 0.2 --delta 0.95", "which is δ = 0.05?"),
    ],
)
def test_a_likely_slip_is_answered_and_asked_about(run, line, question):
    result = run(line)
    assert (result.status, "Maurer" in result.out) == (0, True)
    assert question in result.err


def test_the_input_that_a_plan_solves_for_is_no_slip(run):
    assert run("plan --risk 0.02 --kl 100 --n 5 --solve n --target 0.05").err == ""


def test_check_exits_1_until_a_question_about_a_row_is_answered(run, saved):
    path = saved("risk,kl,n,delta,claimed\n0.100,5.00,1000,0.05,15.3\n")
    asked = run("check", path)
    assert (asked.status, "Is it a percentage?" in asked.err) == (1, True)
    answered = run("check --scale claimed=0.01", path)
    assert (answered.status, answered.err) == (0, "matches: 1\n")


def test_check_advises_the_field_that_a_column_s_name_says(run, saved):
    path = saved("risk,KL/n_bound,n,delta,claimed\n0.10,0.25,30000,0.025,0.15\n")
    assert "Use --column kl_over_n=NAME" in run("check", path).err
    assert "unsupported: 1" in run("check --column kl_over_n=KL/n_bound", path).err


def test_a_vote_s_bounds_are_listed_apart_and_only_once_their_inputs_are_given(run):
    plain = run("bounds --risk 0.1 --kl 5 --n 1000").words
    assert "Bernstein 0.1527" in plain and "majority vote" not in plain
    assert "tandem needs --tandem-risk" in plain
    line = "bounds --risk 0.1 --kl 5 --n 1000 --tandem-risk 0.04"
    gibbs, vote = run(line).words.split("Bounds on the risk of the majority vote")
    assert "Unexpected Bernstein 0.1527" in gibbs and "Vote" not in gibbs
    assert "twice Maurer 0.3063 Vote: tandem 0.3483" in vote


def test_a_vote_s_target_may_lie_below_the_risk_of_its_voters(run):
    needed = pbcore.samples_needed("tandem", tandem_risk=0.012, kl=5, delta=0.05, target=0.08)
    line = "plan --risk 0.1 --tandem-risk 0.012 --kl 5 --target 0.08 --bound tandem --bound maurer"
    gibbs, vote = run(line).words.split("on the risk of the majority vote")
    assert "Maurer out of reach" in gibbs and f"tandem {needed:,}" in vote


def test_a_formula_to_refute_may_begin_with_a_minus(run):
    assert run("refute", "-KL/n + r").status == 1


def test_the_commands_take_and_print_a_loss_in_its_own_units(run, tmp_path):
    value = round_up(-1 + 4 * pbcore.maurer(empirical_risk=0.25, kl=5, n=1000, delta=0.05))
    assert f"Maurer {value}" in run("bounds --loss-range -1 3 --risk 0 --kl 5 --n 1000").words
    needed = pbcore.samples_needed("maurer", empirical_risk=0.25, kl=5, delta=0.05, target=0.5)
    assert f"Maurer {needed}" in run("plan --loss-range -1 3 --risk 0 --kl 5 --target 1").words
    (tmp_path / "rows.csv").write_text(f"risk,kl,n,delta,claimed\n0.000,5.0,1000,0.05,{value}")
    assert "matches" in run(f"check {tmp_path / 'rows.csv'} --loss-range -1 3").out


def test_a_formula_s_own_variance_never_reaches_the_proven_bound(run):
    line = "bounds --risk 0.1 --kl 5 --n 1000 --formula r+variance+KL/n/delta"
    assert "Bernstein 0.1527" in run(f"{line} --set variance=0").words
    assert "The formula needs variance" in run(line).err


def test_a_plan_states_the_value_that_its_formula_was_given(run):
    line = "plan --risk 0.1 --kl 5 --target 0.2 --formula r+variance*KL/n/delta --set variance=0.02"
    assert "λ = 300, variance = 0.02:" in run(line).words


def test_a_variance_that_no_count_of_mistakes_has_needs_a_graded_loss(run, saved):
    line = "bounds --risk 0.1 --kl 5 --n 1000 --variance 0.002"
    refused = run(line)
    assert (refused.status, refused.out) == (2, "") and "--graded" in refused.err
    assert "Unexpected Bernstein 0.1234" in run(f"{line} --graded").words
    table = saved(
        "bound,train_error,variance,kl,n,delta,claimed\nPBUB,0.1,0.002,5,1000,0.05,0.1234"
    )
    assert "--graded" in run("check --exact", table).out
    assert "matches" in run("check --exact --graded", table).out
