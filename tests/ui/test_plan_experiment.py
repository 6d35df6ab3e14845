import re
from decimal import Decimal

import pytest

import pbcore
from pbcore.rounding import round_down, round_up
from pbcore.ui.answer import actions_of
from pbcore.ui.views.plan.views import PAGE


def shown(**query):
    values = PAGE.read_strictly({"view": "experiment"} | query)
    content = PAGE.content(values)
    return content, actions_of(PAGE, values, content)


def details(content):
    return {card.title: card.readout.get("detail") for card in content.cards}


def labels(figure):
    return {trace["uid"]: trace["meta"].get("label") for trace in figure["data"]}


def test_the_page_gives_the_forecast_and_what_to_fix():
    content, actions = shown()
    assert content.cards[0].readout == {"value": "0.0588", "badge": "not a bound"}
    assert details(content)["Fix beforehand"].splitlines() == [
        "n = 30,000",
        "δ = 0.00195/10 for each bound",
        "δ′ = 0.04805/10 for its draws",
        "Catoni's λ = 12,300",
    ]
    test_set = round_up(pbcore.clopper_pearson(errors=600, n=30_000, delta=0.05))
    assert test_set in details(content)["A plain test set"]
    assert "not a bound" in actions.caption


@pytest.mark.parametrize(
    ("query", "absent"), [({}, []), ({"draws": "0"}, [1]), ({"priors": "1", "kl": "0"}, [3, 4])]
)
def test_the_parts_add_up_and_what_is_not_spent_costs_nothing(query, absent):
    (bar,) = shown(**query)[0].ruler.bars
    assert sum(map(Decimal, bar.parts)) == Decimal(bar.total)
    assert [at for at, part in enumerate(bar.parts) if float(part) < 2e-4] == absent


@pytest.mark.parametrize(
    ("query", "change", "changed"),
    [
        ({}, "Ten times the draws", {"draws": "10000"}),
        ({"draws": "0"}, "Twice the rows", {"rows": "120000"}),
        ({"draws": "0", "kl": "1", "priors": "1e9"}, "A single prior", {"priors": "1"}),
    ],
)
def test_the_change_that_helps_most_gives_the_forecast_that_it_promises(query, change, changed):
    after = shown(**query | changed)[0].cards[0].readout["value"]
    assert details(shown(**query)[0])["Would help most"] == f"{change}: forecast {after}"


@pytest.mark.parametrize("draws", [1000, 0])
def test_the_python_certifies_measured_values_with_the_planned_split(draws, capsys):
    code = shown(draws=str(draws))[1].code
    measured, count = re.subn("risk, kl = .*", "risk, kl = 0.031, 77.0", code)
    exec(measured.replace("# print(", "print("), {})
    plan = pbcore.plan_experiment(
        rows=60_000,
        prior_fraction=0.5,
        priors=10,
        draws=draws,
        empirical_risk=0.02,
        kl=100,
        delta=0.05,
    )
    risk = 0.031
    if draws:
        risk = pbcore.monte_carlo_upper(
            empirical_risk=risk, draws=draws, delta_mc=plan.delta_mc / 10
        )
    inputs = {"empirical_risk": risk, "kl": 77, "n": 30_000, "delta": plan.delta_bound / 10}
    maurer, catoni = map(float, capsys.readouterr().out.split())
    assert count == 1 and maurer == pytest.approx(pbcore.maurer(**inputs), rel=1e-9)
    assert catoni == pytest.approx(pbcore.catoni(**inputs, lam=plan.lam), rel=1e-3)


def test_a_loss_with_other_limits_is_forecast_in_its_units(capsys):
    content, actions = shown(loss_range="0 to 10", risk="0.2")
    exec(actions.code, {})
    assert content.cards[0].readout["value"] == round_up(float(capsys.readouterr().out)) == "0.5877"
    assert "A plain test set" not in details(content)


def test_the_break_even_kls_are_written_on_the_figure():
    content, _ = shown(prior_fraction="0", priors="1", draws="0", risk="0.05", kl="1000")
    written = labels(content.figures["share"])
    assert [written[f"at{share}"] for share in (25, 50, 75)] == ["747.8", "495.7", "243.8"]


@pytest.mark.parametrize(("sigma", "allowed"), [("0.1", "none"), ("0.3", "at most 0.1105")])
def test_the_view_of_kl_says_what_error_the_noise_allows(sigma, allowed):
    query = {
        "view": "kl",
        "n": "2000",
        "distance": "3",
        "target": "0.2",
        "sigma_q": sigma,
        "sigma_p": sigma,
    }
    content, _ = shown(**query)
    assert f"a target of 0.2 allows {allowed}." in content.remark
    assert "If its training error is 0.02" in content.sentence
    if sigma == "0.1":
        assert labels(content.figures["noise"])["twice"] == "2σ: 0.0756"


def test_that_error_is_by_a_bound_that_is_switched_on():
    content, _ = shown(view="kl", main="mcallester", target="0.2", sigma_q="0.1")
    allowed = pbcore.risk_allowed("mcallester", target=0.2, kl=50, n=10_000, delta=0.05)
    assert f"allows at most {round_down(allowed)}." in content.remark
