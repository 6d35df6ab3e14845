import re

import numpy as np
import pytest
from playwright.sync_api import expect

import pbcore
from pbcore.rounding import round_up

QUICK = "train?epochs=30"


def trained(visitor):
    visitor.press("Play")
    expect(visitor.sentence).to_contain_text("Certified")
    return visitor.certificate()


def epoch(visitor):
    return int(visitor.page.get_by_role("slider", name="Epoch", exact=True).input_value())


def test_a_default_run_never_blinks_and_its_snippet_gives_its_certificate(visit, capsys):
    visitor = visit("train")
    expect(visitor.sentence).to_contain_text("provisional")
    visitor.record()
    visitor.press("Play")
    expect(visitor.sentence).to_contain_text("is under it")
    record = visitor.recorded()
    assert record["changed"] > 100
    assert record["blank"] == record["scrolled"] == 0
    certificate = visitor.certificate()
    expect(visitor.sentence).to_contain_text(round_up(certificate.value))
    code = visitor.snippet().split("for figure in")[0]
    exec(code, {})
    assert str(certificate) in capsys.readouterr().out


def test_pause_step_scrub_and_reset(visit):
    visitor = visit("train")
    heading = visitor.page.locator(".pb-receipt h2")
    visitor.press("Play")
    expect(visitor.page.locator(".pb-transport span")).to_have_text(re.compile(r"Epoch \d\d"))
    visitor.press("Pause")
    paused = epoch(visitor)
    expect(heading).to_contain_text(f"epoch {paused}:")
    first = heading.text_content()
    visitor.press("Step")
    expect(heading).to_contain_text(f"epoch {paused + 1}:")
    visitor.page.get_by_role("slider", name="Epoch", exact=True).press("ArrowLeft")
    expect(heading).to_have_text(first)
    visitor.answered(lambda: visitor.box("curve").select_option("mcallester"))
    expect(visitor.page.get_by_text("McAllester, provisional")).to_be_visible()
    expect(heading).to_have_text(first)
    visitor.press("Reset")
    expect(heading).to_have_count(0)
    expect(visitor.page.locator(".traceprevious .js-line")).to_have_count(1)
    assert epoch(visitor) == 0


def test_scrubbing_ahead_trains_on_to_that_epoch(visit):
    visitor = visit("train?epochs=100&seed=7")
    expect(visitor.sentence).to_contain_text("provisional")
    visitor.page.get_by_role("slider", name="Epoch", exact=True).press("End")
    expect(visitor.page.locator(".pb-receipt h2")).to_contain_text("epoch 100:")


def test_leaving_the_page_stops_the_work(visit):
    visitor, asked = visit("train?seed=41&epochs=1000"), []
    visitor.page.on(
        "request", lambda request: "api/frames" in request.url and asked.append(request)
    )
    visitor.press("Play")
    expect(visitor.page.locator(".pb-transport span")).to_have_text(re.compile(r"Epoch \d\d"))
    visitor.go_to("Plan")
    count = len(asked)
    visitor.type("kl", "50")
    visitor.page.wait_for_timeout(1000)
    assert 0 < count == len(asked)


def test_a_run_that_diverges_stops_with_a_message(visit):
    visitor = visit("train?recipe=variational&learning_rate=100")
    visitor.press("Play")
    expect(visitor.page.locator(".pb-warning").first).to_contain_text("diverged")


def test_a_learned_prior_shows_its_rows_and_the_hold_out_bound(visit):
    visitor = visit(QUICK + "&recipe=learned_prior")
    certificate = trained(visitor)
    assert certificate.n < 140
    expect(visitor.page.get_by_text("made the prior")).to_be_visible()
    expect(
        visitor.page.get_by_text(f"Hold-out bound on the same {certificate.n} rows")
    ).to_be_visible()


def test_a_second_prior_on_one_sample_is_called_optimistic(visit):
    visitor = visit(QUICK + "&activation=relu")
    trained(visitor)
    warning = visitor.page.get_by_text("the best of them is optimistic")
    expect(warning).to_have_count(0)
    visitor.page.get_by_text("More settings").click()
    visitor.type("width", "32")
    trained(visitor)
    expect(warning).to_be_visible()
    visitor.answered(lambda: visitor.press("Draw a fresh sample"))
    assert visitor.link["seed"] == "1"
    expect(warning).to_have_count(0)


def test_a_certificate_handed_to_check_matches(visit):
    visitor = visit(QUICK + "&objective=catoni")
    certificate = trained(visitor)
    visitor.page.locator(".pb-receipt").get_by_role("link", name="Check").click()
    expect(visitor.value("Verdict")).to_have_text("matches")
    expect(visitor.value("catoni")).to_have_text(round_up(certificate.value))


def table(separator=",", mark="."):
    rng = np.random.default_rng(0)
    rows = [["größe", "<b>$x$</b>", "kind"]]
    for a, b in rng.normal(size=(200, 2)):
        rows.append(
            [*(f"{v:.2f}".replace(".", mark) for v in (a, b)), "=café" if a > b else "**b**"]
        )
    return "\r\n".join(separator.join(row) for row in rows)


@pytest.mark.parametrize(
    "content",
    [table().encode("utf-16"), table().encode("utf-8-sig"), table(";", ",").encode("cp1252")],
    ids=["utf-16", "bom", "cp1252-semicolons"],
)
def test_an_upload_gives_the_clean_file_s_certificate_and_outlives_a_slider(
    visit, content, tmp_path
):
    (tmp_path / "clean.csv").write_text(table(), encoding="utf-8")
    data = pbcore.read_dataset(tmp_path / "clean.csv", label="kind")
    clean = pbcore.train(data.x_train, data.y_train, classes=2, epochs=30, delta=0.01).certify()
    visitor = visit(QUICK + "&data=upload")
    visitor.upload(content)
    expect(visitor.page.get_by_text("assumes independent rows: no repeated")).to_be_visible()
    visitor.page.get_by_text("More settings").click()
    visitor.type("delta", "0.01")
    assert trained(visitor).value == pytest.approx(clean.value, rel=1e-4)
    expect(visitor.page.locator("[data-figure=boundary] .ytitle")).to_have_text("<b>$x$</b>")
    assert '"\'=café: train"' in visitor.download("CSV").decode()


def test_an_upload_is_its_visitor_s_alone_and_survives_a_change_of_page(visit):
    owner = visit(QUICK + "&data=upload")
    owner.upload(table().encode())
    expect(owner.sentence).to_contain_text("provisional")
    other = visit(owner.page.evaluate("'train' + location.search"))
    expect(other.sentence).to_contain_text("Choose a file")
    owner.go_to("Compare")
    owner.go_to("Train")
    expect(owner.page.get_by_text("mine.csv: 200 rows")).to_be_visible()
    owner.upload(b"x,y\n" + b"1,a\n" * 50)
    expect(owner.problems).to_contain_text("one class only")
