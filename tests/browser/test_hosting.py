import subprocess
import sys
import time

from playwright.sync_api import expect

import pbcore
from tests.browser.nginx import nginx
from tests.serving import ROOT, Server

ROWS = b"x,y\n" + b"".join(b"%.1f,%d\n" % (i / 10, i > 50 or i % 5 == 0) for i in range(100))


def trains(visitor):
    visitor.press("Play")
    expect(visitor.sentence).to_contain_text("confidence")


def test_a_deep_link_opens_on_a_fresh_server_and_outlasts_a_restart(visit):
    with Server() as server:
        visitor = visit("plan?kl=50", base=server.url)
        expect(visitor.page.get_by_test_id("stTopNavLink").first).to_be_visible()
        visitor.type("risk", "0.01")
        server.stop()
        visitor.box("kl").fill("60")
        visitor.box("kl").press("Enter")
        server.start()
        given = {"empirical_risk": 0.01, "kl": 60, "delta": 0.05, "target": 0.05}
        expect(visitor.value("maurer")).to_have_text(
            f"{pbcore.samples_needed('maurer', **given):,}"
        )
        visitor.page.context.close()


def test_the_command_opens_the_app_from_a_wheel_in_any_folder(visit, tmp_path):
    pip = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-build-isolation",
        "--no-index",
    ]
    subprocess.run([*pip, "--target", tmp_path / "site", ROOT], check=True, capture_output=True)
    command = [sys.executable, tmp_path / "site" / "bin" / "pbcore", "--port", "{port}"]
    with Server(command, cwd=tmp_path, env={"PYTHONPATH": str(tmp_path / "site")}) as server:
        visitor = visit("train?epochs=5", base=server.url)
        trains(visitor)
        visitor.go_to("Reference")
        # The colour is the theme's, so the packaged configuration was read.
        expect(visitor.page.locator(".pb")).to_have_css("color", "rgb(36, 38, 46)")
        visitor.page.context.close()


def test_replicas_serve_under_a_sub_path_behind_the_documented_nginx(visit, tmp_path, missing):
    replica = [
        sys.executable,
        "-m",
        "pbcore",
        "--host=127.0.0.1",
        "--port={port}",
        "--base-path=pacbayes",
    ]
    with Server(replica) as first, Server(replica) as second:
        site = (ROOT / "docs" / "nginx.conf").read_text()
        site = site.replace(":8501;", f":{first.port};").replace(":8502;", f":{second.port};")
        with nginx(tmp_path, site, missing) as proxy:
            visitor = visit("pacbayes/?kl=9", base=proxy.url)
            visitor.grab("n", 0.6)
            expect(visitor.sentence).not_to_contain_text("of 1,000 examples")
            visitor.answered(visitor.page.mouse.up)
            visitor.follow("Plan")
            expect(visitor.page.locator(".pb[data-page=plan] #pb-kl")).to_have_value("9")
            # An upload works only if every request reaches the process that holds it.
            visitor.open(proxy.url + "pacbayes/train?data=upload&epochs=30")
            visitor.upload(ROWS)
            trains(visitor)
            visitor.page.context.close()


def test_an_idle_server_lets_go_of_a_departed_visitor_s_upload(visit):
    with Server(env={"STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "1"}) as server:
        visitor = visit("train?data=upload", base=server.url)
        with visitor.page.expect_response("**/api/frame/**", timeout=60_000) as frames:
            visitor.upload(ROWS)
        assert frames.value.ok
        ask, address = visitor.page.context.request.get, frames.value.url
        visitor.page.close()
        deadline = time.monotonic() + 90
        while ask(address).ok and time.monotonic() < deadline:
            time.sleep(1)
        assert "no longer holds your file" in ask(address).text()


def test_a_drag_is_still_drawn_if_plotly_changes_its_markup(visit):
    def changed(route):
        script = route.fetch().text()
        assert ".scatterlayer" in script
        route.fulfill(body=script.replace(".scatterlayer", ".gone"), content_type="text/javascript")

    visitor = visit()
    visitor.page.route("**/plot.js", changed)
    visitor.page.reload()
    curve = visitor.ready().page.locator("[data-card=maurer] .tracemaurer .js-line")
    before = curve.get_attribute("d")
    visitor.grab("kl", 0.3)
    expect(curve).not_to_have_attribute("d", before)
