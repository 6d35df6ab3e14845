import math
from decimal import Decimal

from hypothesis import given
from hypothesis import strategies as st

from pbcore import rounding
from pbcore.rounding import exact, round_down, round_up, round_up_each


@given(st.floats(0, 1e300))
def test_printed_numbers_bracket_the_value_closely(value):
    low, high = float(round_down(value)), float(round_up(value))
    assert low <= value <= high
    assert high - low <= 0.0101 * value


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_exact_text_reads_back(value):
    assert float(exact(value)) == value


@given(st.floats(0, 3) | st.integers(0, 30_000).map(lambda step: step / 1e4))
def test_the_fast_ways_round_up_as_decimal_arithmetic_does(value):
    near = [math.nextafter(value, 0), value, math.nextafter(value, 4)]
    by_decimal = [round_down(-each).removeprefix("-") for each in near]
    assert round_up_each(near) == [round_up(each) for each in near] == by_decimal


@given(st.lists(st.floats(0, 1e3), min_size=4, max_size=4), st.sampled_from([1, 1e-3, 1e-11, 1e10]))
def test_printed_parts_add_up_to_the_bound_rounded_up(values, scale):
    running = [scale * value for value in sorted(values)]
    parts = [Decimal(text) for (text,) in rounding.summands(*running)]
    assert min(parts) >= 0
    assert sum(parts) == Decimal(rounding.round_up(running[-1]))
    assert float(parts[0] + parts[1]) >= running[1] if running[1] > running[0] else parts[1] == 0
