"""A lecture hall on one process, from loopback clients. Run: python -m benchmarks.crowd [part ...]

Any error in any client ends the benchmark.
"""

import argparse
import json
import random
import re
import statistics
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
from playwright.sync_api import sync_playwright

from benchmarks.clients import Client, cpu_ms, together, warm
from benchmarks.every_view import drags, halls
from pbcore.ui.server.limits import LIMITS
from tests.serving import Server, launch_browser


def slider_p95(server, visitors, changes, every=3.0):
    """Each visitor changes a slider every `every` seconds, from a moment of their own."""
    seated = threading.Barrier(visitors, timeout=120)

    def visit(seed):
        rng, latencies = random.Random(seed), []
        with Client(server) as client:
            client.run()
            seated.wait()
            start = time.monotonic() + rng.uniform(0, every)
            for change in range(changes):
                time.sleep(
                    max(0, start + (change + rng.uniform(-0.1, 0.1)) * every - time.monotonic())
                )
                latencies.append(client.change_slider(rng))
        return latencies

    return 1000 * np.quantile(together(visitors, visit), 0.95)


def busiest(server):
    """The most drags a second, and a hundred visitors who all let go at one moment."""
    ready = threading.Barrier(100, timeout=120)

    def without_pause(seed):
        with Client(server) as client:
            rng, until, drags = random.Random(seed), time.monotonic() + 10, 0
            while time.monotonic() < until:
                client.change_slider(rng)
                drags += 1
            return drags

    def at_once(seed):
        with Client(server) as client:
            client.run()
            ready.wait()
            return client.change_slider(random.Random(seed))

    print(f"The most drags a second in one process: {sum(together(8, without_pause)) / 10:.0f}")
    waits = together(100, at_once)
    print(
        f"100 drags at one moment: median {statistics.median(waits):.2f} s, last {max(waits):.2f} s"
    )


def a_class_with_seeds_of_their_own(server):
    """Ten times as many visitors as seats, so the queue is full."""
    with Client(server) as client:
        seeds = iter(range(7000, 7003))
        one = cpu_ms(server, lambda: client.play(f"seed={next(seeds)}", paced=False), 3) / 1000

    def visit(seed):
        with Client(server) as client:
            client.play(f"seed={seed}")
            return any("in the queue, about" in message for message in client.messages)

    start = time.perf_counter()
    told, seconds = sum(together(60, visit, first=8000)), time.perf_counter() - start
    print(
        f"60 visitors with seeds of their own: all certified after {seconds:.0f} s, against "
        f"{60 * one:.0f} s of CPU for 60 runs, {seconds / (60 * one):.2f}× (target 1.3); {told} "
        "queued, and were told their place and the wait"
    )


def frame_rate(server, visitors, query):
    def visit(_):
        with Client(server) as client:
            return client.play(query)

    return statistics.median(together(visitors, visit))


def slider_beside_training(server):
    done, rates = threading.Event(), []

    def train(visitor):
        with Client(server) as client:
            for run in range(20):
                if not done.is_set():
                    rates.append(client.play(f"seed={1000 + 20 * visitor + run}", stop=done.is_set))

    idle = slider_p95(server, 1, 100, every=0.2)
    with ThreadPoolExecutor(1) as background:
        training = background.submit(together, 10, train)
        time.sleep(2)
        try:
            busy = slider_p95(server, 1, 100, every=0.2)
        finally:
            done.set()
        training.result()
    print(
        f"A slider while 10 visitors train different nets: p95 {busy:.0f} ms against {idle:.0f} ms "
        f"idle, {busy / idle:.1f}× (target 4); they get {statistics.median(rates):.0f} frames a "
        "second"
    )


def run_beside_a_sweep(server):
    done = threading.Event()

    def sweep():
        with Client(server) as client:
            for seed in range(3000, 3020):
                if not done.is_set():
                    client.sweep(f"seed={seed}", stop=done.is_set)

    # The seats of the visitors before have to lapse first.
    time.sleep(5)
    alone = frame_rate(server, 1, "seed=3")
    with ThreadPoolExecutor(1) as background:
        sweeping = background.submit(sweep)
        try:
            beside, slider = frame_rate(server, 1, "seed=4"), slider_p95(server, 1, 40, every=0.2)
        finally:
            done.set()
        sweeping.result()
    print(
        f"A run beside another visitor's sweep: {beside:.1f} frames a second against {alone:.1f} "
        f"alone (target 20); p95 of a slider change {slider:.0f} ms"
    )


def memory_after_visits(server):
    process = psutil.Process(server.process.pid)

    def visit(seed):
        with Client(server) as client:
            client.run()
            # Short runs of their own; every other visitor leaves in mid-training.
            client.play(f"seed={seed}&epochs=40", paced=False, stop=lambda: seed % 2)

    sizes = []
    for hundred in range(3):
        together(100, visit, first=5000 + 100 * hundred, at_once=10)
        time.sleep(3)
        sizes.append(process.memory_info().rss / 2**20)
    print(
        f"Memory after 300 visitors: {sizes[2]:.0f} MB against {sizes[0]:.0f} MB after 100, "
        f"{sizes[2] / sizes[0] - 1:+.1%} (target 10%); then CPU {process.cpu_percent(10):.1f}%"
    )


def told_wait():
    """The wait that a visitor is told behind a sweep in every seat."""
    seated, told = threading.Event(), []

    def sweep(seed):
        with Client(server) as client:
            # They start a moment apart, as a class does.
            time.sleep(0.3 * seed)
            client.sweep(f"seed={seed}", stop=seated.is_set)

    with Server() as server, Client(server) as client, ThreadPoolExecutor(1) as background:
        warm(server)
        sweeping = background.submit(together, LIMITS.seats, sweep)
        time.sleep(0.3 * LIMITS.seats + 1)
        try:
            while wait := json.loads(client.get("frames/1?seed=100")).get("wait"):
                count, unit = re.search(r"about (\d+) (seconds|minutes)", wait).groups()
                told.append((time.monotonic(), int(count) * (60 if unit == "minutes" else 1)))
                time.sleep(0.7)
            end = time.monotonic()
        finally:
            seated.set()
        sweeping.result()
    # A wait is told in steps of five seconds, so the last few cannot be near.
    ratios = [seconds / (end - at) for at, seconds in told if end - at >= 5]
    print(
        f"Behind {LIMITS.seats} sweeps a visitor is told {told[0][1]} s and waits "
        f"{end - told[0][0]:.0f} s, {ratios[0]:.2f}×; later messages are {min(ratios):.2f} to "
        f"{max(ratios):.2f} of what is left (target 0.5 to 2)"
    )


def first_picture():
    """Train's first picture on a server that has been up for ten seconds, and on a warm one."""

    def seconds(server, seed):
        with browser.new_context() as context:
            page, start = context.new_page(), time.perf_counter()
            page.goto(f"{server.url}train?seed={seed}", wait_until="commit")
            page.wait_for_function("document.querySelector('.pb-bare-plot .point')")
            return time.perf_counter() - start

    def fresh_and_warm():
        with Server() as server:
            time.sleep(10)
            return seconds(server, 1), seconds(server, 2)

    with sync_playwright() as playwright:
        browser = launch_browser(playwright)
        rounds = [fresh_and_warm() for _ in range(3)]
    fresh, warmed = map(statistics.median, zip(*rounds, strict=True))
    print(
        f"Train's first picture after ten seconds: {fresh:.2f} s against {warmed:.2f} s on a warm "
        f"server, {fresh / warmed:.2f}× (target 2)"
    )


def compare():
    """Hundreds of visitors on Compare."""
    with Server() as server:
        warm(server)
        few = slider_p95(server, 10, 15)
        for visitors, target in ((100, " (target 4)"), (200, "")):
            many = slider_p95(server, visitors, 8)
            print(
                f"p95 of a slider change: {many:.0f} ms with {visitors} visitors against {few:.0f} "
                f"ms with 10, {many / few:.1f}×{target}, no errors"
            )
        busiest(server)


def training():
    """A class on Train."""
    with Server() as server:
        warm(server)
        one, thirty = frame_rate(server, 1, "seed=1"), frame_rate(server, 30, "seed=2")
        print(
            f"30 visitors on one training link: {thirty:.1f} frames a second against {one:.1f} "
            f"alone, {thirty / one:.0%} (target 80%)"
        )
        slider_beside_training(server)
        run_beside_a_sweep(server)
        a_class_with_seeds_of_their_own(server)


def memory():
    """Memory after 300 visitors have trained and left."""
    with Server() as server:
        memory_after_visits(server)


PARTS = {
    part.__name__: part
    for part in (drags, halls, told_wait, first_picture, compare, training, memory)
}


def main():
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="\n".join(f"{name}: {part.__doc__}" for name, part in PARTS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("parts", nargs="*", metavar="part", help="all of them if none is named")
    names = parser.parse_args().parts or PARTS
    if unknown := [name for name in names if name not in PARTS]:
        parser.error(f"There is no part {unknown[0]!r}. Choose from {', '.join(PARTS)}.")
    for name in names:
        PARTS[name]()


if __name__ == "__main__":
    main()
