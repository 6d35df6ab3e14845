import csv
import io

import pytest

import pbcore


def maurer(kl):
    return pbcore.maurer(empirical_risk=0.1, kl=kl, n=1000, delta=0.05)


def test_a_csv_keeps_negative_numbers_as_numbers_and_formulas_as_text(visit):
    script = """async (cells) => {
      const { name } = performance.getEntries().find(({ name }) => name.endsWith("/csv.js"));
      const table = [["", ...cells.map(() => "")], ["row", ...cells]];
      return (await import(name)).csv({ figures: {}, table }).text();
    }"""
    visitor = visit("plan")
    visitor.rows()
    text = visitor.page.evaluate(script, ["-0.3441", "−1,200.5", "-1+2", " =A1", "-∞"])
    cells = [row["y"] for row in csv.DictReader(io.StringIO(text))]
    assert cells[:5] == ["-0.3441", "-1,200.5", "'-1+2", "' =A1", "'-∞"]


def test_a_csv_holds_the_true_numbers_where_the_drawing_is_clipped(visit, server):
    visitor = visit("plan?unknown=delta&n=20000")
    (now,) = (row for row in visitor.rows() if row["series"] == "Catoni, now")
    assert float(now["y"]) == pytest.approx(5.06e-43, rel=1e-2, abs=0)
    visitor.open(f"{server.url}?kl=0&x=kl")
    (now,) = (row for row in visitor.rows() if row["series"] == "Maurer, now")
    assert (float(now["x"]), float(now["y"])) == (0, maurer(0))
