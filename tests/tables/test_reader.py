import gzip
import pickle
import tomllib
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pbcore.tables import reader
from pbcore.tables.reader import MAX_BYTES, MAX_ROWS, TableError, read_file, read_table
from tests.serving import ROOT

HEADER = ("name", "risk", "n")
ROWS = [("Café", "0.1", "1000"), ("wide net", "0.25", "60"), ("Müller", "0.5", "7")]


def saved(separator=",", end="\n", cell="{}"):
    return "".join(separator.join(map(cell.format, row)) + end for row in [HEADER, *ROWS])


CLEAN = saved()
NO_TABLE = "neither a table of text nor a workbook.*CSV UTF-8"
SAME = {
    "utf-8": CLEAN.encode(),
    "bom": CLEAN.encode("utf-8-sig"),
    "cp1252": CLEAN.encode("cp1252"),
    "utf-16": saved("\t", "\r\n").encode("utf-16"),
    "cells that end in NULs": saved(cell="{}\0\0").encode(),
    "utf-32": CLEAN.encode("utf-32"),
    "decomposed accents": CLEAN.replace("é", "e\u0301"),
    "semicolons": saved(";"),
    "crlf": saved(end="\r\n"),
    "cr": saved(end="\r"),
    "no last line end": CLEAN.strip(),
    "blank rows": "\n" + saved(end="\n\n  \n,,\n"),
    "stray spaces": saved(cell=" {}\u00a0"),
    "quotes and spaces": saved(" , ", cell='"{}"'),
    "trailing separators": saved(end=",\n"),
    "trailing separators below the header": saved(end=",\n").replace(",\n", "\n", 1),
    "title": "Results for 2024\n\n" + CLEAN,
    "padded title": "Results,,\n,,\n" + CLEAN,
    "title with a comma": "Results, final\n" + saved(";"),
    "comments": "# Exported: today\n# By a, b, c\n" + CLEAN,
    "details": "Rows:,3\nAuthor:,Ann\n" + CLEAN,
    "group names": "Model,Values,\n" + CLEAN,
    "commented header": "# " + CLEAN,
    "units": CLEAN.replace("\n", "\n,(%),[-]\n", 1),
    "totals": CLEAN + "Total,0.85,1067\n",
    "header again": CLEAN.replace("60\n", "60\nname,risk,n\n"),
    "declared separator": "sep=;\n" + saved(";"),
    "code fence": f"```csv\n{CLEAN}```\n",
    "markdown": "|" + saved(" | ", " |\n|").replace("\n", "\n|---|--:|---|\n", 1),
    "aligned with spaces": saved("   ").replace("wide net", '"wide net"'),
    "invisible characters": CLEAN.replace("Café", "\x1b[1mCafé\x1b[0m\x00\x1f\u200b\ud800"),
}


@pytest.mark.parametrize("form", SAME)
def test_a_file_as_people_save_it_gives_the_clean_table(form):
    table = read_table(SAME[form])
    assert (table.header, list(table.rows), table.problems) == (HEADER, ROWS, {})


@pytest.mark.parametrize("form", ["title", "units", "totals", "header again", "cp1252"])
def test_what_was_skipped_or_guessed_is_said(form):
    assert len(read_table(SAME[form]).notes) == 1
    assert read_table(CLEAN).notes == ()


def test_decimal_commas_are_not_taken_for_separators():
    assert read_table("a;b\n0,1;5,5\n0,2;6,5\n").rows[1] == ("0,2", "6,5")
    assert read_table("a b\n0,1 5,5\n0,2 6,5\n").rows[1] == ("0,2", "6,5")


def test_line_numbers_count_blank_lines_and_breaks_in_cells():
    table = read_table('Title\n\na,b\n"x\n\ny",1\n\nz,2\n')
    assert (table.lines, table.rows[0]) == ((4, 8), ("x\n\ny", "1"))


@pytest.mark.parametrize(
    ("text", "header", "size"),
    [
        ("5.1,3.5,setosa\n4.9,3.0,setosa\n", ("column 1", "column 2", "column 3"), 2),
        ("0,1,y\n0.5,0.7,a\n0.1,0.2,b\n", ("0", "1", "y"), 2),
        ("400,410,y\n0.5,0.7,1\n0.1,0.2,0\n", ("400", "410", "y"), 2),
        (",colour,y\nr1,red,a\nr2,blue,b\n", ("column 1", "colour", "y"), 2),
        ("a,a,,b\n1,2,3,4\n", ("a", "a (2)", "column 3", "b"), 1),
        ("a    b    c\nNA   ?    1\n(1)  2    3\n4    (5)  6\n", ("a", "b", "c"), 3),
        ("a b c\n1 (2) 3\n4 5 6\n", ("a", "b", "c"), 2),
        ("net  a b  c  d\nnone  --  --  3\nwide net  4  5  6\n", ("net", "a b", "c", "d"), 2),
        ("city\nNew York\nSan Jose\nRome\n", ("city",), 3),
        ("kind,x\ntotal,1\npart,2\ntotal,3\n", ("kind", "x"), 3),
    ],
)
def test_no_row_of_data_is_lost_to_the_header(text, header, size):
    table = read_table(text)
    assert (table.header, len(table)) == (header, size)


def test_an_unquoted_thousands_comma_marks_its_row_and_no_other():
    table = read_table("n,kl,note\n55,000,5,x\n100,5\n55,000,5,\n")
    assert table.problems.keys() == {0, 2}
    assert table.rows[1] == ("100", "5", "")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (" \n,,\n", "empty"),
        ("a,b\n", "no rows"),
        (b"PK\x03\x04\x14\x00", r"\.xlsx.*CSV"),
        (gzip.compress(b"a,b\n1,2\n", mtime=0), NO_TABLE),
        (bytes(range(256)) * 4, NO_TABLE),
        (b"\xd0\xcf\x11\xe0" + bytes(500), NO_TABLE),
        (b"%PDF-1.5\n1 0 obj\n", NO_TABLE),
        ('[{"a": 1}]', NO_TABLE),
        (CLEAN.encode("utf-16")[:-1], NO_TABLE),
        (CLEAN.encode("utf-16-be"), NO_TABLE),
        ('a,b\n1,2\n"x,3\n4,5\n', "quote.*line 3"),
        ('a,b\n"x,1\ny,2\n"z,3\n', "quote.*line 2"),
    ],
)
def test_what_is_no_table_gets_a_message(data, message):
    with pytest.raises(TableError, match=message):
        read_table(data)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: bytes(MAX_BYTES + 1), "53 MB"),
        (lambda: "a,b\n" + "1,2\n" * (MAX_ROWS + 1), "200,000 rows"),
        (lambda: "\n" * 3_000_000, "lines"),
        (lambda: "," * 1_000_000, "Line 1 is too long"),
        (lambda: "a,b\n" + '"\n",,,,,,,,,,' * 50_000, "line 2"),
        (lambda: 'a,b\n1,"' + "x" * 140_000 + '"', "cell on line 2 is longer than 131,072"),
        (lambda: "a & b \\\\\n" * 30_000, "200,000 characters of LaTeX"),
        (lambda: "a," * 6000 + "\n" + "1," * 6000, "6,000 columns"),
    ],
)
def test_files_past_a_limit_are_refused(make, message):
    with pytest.raises(TableError, match=message):
        read_table(make())


def test_the_row_limit_itself_is_allowed(monkeypatch):
    monkeypatch.setattr(reader, "MAX_ROWS", 3)
    assert len(read_table(CLEAN)) == len(read_table(SAME["totals"])) == 3


def test_padding_short_rows_cannot_outgrow_the_limit(monkeypatch):
    monkeypatch.setattr(reader, "MAX_BYTES", 1000)
    with pytest.raises(TableError, match="cells"):
        read_table("a," * 100 + "\n" + "1,2\n" * 50)


def test_many_small_cells_take_about_the_memory_of_the_file():
    data = ("a," * 99 + "b\n" + ("12," * 99 + "34\n") * 1000).encode()
    # The first file imports the decoder, which is no part of the table.
    read_table(b"a,b\n1,2")
    tracemalloc.start()
    try:
        table = read_table(data)
        held, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert len(table) == 1000
    assert held < 3 * len(data)


def test_a_table_survives_pickling():
    table = read_table(CLEAN)
    assert pickle.loads(pickle.dumps(table)) == table


def test_columns_are_found_by_name():
    table = read_table(CLEAN)
    assert table.column("RISK ") == ["0.1", "0.25", "0.5"]
    with pytest.raises(TableError, match=r"no column 'kl'.*'risk'"):
        table.column("kl")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(TableError, match=r"nothing\.csv"):
        read_file(tmp_path / "nothing.csv")


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text('a1,,;\t"\n\n\r |#-.\x1f\x00é', max_size=40) | st.binary(max_size=20))
def test_any_input_gives_a_rectangle_or_a_message(data):
    try:
        table = read_table(data)
    except TableError:
        return
    assert {len(row) for row in table.rows} == {len(set(table.header))}
    assert len(table.lines) == len(table)


def test_the_uploader_and_the_reader_have_one_limit_that_takes_what_the_releases_took():
    config = tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text(encoding="utf-8"))
    assert config["server"]["maxUploadSize"] * 10**6 == MAX_BYTES >= 50 * 2**20


@pytest.mark.parametrize("text", ["Nets of 4 by 100 units\n{}", "{}\nNote: 4 by 100 units"])
def test_numbers_in_a_title_or_footnote_do_not_hide_the_commas_of_a_single_row(text):
    table = read_table(text.format("risk,kl,n\n0.100,5.00,1000"))
    assert (table.header, table.rows[0]) == (("risk", "kl", "n"), ("0.100", "5.00", "1000"))
