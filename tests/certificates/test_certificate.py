import dataclasses
import json
import math
import pickle
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pbcore
from pbcore.certificates.certificate import Certificate, issue, receipt_rows, share_delta

#: Written by release 1.0.0. Never regenerate it: it stands for the files that people keep.
FORMAT_1 = Path(__file__).parents[1] / "released" / "certificate-format-1.json"


def issued(**changes):
    arguments = {
        "bound": "catoni",
        "lam": 300.0,
        "empirical_risk": 0.1,
        "kl": 5.0,
        "penalty": 2.0,
        "n": 1000,
        "delta": 0.05,
        "draws": 100_000,
        "evaluations": 201,
        "seed": 7,
        "settings": {"recipe": "bound", "frozen": False},
    }
    return issue(**arguments | changes)


def edited(**changes):
    return json.dumps(json.loads(issued().to_json()) | changes)


def test_the_receipt_gives_the_value():
    receipt = issued()
    upper = pbcore.kl_inverse(0.1, math.log(2 * 201 / receipt.delta_mc) / 100_000)
    assert receipt.empirical_risk_upper == pytest.approx(upper, rel=1e-12)
    assert receipt.value == pbcore.catoni(
        empirical_risk=receipt.empirical_risk_upper,
        kl=7,
        n=1000,
        delta=receipt.delta_bound,
        lam=300,
    )


def test_an_exact_risk_spends_nothing_on_monte_carlo():
    receipt = issued(draws=0)
    assert (receipt.empirical_risk_upper, receipt.delta_mc, receipt.delta_bound) == (0.1, 0, 0.05)


@settings(derandomize=True)
@given(delta=st.floats(1e-100, 0.999))
def test_the_two_shares_add_up_to_delta_exactly(delta):
    delta_bound, delta_mc = share_delta(delta, exact=False)
    assert delta_bound + delta_mc == delta
    assert min(delta_bound, delta_mc) > 0


def test_a_certificate_cannot_be_changed():
    source = {"recipe": "bound"}
    certificate = issued(settings=source)
    source["recipe"] = "other"
    with pytest.raises(dataclasses.FrozenInstanceError):
        certificate.value = 0.0
    with pytest.raises(TypeError):
        certificate.settings["recipe"] = "other"
    assert certificate.with_settings(noise=0.2).settings == {"recipe": "bound", "noise": 0.2}
    assert certificate.settings == {"recipe": "bound"}


@pytest.mark.parametrize("value", [math.nan, [1], {"a": 1}])
def test_a_setting_that_is_no_json_scalar_is_refused(value):
    with pytest.raises(ValueError, match="'noise'"):
        issued().with_settings(noise=value)


@pytest.mark.parametrize("encoding", [None, "utf-8", "utf-8-sig", "utf-16"])
def test_json_loads_back_exactly(encoding):
    certificate = issued().with_settings(dataset="données")
    text = certificate.to_json()
    assert Certificate.from_json(text.encode(encoding) if encoding else text) == certificate


def test_a_certificate_survives_pickling():
    assert {pickle.loads(pickle.dumps(issued()))} == {issued()}


def test_a_file_of_format_1_still_opens():
    certificate = Certificate.from_json(FORMAT_1.read_bytes())
    assert (certificate.version, certificate.bound, certificate.n) == ("1.0.0", "maurer", 140)
    assert certificate.settings["recipe"] == "dziugaite_roy"
    assert json.loads(certificate.to_json()) == json.loads(FORMAT_1.read_text())


def test_another_platforms_rounding_is_accepted():
    value = issued().value * (1 - 1e-13)
    assert Certificate.from_json(edited(value=value)).value == value


@pytest.mark.parametrize(
    "change",
    [
        {"value": 0.1},
        {"empirical_risk": 0.2},
        {"empirical_risk_upper": 0.1},
        {"kl": 6.0},
        {"penalty": 0.0},
        {"n": 999},
        {"lam": 200},
        {"draws": 10},
        {"draws": 0},
        {"evaluations": 1},
        {"delta": 0.01},
        {"delta_bound": 0.01},
    ],
    ids=str,
)
def test_a_value_that_does_not_follow_from_its_receipt_is_refused(change):
    with pytest.raises(ValueError, match="its receipt gives"):
        Certificate.from_json(edited(**change))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not JSON"),
        (b"\xff\x00\x80", "not JSON"),
        ("[" * 100_000, "not JSON"),
        ("[1]", "no format number"),
        ('{"format": 1}', "missing required field `delta`"),
        (edited(format=3), "format 3.*Upgrade"),
        (edited(extra=1), "unknown field `extra`"),
        (edited(bound="catoni_envelope"), "bound must be one of"),
        (edited(bound="maurer"), "lam must be null"),
        (edited(lam=None), "lam must"),
        (edited(kl=math.nan), r"\$\.kl`"),
        (edited(kl="5"), r"got `str` - at `\$\.kl`"),
        (edited(kl=-1.0, penalty=8.0), r">= 0.0 - at `\$\.kl`"),
        (edited(n=True), r"got `bool` - at `\$\.n`"),
        (edited(n=10**400), r"\$\.n`"),
        (edited(delta="0.05"), r"\$\.delta`"),
        (edited(holdout_bound=0.0), "unknown field `holdout_bound`"),
        (edited(delta_mc=0), "delta_mc must"),
        (edited(settings=[]), r"got `array` - at `\$\.settings`"),
        (edited(settings={"a": []}), r"got `array` - at `\$\.settings"),
        (edited(settings={"a": math.nan}), "setting 'a'"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_broken_file_gets_a_message(text, message):
    with pytest.raises(ValueError, match=message):
        Certificate.from_json(text)


def test_the_best_of_a_search_quotes_the_delta_of_the_whole_search():
    certificate = issued(delta=0.001)
    alone, searched = receipt_rows(certificate), receipt_rows(certificate, search_delta=0.05)
    assert alone[:-1] == searched[:-1]
    assert alone[-1][2] == "wrong with a chance of 0.001 at most"
    assert searched[-1][2] == "wrong with a chance of 0.05 at most, however it was found"
