"""One visitor's experience, beside a plain Streamlit page. Run: python -m benchmarks.sliders"""

import random
import statistics
import time
from functools import partial
from itertools import islice

import torch
from playwright.sync_api import sync_playwright

import pbcore
from benchmarks.clients import Client, cpu_ms, plain_server, warm
from benchmarks.drags import places
from tests.browser.visitor import Visitor
from tests.serving import Server, launch_browser


def cpu_for_a_change():
    rng = random.Random(0)
    with Server() as app, plain_server() as plain, Client(app) as ours, Client(plain) as theirs:
        warm(app)
        slider = next(each.slider.id for each in theirs.run() if each.HasField("slider"))
        jobs = [
            (app, lambda: ours.change_slider(rng), 60),
            (app, lambda: ours.answer("compare", f"kl={rng.uniform(0, 100)}"), 60),
            (plain, lambda: theirs.run(slider=(slider, rng.uniform(0, 100))), 8),
        ]
        rounds = [[cpu_ms(*job) for job in jobs] for _ in range(8)][1:]
    whole, release, yardstick = map(statistics.median, zip(*rounds, strict=True))
    print(
        f"Server CPU for a slider change, drag frames included: {whole:.1f} ms against "
        f"{yardstick:.0f} ms, {whole / yardstick:.3f} (target 0.06); any other control "
        f"{release:.1f} ms, {release / yardstick:.3f}"
    )


def bare_run_ms(seed):
    data, start = pbcore.load_dataset("moons", seed=seed), time.process_time()
    pbcore.train(data.x_train, data.y_train, seed=seed).certify()
    return 1000 * (time.process_time() - start)


def cpu_for_training():
    torch.set_num_threads(1)
    seeds = iter(range(1, 99))
    with Server() as app, Client(app) as client:
        # In turns and on the same seeds, so that a slow minute of the machine weighs on both.
        rounds = [
            (bare_run_ms(seed), cpu_ms(app, partial(client.play, f"seed={seed}", paced=False), 1))
            for seed in islice(seeds, 10)
        ][1:]
        sweep = cpu_ms(app, lambda: client.sweep(f"seed={next(seeds)}"), 2)
    bare, run = map(statistics.median, zip(*rounds, strict=True))
    print(
        f"Server CPU for a played run: {run / 1000:.1f} s against {bare / 1000:.1f} s for its "
        f"steps and certificate alone, {run / bare:.2f}×"
    )
    print(
        f"Server CPU for a default sweep: {sweep / 1000:.1f} s against {run / 1000:.1f} s for a "
        f"played run, {sweep / run:.1f} runs"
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
        f"{mine / yardstick:.2f}"
    )


# Moves a slider once in every animation frame, as a steady hand would.
_DRAG = """async (slider) => {
  const start = performance.now();
  for (let move = 0, step = 1; move < 120; move++) {
    // It turns round at the slider's ends.
    if (slider.valueAsNumber + step > slider.max || slider.valueAsNumber + step < 0) step = -step;
    slider.valueAsNumber += step;
    slider.dispatchEvent(new Event("input"));
    await new Promise(requestAnimationFrame);
  }
  return performance.now() - start;
}"""
# The times of a press of Play, of the first and the last frame, and of the certificate.
_PLAY = """async () => {
  const [times, box] = [[performance.now()], document.querySelector(".pb-epoch")];
  document.querySelector(".pb-play").click();
  for (let epoch = box.value; !document.querySelector(".pb-receipt h2"); epoch = box.value) {
    await new Promise(requestAnimationFrame);
    if (box.value !== epoch) times.push(performance.now());
  }
  return [times[0], times[1], times.at(-1), performance.now()];
}"""


def redraws(browser):
    with Server() as server, browser.new_context() as context:
        visitor = Visitor(context.new_page())
        network = context.new_cdp_session(visitor.page)
        network.send("Network.enable")

        def delay(latency):
            speeds = {"offline": False, "downloadThroughput": -1, "uploadThroughput": -1}
            network.send("Network.emulateNetworkConditions", speeds | {"latency": latency})

        for place in [each for each in places() if each.view.follows_drags and each.sliders]:
            slider, latency = place.sliders[0], 0 if place.page.name == "compare" else 150
            visitor.open(server.url + place.link).reveal(visitor.slider(slider))
            delay(latency)
            visitor.slider(slider).hover()
            visitor.page.wait_for_timeout(1000)
            visitor.record()
            elapsed = visitor.slider(slider).evaluate(_DRAG)
            record = visitor.recorded()
            delay(0)
            print(
                f"Redraws in a drag of {slider} at /{place.link}, with {latency} ms of latency: "
                f"{record['changed']} of 120 moves (target {96 if latency else 108}), "
                f"{120_000 / elapsed:.0f} moves a second, {record['blank']} blank"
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
        print(f"New numbers in a drag of the point in the plane: {changed} of 40 moves")


def frame_rate(browser):
    with Server() as server, browser.new_context() as context:
        warm(server)
        visitor = Visitor(context.new_page()).open(f"{server.url}train")
        page = visitor.page
        page.wait_for_selector(".pb-bare-plot .point")
        visitor.record()
        start, first, last, certified = page.evaluate(_PLAY)
        record = visitor.recorded()
    frames = record["changed"]
    print(
        f"A default run: {1000 * (frames - 1) / (last - first):.1f} drawn frames a second while it "
        f"plays (target 30), {record['blank']} blank; {(certified - start) / 1000:.1f} s from Play "
        f"to its certificate, and {1000 * frames / (certified - start):.1f} a second over all that"
    )


def main():
    cpu_for_a_change()
    cpu_for_training()
    with sync_playwright() as playwright:
        browser = launch_browser(playwright)
        first_chart(browser)
        redraws(browser)
        frame_rate(browser)


if __name__ == "__main__":
    main()
