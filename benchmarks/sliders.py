"""One visitor's experience, beside a plain Streamlit page. Run: python -m benchmarks.sliders"""

import random
import statistics
import time

import psutil
from playwright.sync_api import sync_playwright

from benchmarks.clients import Client, plain_server
from pbcore.ui.views.compare.settings import COMPARE
from tests.browser.visitor import Visitor
from tests.serving import Server, launch_browser


def cpu_ms(server, change, count):
    process = psutil.Process(server.process.pid)
    before = sum(process.cpu_times()[:2])
    for _ in range(count):
        change()
    return 1000 * (sum(process.cpu_times()[:2]) - before) / count


def cpu_for_a_change():
    rng = random.Random(0)
    with Server() as app, plain_server() as plain, Client(app) as ours, Client(plain) as theirs:
        slider = next(each.slider.id for each in theirs.run() if each.HasField("slider"))
        jobs = [
            (app, lambda: ours.change_slider(rng), 60),
            (app, lambda: ours.run(query=f"kl={rng.uniform(0, 100)}"), 60),
            (plain, lambda: theirs.run(slider=(slider, rng.uniform(0, 100))), 8),
        ]
        rounds = [[cpu_ms(*job) for job in jobs] for _ in range(10)][1:]
    whole, release, yardstick = map(statistics.median, zip(*rounds, strict=True))
    print(
        f"Server CPU for a slider change, drag frames included: {whole:.1f} ms against "
        f"{yardstick:.0f} ms, {whole / yardstick:.3f} (target 0.1); the release alone "
        f"{release:.1f} ms, {release / yardstick:.3f}"
    )


def cpu_for_a_sweep():
    with Server() as app, Client(app) as client:
        client.play("epochs=5", paced=False)
        seeds = iter(range(1, 99))
        run = cpu_ms(app, lambda: client.play(f"seed={next(seeds)}", paced=False), 3)
        sweep = cpu_ms(app, lambda: client.sweep(f"seed={next(seeds)}"), 2)
    print(
        f"Server CPU for a default sweep: {sweep / 1000:.1f} s against {run / 1000:.1f} s for a "
        f"played run, {sweep / run:.1f} runs (target 4)"
    )


def first_chart(browser):
    def seconds(server):
        with server, browser.new_context() as context:
            page, start = context.new_page(), time.perf_counter()
            page.goto(server.url, wait_until="commit")
            page.wait_for_function("document.querySelector('.js-line')")
            return time.perf_counter() - start

    rounds = [(seconds(Server()), seconds(plain_server())) for _ in range(5)]
    mine, yardstick = map(statistics.median, zip(*rounds, strict=True))
    print(
        f"First chart on a fresh server: {mine:.2f} s against {yardstick:.2f} s, "
        f"{mine / yardstick:.2f} (target 1)"
    )


# Moves a slider once in every animation frame, as a steady hand would.
_DRAG = """async (slider) => {
  const start = performance.now();
  for (let move = 0; move < 120; move++) {
    slider.value = 30 + move;
    slider.dispatchEvent(new Event("input"));
    await new Promise(requestAnimationFrame);
  }
  return performance.now() - start;
}"""


def redraws(browser):
    with Server() as server, browser.new_context() as context:
        visitor = Visitor(context.new_page())
        links = [f"?view={view}" for view in COMPARE.settings["view"].options]
        for link, slider in [
            *((link, "kl") for link in links),
            ("?view=plane", "n"),
            ("plan?", "kl"),
            ("reference?", "kl"),
        ]:
            visitor.open(server.url + link).slider(slider).hover()
            visitor.page.wait_for_timeout(1000)
            visitor.record()
            elapsed = visitor.slider(slider).evaluate(_DRAG)
            record = visitor.recorded()
            print(
                f"Redraws in a drag of {slider} at /{link}: {record['changed']} of 120 moves "
                f"(target 108), {120_000 / elapsed:.0f} moves a second, {record['blank']} blank"
            )
        visitor.open(f"{server.url}?view=plane")
        (x, y), value, changed = visitor.centre(".pb-handle"), visitor.value("maurer"), 0
        visitor.page.mouse.move(x, y)
        visitor.page.mouse.down()
        for move in range(1, 41):
            before = value.text_content()
            visitor.page.mouse.move(x + 5 * move, y - 4 * move)
            visitor.page.evaluate("new Promise(requestAnimationFrame)")
            changed += value.text_content() != before
        print(f"New numbers in a drag of the point in the plane: {changed} of 40 moves (target 36)")
        visitor.open(f"{server.url}train").page.wait_for_selector(".pb-shading")
        visitor.record()
        start = time.perf_counter()
        visitor.press("Play")
        visitor.page.wait_for_function("document.querySelector('.pb-receipt h2')")
        elapsed, record = time.perf_counter() - start, visitor.recorded()
        print(
            f"A default run, from Play to its certificate: {elapsed:.1f} s, "
            f"{record['changed'] / elapsed:.1f} drawn frames a second (target 20), "
            f"{record['blank']} blank"
        )


def main():
    cpu_for_a_change()
    cpu_for_a_sweep()
    with sync_playwright() as playwright:
        browser = launch_browser(playwright)
        first_chart(browser)
        redraws(browser)


if __name__ == "__main__":
    main()
