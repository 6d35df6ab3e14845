import csv
import io
from urllib.parse import urljoin

from playwright.sync_api import expect

from pbcore.checking import check_table
from pbcore.checking.fields import LABELS
from pbcore.rounding import round_up
from pbcore.tables.reader import read_table
from tests.tables.test_workbook import workbook

TABLE = "name,r,nats,n,claimed\na,0.100,5.00,1000,0.1532\nb,0.100,5.00,1000,{}"


def paste(page, text):
    page.locator("textarea").fill(text)
    page.locator("textarea").blur()


def choose(visitor, setting, option):
    box = visitor.reveal(visitor.box(setting))
    visitor.answered(lambda: box.select_option(label=option))


def test_a_row_gets_one_verdict_dragged_typed_pasted_or_uploaded(visit):
    link = "check?risk=0.5&kl=5&n=1000&delta=0.05&claimed=0.19"
    visitor, seen = visit(link), {}
    page = visitor.page
    visitor.grab("risk", 0.5)
    for risk in ("0.03", "0.1", "0.13", "0.14", "0.4"):
        visitor.slide_to("risk", round(200 * float(risk)))
        expect(visitor.box("risk")).to_have_value(risk)
        text = f"risk,kl,n,delta,claimed\n{risk},5,1000,0.05,0.19"
        result = check_table(read_table(text)).result(0)
        expect(visitor.value("maurer")).to_have_text(round_up(result.recomputed))
        expect(visitor.value("Verdict")).to_have_text(result.verdict)
        seen[result.verdict] = risk, text
    page.mouse.up()
    # Only rounded inputs can make this claim inconclusive.
    assert seen.keys() == {"looser", "matches", "inconclusive", "unsupported"}

    risk, text = seen["inconclusive"]
    visitor.open(urljoin(page.url, link)).type("risk", risk)
    expect(visitor.value("Verdict")).to_have_text("inconclusive")
    visitor.open_view("A table or a log")
    paste(page, text)
    expect(page.get_by_text("The pasted table, 1 row checked: 1 inconclusive")).to_be_visible()
    visitor.upload(text.encode())
    expect(page.get_by_text("mine.csv, 1 row checked: 1 inconclusive")).to_be_visible()


def test_the_table_view_is_one_state(visit):
    visitor = visit("check?view=table")
    page = visitor.page
    delta = visitor.box("all_delta")
    paste(page, TABLE.format("0.12"))
    expect(visitor.problems).to_contain_text("numbers that no field reads are in 'nats'")
    choose(visitor, "column_kl", "nats")
    delta.fill("0.05")
    delta.press("Enter")
    expect(page.get_by_text("1 match, 1 unsupported")).to_be_visible()
    expect(page.locator(".pb-reading")).to_contain_text(f"{LABELS['kl']}: column 'nats'")

    paste(page, TABLE.format("0.1532"))
    expect(page.get_by_text("2 rows checked: 2 matches")).to_be_visible()

    # A value typed without Enter is in the download, after a quick click and after a slow one.
    button = page.get_by_role("button", name="Download results as CSV")
    for value, delay, verdict in [("0.001", 0, "unsupported"), ("0.5", 400, "looser")]:
        delta.fill(value)
        with page.expect_download() as download:
            button.click(delay=delay)
        text = download.value.path().read_text(encoding="utf-8-sig")
        rows = [(row["used_delta"], row["verdict"]) for row in csv.DictReader(io.StringIO(text))]
        assert rows == [(value, verdict)] * 2
        expect(page.get_by_text(f"2 rows checked: 2 {verdict}")).to_be_visible()

    paste(page, "name,r,nats,n,claimed\nc,0.2,7,500,0.3")
    expect(visitor.problems).to_contain_text(f"No column holds {LABELS['kl']} or {LABELS['delta']}")
    expect(page.get_by_text("were reset")).to_be_visible()
    expect(delta).to_have_value("")


def test_a_workbook_s_sheet_is_chosen_and_outlives_the_paste_box(visit):
    visitor = visit("check?view=table")
    page = visitor.page
    visitor.press("Try an example")
    expect(page.get_by_text("4 rows checked")).to_be_visible()
    rows = [["risk", "KL × 10³", "n", "delta", "claimed"], [0.05, 2, 20000, 0.05, 0.2069]]
    visitor.upload(workbook(cover=[["Our results"]], bounds=rows))
    expect(visitor.problems).to_contain_text("no rows")
    choose(visitor, "sheet", "bounds")
    expect(visitor.problems).to_contain_text(f"Give the scale of {LABELS['kl']}")
    visitor.type("scale_kl", "1000")
    expect(page.get_by_text("1 row checked: 1 match")).to_be_visible()
    paste(page, "")
    assert b"times 1000" in visitor.download("Download results as CSV")
    expect(page.get_by_text("mine.csv, 1 row checked: 1 match")).to_be_visible()


def test_choices_and_a_paste_are_kept_or_said_to_be_reset(visit):
    visitor = visit("check?view=table")
    page = visitor.page
    text = "risk,kl,n,delta,claimed\n0.100,5.00,1000,0.05,{0}\n0.100,5.00,1000,0.05,{0}"
    paste(page, text.format("0.178"))
    expect(page.get_by_text("2 rows checked: 2 looser")).to_be_visible()
    visitor.type("all_bound", "McAllester")
    matching = page.get_by_text("The pasted table, 2 rows checked: 2 matches")
    expect(matching).to_be_visible()

    visitor.upload(text.format("0.12").encode())
    expect(page.get_by_text("mine.csv, 2 rows checked: 2 unsupported")).to_be_visible()
    page.get_by_role("button", name="Remove mine.csv").click()
    expect(matching).to_be_visible()

    visitor.press("Try an example")
    expect(page.get_by_text("4 rows checked")).to_be_visible()
    visitor.press("Bring my table back")
    expect(page.locator("textarea")).to_have_value(text.format("0.178"))
    expect(matching).to_be_visible()
    expect(page.get_by_text("were reset")).to_have_count(0)

    paste(page, text.format("0.1780"))
    expect(page.get_by_text("2 rows checked: 2 looser")).to_be_visible()
    expect(page.get_by_text("were reset")).to_be_visible()

    visitor.type("all_bound", "McAllester")
    page.reload()
    expect(page.get_by_text("A reload forgets your table")).to_be_visible()
    paste(page, text.format("0.1780"))
    expect(visitor.box("all_bound")).to_have_value("McAllester")
    visitor.press("Forget my choices")
    expect(page.get_by_text("2 rows checked: 2 looser")).to_be_visible()
    paste(page, "risk,KL (bits),n,delta,claimed\n0.100,7.21,1000,0.05,0.1532")
    expect(page.get_by_text("1 row checked: 1 match")).to_be_visible()


def test_a_row_s_question_is_shown_whole_and_its_cells_stay_text(visit):
    page = visit("check?view=table", width=390).page
    text = "name,risk,kl,n,delta,claimed\n<i>net</i>,0.100,5.00,1000,0.95,0.149"
    paste(page, text)
    expect(page.get_by_text("1 row checked: 1 inconclusive")).to_be_visible()
    expect(page.locator(".pb-verdicts td").first).to_have_text("<i>net</i>")
    note = page.locator(".pb-verdicts p", has_text="which is δ = 0.05?")
    assert note.evaluate("(cell) => cell.scrollWidth <= cell.clientWidth")
    assert note.evaluate("(cell) => cell.getBoundingClientRect().right <= innerWidth")
    assert "support it" not in page.locator("body").inner_text()


def test_a_log_is_drawn_at_once_and_is_a_bound_only_after_the_answer(visit):
    visitor = visit("check?view=table")
    page = visitor.page
    page.get_by_role("button", name="Try a training log").click()
    sentence = page.locator(".pb-sentence").first
    expect(sentence).to_contain_text("is 40, with an estimate of 0.3806")
    page.get_by_role("radio", name="The posterior's exact error").click()
    expect(sentence).to_contain_text("With 95% confidence, the Gibbs risk there is at most 0.3806")
    visitor.expect_on_first_screen("[data-figure=log]")
    assert not visitor.overprinted()
    assert b"0.3806" in visitor.download("SVG") and b"0.3805" in visitor.download("CSV")

    # Another log starts without that answer, and asks once which column is which.
    visitor.upload(b"Step,a - train_acc,a - kl,a - kl__MAX\n0,0.6,1,1\n5,0.9,5,5\n9,0.9,50,50")
    expect(visitor.problems).to_contain_text("may be 1 − 'a - train_acc'; KL may be 'a - kl'")
    expect(page.locator("[data-figure=log]")).to_have_count(0)
    choose(visitor, "column_empirical_risk", "1 − a - train_acc")
    choose(visitor, "column_kl", "a - kl")
    visitor.type("all_n", "1000")
    visitor.type("all_delta", "0.05")
    expect(sentence).to_contain_text("The best step is 5, with an estimate of 0.1532")
