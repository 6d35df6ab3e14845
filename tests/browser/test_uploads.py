import numpy as np
from playwright.sync_api import expect

from tests.browser.test_check import choose
from tests.tables.test_workbook import workbook


def test_a_change_of_columns_or_header_is_a_further_try_that_the_snippet_repeats(visit):
    points = np.random.default_rng(0).normal(size=(200, 2)).round(2).tolist()
    rows = [[at + 1, a, b, at % 3, "xy"[a > b]] for at, (a, b) in enumerate(points)]
    visitor = visit("train?epochs=5&width=8&data=upload")
    page = visitor.page
    visitor.upload(workbook(data=[["line", "a", "b", "**zip**", "kind"], *rows], other=[[1]]))
    expect(page.get_by_text("Column 'line' is left out: it numbers the rows.")).to_be_visible()
    visitor.train()

    choose(page, "Read as categories", "**zip**")
    page.keyboard.press("Escape")
    expect(page.get_by_text("Features: 5.")).to_be_visible()
    expect(visitor.sentence).to_contain_text("Press Play")
    visitor.train()
    expect(page.get_by_text("You have tried 2 settings")).to_be_visible()
    assert "sheet='data', types={'**zip**': 'category'}" in visitor.snippet()

    choose(page, "Is there a header", "No")
    expect(page.get_by_text("201 rows")).to_be_visible()
    expect(visitor.sentence).to_contain_text("Press Play")
    visitor.train()
    expect(page.get_by_text("You have tried 3 settings")).to_be_visible()
