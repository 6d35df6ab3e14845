import re

from playwright.sync_api import expect

from pbcore.rounding import round_up


def test_kept_runs_are_named_compared_and_held_by_the_link(visit):
    visitor, values = visit("train?epochs=20&width=16"), []
    for width in ("16", "8"):
        visitor.reveal(visitor.box("width")).fill(width)
        visitor.box("width").press("Enter")
        expect(visitor.sentence).to_contain_text("Press Play")
        values.append(round_up(visitor.train().value))
        visitor.answered(lambda: visitor.press("Keep this run"))
    visitor.answered(lambda: visitor.press("Kept: see all 2"))
    other = visit(visitor.page.evaluate("'train' + location.search"))
    expect(other.page.locator(".pb-card .pb-value")).to_have_text(values)
    expect(other.page.locator(".pb-card h2")).to_have_text(["A: Width 16", "B: Width 8"])
    expect(other.page.locator(".pb-card .pb-shading canvas")).to_have_count(2)
    expect(other.page.locator("[data-figure=kept_bound] .js-line")).to_have_count(2)
    assert values[1] in other.printed()
    other.page.get_by_role("button", name="Remove").first.click()
    expect(other.page.locator(".pb-card .pb-value")).to_have_text(values[1:])
    other.press("Open")
    expect(other.page.locator(".pb-certified .pb-outcome .pb-value")).to_have_text(values[1])


def test_one_click_sets_fit_against_certificate(visit):
    visitor = visit("train?present=1")
    visitor.press("A net trained to fit, and one trained to certify")
    expect(visitor.sentence).to_contain_text("certificates run from 0.1")
    names = ["Textbook variational net", "Train on the bound"]
    expect(visitor.page.locator(".pb-card h2")).to_contain_text(names)
    expect(visitor.page.locator(".pb-card .pb-value").first).to_have_text(re.compile(r"0\.[89]"))
    visitor.expect_on_first_screen(".pb-card, .pb-plot")
    visitor.open_view("Trading error for KL")
    expect(visitor.labels("[data-figure=path]").filter(has_text=names[0])).to_be_visible()
    visitor.open_view("Compare runs")
    visitor.page.get_by_role("button", name="Open").last.click()
    expect(visitor.page.get_by_text("You have tried 2 settings")).to_be_visible()


def test_kept_runs_boundaries_can_be_read_on_a_phone(visit):
    kept = "|".join(f"epochs:{epochs}" for epochs in (4, 5, 6, 7))
    pictures = visit(f"train?view=kept&kept={kept}", width=390, height=844).page.locator(
        ".pb-shading canvas"
    )
    expect(pictures).to_have_count(4)
    for box in (picture.bounding_box() for picture in pictures.all()):
        assert box["width"] > 150 and abs(box["width"] - box["height"]) < 8


def test_a_sweep_can_be_stopped_and_resumed_and_a_point_opens_its_run(visit):
    visitor, held = visit("train?view=sweep&epochs=120&width=16&seed=5"), []
    page, points = visitor.page, visitor.page.locator("button.pb-handle")
    # From its first point on the sweep has to wait, so that it cannot end before Stop is pressed.
    page.route(
        re.compile("go=1"),
        lambda route: held.append(route) if points.count() else route.continue_(),
    )
    visitor.press("Run the sweep")
    expect(points.first).to_be_visible()
    while not held:
        page.wait_for_timeout(20)
    # The page gives its request up, which is what stops the server's work.
    with page.expect_event("requestfailed", lambda request: "go=1" in request.url):
        visitor.press("Stop")
    page.wait_for_timeout(1000)
    assert len(held) == 1 and points.count() < 7
    page.unroute_all()
    visitor.press("Run the sweep")
    expect(points).to_have_count(7)
    (row,) = (row for row in visitor.rows() if row["series"] == "KL weight\xa03")
    visitor.press("Open the run with KL weight 3")
    expect(visitor.page.locator(".pb-certified .pb-outcome .pb-value")).to_have_text(
        round_up(float(row["y"]))
    )
    assert visitor.certificate().delta <= 0.05 / 7
    expect(visitor.page.get_by_text("optimistic")).to_be_hidden()


def test_painting_by_pointer_and_keyboard_changes_the_distribution(visit):
    visitor = visit("train?epochs=30&data=painted&blobs=-1,0,0+1,0,1")
    page, blobs = visitor.page, visitor.page.locator(".pb-blob")
    expect(visitor.sentence).to_contain_text("Press Play")

    def place(x, y):
        box = page.locator(".pb-paint").bounding_box()
        # The picture runs from −2.3 to 2.3 in both directions.
        return box["x"] + box["width"] * (0.5 + x / 4.6), box["y"] + box["height"] * (0.5 - y / 4.6)

    def painted():
        expect(visitor.sentence).to_contain_text("Press Play")
        return [
            [round(float(v), 1) for v in blob.split(",")] for blob in visitor.link["blobs"].split()
        ]

    visitor.press("Class 1")
    visitor.answered(lambda: page.mouse.click(*place(0, 1)))
    assert painted()[2] == [0, 1, 1]
    visitor.answered(lambda: page.keyboard.press("ArrowLeft"))
    assert painted()[2] == [-0.1, 1, 1]
    blobs.nth(1).hover()
    page.mouse.down()
    page.mouse.move(*place(1, -1), steps=4)
    visitor.answered(page.mouse.up)
    assert painted()[1] == [1, -1, 1]
    blobs.first.press("Delete")
    expect(page.get_by_text("Each class needs a blob")).to_be_visible()
    visitor.answered(lambda: blobs.nth(2).press("Delete"))
    assert painted() == [[-1, 0, 0], [1, -1, 1]]
    assert visitor.train().settings["data"] == "painted"


def test_a_click_with_a_pixel_of_wobble_leaves_a_blob_and_its_run_alone(visit):
    visitor = visit("train?epochs=30&epoch=30&data=painted&blobs=-1,0,0+1,0,1")
    expect(visitor.sentence).to_contain_text("confidence")
    before, mouse = visitor.link, visitor.page.mouse
    x, y = visitor.centre(".pb-blob >> nth=1")
    mouse.move(x + 9, y + 9)
    mouse.down()
    mouse.move(x + 10, y + 9)
    mouse.up()
    assert visitor.link == before
    # Nor does a click that closes a menu add one.
    visitor.press("Presets")
    mouse.click(x, y - 80)
    expect(visitor.page.locator(":popover-open")).to_have_count(0)
    expect(visitor.page.locator(".pb-blob")).to_have_count(2)


def test_a_kept_run_that_diverges_can_be_removed_and_brought_back(visit):
    visitor = visit("train?view=kept&kept=recipe:variational%3Blearning_rate:100|epochs:9")
    page = visitor.page
    expect(page.get_by_text("Training diverged")).to_be_visible()
    for left in (1, 0):
        page.get_by_role("button", name="Remove", exact=True).first.click()
        expect(page.locator(".pb-card")).to_have_count(left)
    for count in (1, 2):
        page.get_by_role("button", name="Bring back").first.click()
        expect(page.locator(".pb-card")).to_have_count(count)


def test_a_frozen_net_s_kl_weights_are_tries_for_the_bound_on_one_net(visit):
    visitor = visit("train?epochs=10&epoch=10&frozen=1")
    expect(visitor.sentence).to_contain_text("confidence")
    for weight in ("0.1", "3", "10"):
        visitor.type("kl_weight", weight)
        visitor.train()
    warning = visitor.page.locator(".pb-tries")
    expect(warning).to_contain_text("You have tried 4 settings")
    expect(warning).to_contain_text("The best certificate still holds")


def test_tries_are_counted_in_a_browser_that_refuses_storage(visit):
    visitor = visit("train?epochs=4&width=8")
    visitor.page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error(); }; }")
    visitor.train()
    visitor.type("width", "4")
    visitor.train()
    expect(visitor.page.locator(".pb-tries")).to_contain_text("You have tried 2 settings")
