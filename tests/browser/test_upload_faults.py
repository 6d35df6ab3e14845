"""Uploads that fail, that the server loses, and that a public host does not take."""

from playwright.sync_api import expect

from tests.browser.test_hosting import ROWS
from tests.serving import Server

CLAIM = "empirical_risk,kl,n,delta,claimed\n0.100,5.00,1000,0.05,0.1532\n"


def paste(page, text):
    page.locator("textarea").fill(text)
    page.locator("textarea").blur()


def test_a_restart_clears_a_lost_upload_and_the_same_file_is_taken_again(visit):
    with Server() as server:
        reviewer = visit("check?view=table", base=server.url)
        paste(checker := reviewer.page, CLAIM)
        expect(checker.locator(".pb-verdicts")).to_be_visible()
        reviewer.type("all_bound", "McAllester")
        visitor = visit("train?data=upload&epochs=5", base=server.url)
        page = visitor.page
        visitor.upload(ROWS)
        expect(page.get_by_test_id("stDataFrame")).to_be_visible()
        visitor.train()
        checker.locator(".pb[data-answer]").evaluate("(node) => delete node.dataset.answer")
        server.stop()
        server.start()
        expect(visitor.problems).to_have_text(
            "The server no longer holds your file, or your choices for it. Choose it again."
        )
        expect(page.get_by_text("mine.csv")).to_have_count(0)
        expect(page.get_by_test_id("stDataFrame")).to_have_count(0)
        visitor.upload(ROWS)
        expect(visitor.problems).to_have_count(0)
        expect(page.get_by_text("mine.csv: 100 rows")).to_be_visible()
        # A pasted table is still in its box, so it is read again, with the page's choices.
        expect(checker.locator(".pb[data-answer]")).to_be_visible()
        expect(checker.locator("[data-test-script-state=notRunning]")).to_be_attached()
        expect(checker.locator(".pb-verdicts")).to_be_visible()
        expect(checker.get_by_text("1 row checked: 1 unsupported")).to_be_visible()
        for each in (page, checker):
            each.context.close()


def test_a_failed_upload_gets_a_plain_message_and_can_be_repeated(visit):
    visitor = visit("train?data=upload&epochs=5")
    page = visitor.page
    for answer, message in [
        (lambda route: route.abort(), "The file did not reach the server."),
        (lambda route: route.fulfill(status=413), "larger than this server accepts"),
    ]:
        page.route("**/upload_file/**", answer, times=1)
        visitor.upload(ROWS)
        expect(visitor.problems).to_contain_text(message)
    page.get_by_test_id("stFileChipIconError").first.hover()
    expect(page.get_by_role("tooltip")).to_contain_text("The file")
    assert "Axios" not in page.locator("body").text_content()
    visitor.upload(ROWS)
    expect(page.get_by_text("mine.csv: 100 rows")).to_be_visible()
    expect(visitor.problems).to_have_count(0)


def test_a_public_host_takes_no_file_but_checks_a_small_pasted_table(visit):
    with Server(env={"PBCORE_PUBLIC": "1000"}) as server:
        for link in ("train?data=upload", "check?view=table"):
            page = visit(link, base=server.url).page
            expect(page.get_by_text("This public server takes no files.")).to_be_visible()
            expect(page.locator("input[type=file]")).to_have_count(0)
        paste(page, CLAIM + "0" * 200_000)
        expect(page.get_by_text("Paste fewer rows")).to_be_visible()
        paste(page, CLAIM)
        expect(page.locator(".pb-verdicts")).to_be_visible()
