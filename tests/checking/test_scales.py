"""A scale in a header or a caption is applied or asked about, and never ignored."""

import math

import pytest

from pbcore.checking import check_row, check_table
from pbcore.checking.fields import LABELS
from pbcore.tables.reader import TableError, read_table
from tests.checking.test_printed_tables import IN_THOUSANDS, INPUTS, MARKDOWN, TABULAR, values


def checked_with(header, cell, field="kl", **keywords):
    row = {"empirical_risk": "0.050", "kl": "2000", "n": "20000", "delta": "0.05"} | {field: cell}
    names = [header if name == field else name for name in row]
    table = read_table("\t".join(names) + "\n" + "\t".join(row.values()))
    return check_table(table, columns=dict(zip(row, names, strict=True)), **keywords)


@pytest.mark.parametrize(
    ("header", "cell", "field"),
    [
        ("KL (×10³)", "2.0", "kl"),
        ("KL [10^3 nats]", "2.0", "kl"),
        (r"KL ($\times 10^{3}$)", "2.0", "kl"),
        ("KL (x1000)", "2.0", "kl"),
        ("KL (1e2)", "20", "kl"),
        ("KL in thousands", "2.0", "kl"),
        ("KL (×10³)", "2k", "kl"),
        ("KL [10]", "2000", "kl"),
        ("KL on CIFAR-10 (δ=1e-3)", "2000", "kl"),
        ("KL of WRN 28x10", "2000", "kl"),
        ("log loss", "0.050", "empirical_risk"),
        ("n (k)", "20", "n"),
        ("n (M)", "0.02", "n"),
        ("error (×10⁻²)", "5.0", "empirical_risk"),
        ("error, in percent", "5.0", "empirical_risk"),
        ("error %", "5.0%", "empirical_risk"),
        ("error / %", "5.0", "empirical_risk"),
    ],
)
def test_a_scale_that_means_one_thing_is_applied(header, cell, field):
    assert values(checked_with(header, cell, field).result(0))[:3] == (0.05, 2000, 20000)


@pytest.mark.parametrize(
    ("header", "cell", "field", "answer"),
    [
        ("KL × 10³", "2.0", "kl", "1000"),
        ("KL/1000", "2.0", "kl", "1e3"),
        ("KL (×10⁻³)", "2.0", "kl", "1000"),
        ("KL (1000s)", "2.0", "kl", "1000"),
        ("KL (8 bit)", "2000", "kl", "1 nat"),
        ("KL (bits/weight)", "2", "kl", "1000"),
        ("KL (base 2)", "2000", "kl", "1"),
        ("n (bits)", "20000", "n", "1"),
        ("KL × 4 × 10³", "0.5", "kl", "4000"),
        ("KL (×103 )", "2.0", "kl", "1000"),
        ("KL (103)", "2.0", "kl", "1000"),
        ("KL 103", "2.0", "kl", "1000"),
        ("error 10−2", "5.0", "empirical_risk", "0.01"),
        ("error (×100)", "5.0", "empirical_risk", "0.01"),
        ("error (95%)", "0.05", "empirical_risk", "1"),
    ],
)
def test_any_other_scale_is_asked_about(header, cell, field, answer):
    with pytest.raises(TableError, match=f"Give the scale of {LABELS[field]}.*key is {field!r}"):
        checked_with(header, cell, field)
    checked = checked_with(header, cell, field, scales={field: answer})
    assert values(checked.result(0))[:3] == (0.05, 2000, 20000)


SPACED = IN_THOUSANDS.replace(",", "  ")


@pytest.mark.parametrize(
    "text",
    [
        r"\begin{table}\caption{At 95\%, with KL in~thousands of nats.}" + TABULAR % "",
        TABULAR % "" + r"\caption{KL is $\times\,10^{3}$.}",
        TABULAR % r"\multicolumn{6}{l}{KL (thousands)} \\",
        TABULAR % r"\footnote{KL is divided by 1000.}",
        "## Bounds, KL *in thousands*\n\n" + MARKDOWN,
        MARKDOWN + "\nKL is ×10³.",
        "Table 2: KL ×103\n" + SPACED,
        SPACED + "Table 2: bounds for 3 nets, with the KL of each net in thousands",
        "KL in 10^3 nats\n" + IN_THOUSANDS,
        "KL in KB\n" + IN_THOUSANDS,
        ",,In thousands,,,\n" + IN_THOUSANDS,
        IN_THOUSANDS + "Note: KL/1000",
        "net,a (KL in thousands)\nrisk,0.100\nkl,0.0050\nn,1000\ndelta,0.05\nclaimed,0.153",
    ],
)
def test_a_scale_stated_around_the_table_is_asked_about(text):
    with pytest.raises(TableError, match="may state a scale"):
        check_table(read_table(text))
    checked = check_table(read_table(text), scales={"kl": "1000"})
    assert values(checked.result(0)) == INPUTS
    assert "Only the scales that you gave" in checked.notes[-1]


def test_a_title_s_percent_is_asked_about_unless_the_columns_have_it():
    text = "Errors in %\nrisk (%),kl,n,delta,claimed\n10.0,5.0,1000,0.05,15.3"
    with pytest.raises(TableError, match="may state a scale: 'Errors in %'"):
        check_table(read_table(text))
    assert values(check_table(read_table(text + "%")).result(0)) == INPUTS


def test_numbers_in_a_title_are_no_scale():
    title = "At 95 % confidence with δ = 5×10⁻² for 2 million weights on thousands of digits\n"
    assert check_table(read_table(title + IN_THOUSANDS)).counts == {"looser": 1}


@pytest.mark.parametrize("scale", ["0", "-10", "big", "1 KB"])
def test_a_scale_must_be_one_positive_number(scale):
    with pytest.raises(TableError, match=f"number above 0.*'{scale}'"):
        checked_with("KL", "2", scales={"kl": scale})


@pytest.mark.parametrize(
    ("header", "bits"),
    [
        ("KL (bits)", 1),
        ("kl_bits", 1),
        ("KL in Bits", 1),
        ("KL [bytes]", 8),
        ("KL (B)", 8),
        ("KL (KiB)", 8192),
        ("KL (MiB)", 2**23),
        ("KL (×10³ bits)", 1000),
        ("KL (knats)", 1000 / math.log(2)),
        ("KL (hartleys)", math.log2(10)),
    ],
)
def test_a_unit_of_kl_that_means_one_thing_is_converted(header, bits):
    checked = check_table(read_table(f"risk,{header},n,delta\n0.100,2.5,1e9,0.05"))
    assert checked.result(0).inputs.kl == pytest.approx(2.5 * bits * math.log(2))
    assert check_row(checked.values_used(0)).recomputed == checked.result(0).recomputed


@pytest.mark.parametrize(
    ("unit", "readings"),
    [
        ("KB", "8000 bits or 8192 bits"),
        ("megabytes", "8000000 bits or 8388608 bits"),
        ("kbit", "1000 bits or 1024 bits"),
        ("kb", "1000 bits or 1024 bits or 8000 bits or 8192 bits"),
    ],
)
def test_a_unit_with_several_readings_is_asked_about(unit, readings):
    with pytest.raises(TableError, match=f"may hold {readings}\\."):
        check_table(read_table(f"risk,KL ({unit}),n,delta\n0.100,2.5,1e9,0.05"))


def test_the_answer_about_a_unit_is_in_nats_or_names_its_own_unit():
    for scale in ("8192 bits", "1024 bytes", "1 KiB", "KiB", "5678.26"):
        kl = checked_with("KL (KB)", "2", scales={"kl": scale}).result(0).inputs.kl
        assert kl == pytest.approx(2 * 8192 * math.log(2))
    with pytest.raises(TableError, match="“8192 bits” or “8192 nats”"):
        checked_with("KL (KB)", "2", scales={"kl": "8192"})


def test_a_scale_carries_the_rounding_with_it():
    scaled = checked_with("KL (×10³)", "2.0").result(0)
    assert scaled == checked_with("KL", "2.0e3").result(0)
    assert scaled.high > checked_with("KL", "2000").result(0).high


def test_a_plain_name_is_preferred_to_one_with_a_scale():
    table = read_table("risk,KL (bits),KL,log n,n,delta\n0.1,7.2,5,6.9,1000,0.05")
    assert values(check_table(table).result(0))[:3] == (0.1, 5, 1000)
