import pandas as pd
from playwright.sync_api import expect

import pbcore
from pbcore.rounding import round_up


def test_an_upload_gets_the_tuned_prior_and_a_net_that_reads_raw_rows(visit, tmp_path):
    rows = [(37 * at % 101 * 10.5, ["red", "blue"][at % 3 == 0]) for at in range(300)]
    frame = pd.DataFrame(rows, columns=["price", "colour"])
    frame["kind"] = ["dear" if price > 500 else "cheap" for price, _ in rows]
    visitor = visit("train")
    page = visitor.page
    visitor.answered(lambda: visitor.press("Your own table"))
    assert visitor.link["recipe"] == "tuned_prior"
    visitor.upload(frame.to_csv(index=False).encode())
    expect(visitor.sentence).to_contain_text("Press Play")
    visitor.press("Play")
    visitor.press("See the receipt")
    with page.expect_download() as download:
        visitor.press("Download the net")
    download.value.save_as(tmp_path / "net")

    net = pbcore.load(tmp_path / "net")
    assert net.risk(frame, frame["kind"]) < net.certificate.value < 0.2
    promises = page.get_by_role("dialog").get_by_role("list").first.get_by_role("listitem")
    expect(promises).to_contain_text(
        ["drawn afresh", "vote", "mean", round_up(net.certificate.value)]
    )


def test_a_link_to_a_real_table_keeps_its_recipe(visit):
    assert visit("train?data=breast_cancer").link["recipe"] == "bound"
