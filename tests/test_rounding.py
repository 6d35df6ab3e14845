from hypothesis import given
from hypothesis import strategies as st

from pbcore.rounding import exact, round_down, round_up


@given(st.floats(0, 1e300))
def test_printed_numbers_bracket_the_value_closely(value):
    low, high = float(round_down(value)), float(round_up(value))
    assert low <= value <= high
    assert high - low <= 0.0101 * value


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_exact_text_reads_back(value):
    assert float(exact(value)) == value
