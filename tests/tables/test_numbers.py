import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pbcore.tables.numbers import decimal_marks, parse_number, read_number


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1e-6", 1e-6),
        ("0.0004", 0.0004),
        (".5", 0.5),
        ("5.", 5),
        ("55,000", 55_000),
        ("5,144", 5144),
        ("0,028", 0.028),
        ("1,5", 1.5),
        ("1234,567", 1234.567),
        ("1.234", 1.234),
        ("1.234.567", 1_234_567),
        ("1,234,567.5", 1_234_567.5),
        ("1.234,5", 1234.5),
        ("12,34,567", 1_234_567),
        ("55 000", 55_000),
        ("55\u202f000,5", 55_000.5),
        ("55’000", 55_000),
        ("55_000", 55_000),
        ("16.1%", 0.161),
        ("16,1\u00a0%", 0.161),
        (r"16.1\%", 0.161),
        ("5.5e4", 55_000),
        ("5,5E+04", 55_000),
        ("1,234e3", 1234),
        ("5.5 × 10^4", 55_000),
        ("10⁻⁶", 1e-6),
        ("10^{-6}", 1e-6),
        ("1e\u22126", 1e-6),
        ("  \u22120.5 ", -0.5),
    ],
)
def test_numbers_are_read_as_people_mean_them(text, value):
    assert parse_number(text) == value


@pytest.mark.parametrize(
    "text",
    ["", ".", "abc", "nan", "inf", "1e999", "1,2,3", "1.2.3", "1 2", "0,123,456", "1,23.4", "--1"],
)
def test_what_is_no_number_is_named(text):
    with pytest.raises(ValueError, match=re.escape(repr(text))):
        parse_number(text)


def test_an_ambiguous_percentage_gets_both_readings():
    with pytest.raises(ValueError, match=r"16100 or 16\.100"):
        parse_number("16,100%")


@pytest.mark.parametrize(
    ("text", "half_unit"),
    [("0.10", 0.005), ("16.1%", 0.0005), ("5,144", 0.5), ("5.5e4", 500), ("0,028", 0.0005)],
)
def test_precision_is_half_the_last_printed_digit(text, half_unit):
    assert read_number(text).half_unit == half_unit


def test_the_decimal_mark_settles_only_what_is_ambiguous():
    values = [read_number(text, ",").value for text in ("1.234", "1,234", "0.5", "1.5")]
    assert values == [1234, 1.234, 0.5, 1.5]


def test_grouped_thousands_give_the_other_mark_away():
    assert decimal_marks(["1.234.567"]) == {","}
    assert decimal_marks(["1,234,567"]) == {"."}
    assert decimal_marks(["0.5", "0,5"]) == {".", ","}


@settings(derandomize=True, max_examples=100)
@given(st.floats(allow_nan=False, allow_infinity=False))
def test_every_float_survives_being_printed(value):
    assert parse_number(repr(value)) == value
    assert read_number(repr(value).replace(".", ","), ",").value == value


@settings(derandomize=True, max_examples=300)
@given(st.text("0123456789.,' _-+e%x^²", max_size=10))
def test_any_text_gives_a_number_or_a_message(text):
    try:
        assert isinstance(parse_number(text), float)
    except ValueError as error:
        assert repr(text) in str(error)
