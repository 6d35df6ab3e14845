import pytest

from pbcore.checking import check_table, csv_report
from pbcore.tables.reader import TableError, read_table
from pbcore.ui.server.uploads import Upload
from pbcore.ui.views.check import choices
from pbcore.ui.views.check.choices import CheckChoices
from pbcore.ui.views.check.content import row as content
from pbcore.ui.views.check.settings import CHECK

TABLE = "name,r,nats,n,claimed\na,0.100,5.0,1000,0.153\nb,0.200,9.0,2000,0.3\nc,0.1,1,50,0.4"


def verdict(**query):
    return content(CHECK.read_strictly(query)).cards[0].readout["value"]


def test_the_example_row_has_one_verdict_however_its_kl_is_written():
    pasted = check_table(read_table("risk,kl,n,delta,claimed\n0.028,5144,55000,0.025,0.160"))
    typed = {verdict(claimed="0.160", kl=kl) for kl in ("5144", "5,144", "5.144k")}
    assert typed == {verdict(claimed="0.160"), *pasted.counts} == {"inconclusive"}


@pytest.mark.parametrize("claimed", ["0.1", "**0.153**", "15.3%*", "0.1526 ± 0.001", "0.09"])
@pytest.mark.parametrize(("risk", "kl", "n"), [("0.100", "5.0", "1k"), ("10%", "5", "1,000")])
def test_a_typed_row_gets_the_verdict_of_a_pasted_one(risk, kl, n, claimed):
    row = {"risk": risk, "kl": kl, "n": n, "delta": "0.05", "claimed": claimed}
    pasted = check_table(read_table("\t".join(row) + "\n" + "\t".join(row.values())))
    assert pasted.counts == {verdict(**row): 1}


def test_the_example_s_error_decides_nothing_for_a_formula_without_it():
    row = {"formula": "4*kl_inverse(t,(2*KL+log(2*sqrt(n)/delta))/n)", "kl": "5", "n": "20000"}
    row |= {"delta": "0.05", "claimed": "0.0184"}
    assert verdict(**row) == "error"
    assert verdict(**row, input1="0.002") == "matches"
    figure = content(CHECK.read_strictly(row | {"input1": "0.002"})).figures["claim"]
    assert "training error" not in [trace["name"] for trace in figure["data"]]


def test_a_claim_of_one_digit_well_above_the_example_is_looser():
    assert verdict(claimed="0.2") == "looser"


def test_a_typed_n_that_a_table_would_ask_about_is_asked_about():
    assert "could mean 55000 or 55.000" in CHECK.read({"n": "55.000"}).problems["n"]


def chosen(upload):
    """The choices after a visitor has made two, and the settings that hold them."""
    values = CHECK.read_strictly({"column_kl": "2", "all_delta": "0.01"})
    values["table"], made = upload.source(values), CheckChoices(CHECK)
    made.apply(values, upload)
    return made, values


@pytest.mark.parametrize(
    ("name", "text", "kept"),
    [
        ("mine", TABLE.replace("0.153", "0.154"), True),
        ("mine", TABLE.replace("claimed", "reported"), True),
        ("mine", TABLE + "\nd,0.3,1,100,0.5", True),
        ("mine", TABLE.replace("b,0.200,9.0", "B,0.250,8.0"), True),
        ("mine", TABLE.replace("0.", "0.0"), False),
        ("mine", "name,r,nats,n,claimed\nz,0.3,1,100,0.5", False),
        ("mine", "r,kl,n,nats\n0.3,1,100,0.5", False),
        ("another", TABLE + "\n", False),
    ],
)
def test_choices_last_through_an_edit_and_no_further(name, text, kept):
    made, values = chosen(Upload("mine", TABLE))
    made.apply(values, Upload(name, text))
    assert (values["column_kl"], values["all_delta"]) == (("2", "0.01") if kept else ("", ""))
    assert ("were kept" if kept else "were reset") in made.notes[0]


def test_a_new_table_after_a_broken_one_inherits_nothing():
    made, values = chosen(Upload("mine", TABLE))
    with pytest.raises(TableError):
        made.apply(values, Upload("mine", TABLE + '\n"'))
    made.apply(values, Upload("mine", TABLE))
    assert values["all_delta"]
    made.apply(values, Upload("mine", "r,nats,n\n0.3,1,100"))
    assert not values["all_delta"]


@pytest.mark.parametrize("data", [TABLE + '\n\'"""\\,1,1,1,1', TABLE.encode()])
def test_the_page_s_python_prints_its_download(data, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "it's.csv").write_text(TABLE)
    made, values = chosen(upload := Upload("it's.csv", data))
    values |= {"scale_kl": "10", "rounded": False}
    table = made.apply(values, upload)
    arguments = choices.check_arguments(values, table)
    exec(choices.python(upload, values, arguments), {})
    assert capsys.readouterr().out == csv_report(choices.check(upload, values, table, arguments))
