"""Every function against values computed independently in high precision."""

import json
from decimal import Decimal
from pathlib import Path

import numpy as np
import pytest

import pbcore
from pbcore.theory.bounds.maurer import xi

ROWS = json.loads(Path(__file__).with_name("reference-values.json").read_text())
PRIVATE = {"xi": xi}


def call(name, args):
    return (PRIVATE.get(name) or getattr(pbcore, name))(**args)


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["function"])
def test_matches_the_reference_as_a_number_and_as_an_array(row):
    name, args = row["function"], row["args"]
    expected = pytest.approx(float(row["value"]), rel=1e-10, abs=0)
    value = call(name, args)
    assert type(value) is float
    assert value == expected
    if not any(isinstance(argument, list) for argument in args.values()):
        assert list(call(name, {k: np.full(2, v) for k, v in args.items()})) == [expected] * 2


@pytest.mark.parametrize("name", ["kl_inverse", "kl_inverse_lower", "clopper_pearson"])
def test_errs_on_the_safe_side(name):
    sign = -1 if name == "kl_inverse_lower" else 1
    for row in (row for row in ROWS if row["function"] == name):
        excess = sign * (Decimal(call(name, row["args"])) - Decimal(row["value"]))
        # The reference itself is rounded to 25 digits.
        assert -Decimal(row["value"]) * Decimal("1e-24") <= excess <= Decimal("1e-12")
