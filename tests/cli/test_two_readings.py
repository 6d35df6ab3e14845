"""A typed number that has two readings is refused, in every option and in every box."""

import pytest

from pbcore.cli.main import main
from pbcore.ui.views.pages import PAGES

OWN = "--formula r+K/n --set K=10.000"


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("bounds --loss-range 0 100 --risk 10% --kl 5 --n 1000", "0 to 100, which is 10."),
        ("plan --loss-range 0 5 --risk 0.1 --kl 5 --target 20%", "--target: '20%' could mean 0.2"),
        ("bounds --loss-range 0 5 --risk 1 --kl 5 --n 1000 --variance 9%", "--variance: '9%'"),
        ("bounds --risk 0.1 --kl 5 --n 50.000", "'50.000' could mean 50000"),
        ("bounds --loss-range 0 1.000 --risk 0.1 --kl 5 --n 1000", "could mean 1000"),
        ("bounds --loss-range 0 5000 --risk 2.000 --kl 5 --n 1000", "could mean 2000"),
        (f"bounds --risk 0.1 --kl 5 --n 1000 {OWN}", "could mean 10000"),
        ("check table.csv --scale kl=1.000", "could mean 1000"),
        (f"check table.csv {OWN}", "could mean 10000"),
    ],
)
def test_a_command_refuses_it(line, said, capsys):
    status = main(line.split())
    out, err = capsys.readouterr()
    assert (status, out) == (2, "") and said in err


@pytest.mark.parametrize(
    ("page", "name", "query"),
    [
        ("compare", "n", {"n": "50.000"}),
        ("compare", "ns", {"ns": "1.000 5.000"}),
        ("compare", "input1", {"input1": "10.000"}),
        ("compare", "risk", {"loss_range": "0 to 100", "risk": "10%"}),
        ("plan", "target", {"loss_range": "0 to 100", "target": "10 %"}),
        ("check", "claimed", {"loss_range": "0 to 100", "claimed": "16%"}),
    ],
)
def test_a_page_refuses_it(page, name, query):
    assert "could mean" in PAGES[page].read(query).problems[name]


def test_plain_decimals_stay_decimals(capsys):
    query = {"kl": "5.144", "risk": "1.000", "input1": "2.125", "n": "50,000", "delta": "5%"}
    values = PAGES["compare"].read_strictly(query)
    assert [values[name] for name in query] == [5.144, 1, 2.125, 50_000, 0.05]
    line = "bounds --risk 0.100 --kl 5.144 --n 50,000 --delta 5% --loss-range 0 2.125"
    assert main(line.split()) == 0
    assert "r = 0.1, KL = 5.144, n = 50,000, δ = 0.05" in capsys.readouterr().out
