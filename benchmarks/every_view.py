"""The parts of `benchmarks.crowd` that go through every view, and report the worst."""

import itertools
import random
import statistics
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import NamedTuple
from urllib.parse import urlencode

import numpy as np
from playwright.sync_api import expect, sync_playwright

from benchmarks.clients import TIMEOUT, Client, cpu_ms, cpu_seconds, together, warm
from benchmarks.drags import STOPS, Drag, Place, places
from tests.browser.visitor import Visitor
from tests.serving import Server, launch_browser

#: Each slider is dragged for this many seconds, since a process's CPU time comes in hundredths.
SAMPLE_SECONDS = 0.3
#: The pages that a class follows, and how many of their costliest views get one.
TAUGHT, HALLS = ("learn", "plan"), 4
#: How many students, and the drags that each makes.
FEW, MANY = (10, 4), (60, 3)
#: The seconds from one of a student's drags to the next, and those for which the slider is held.
EVERY, HELD = 4.0, 0.7
BROWSER_DRAGS = 3
#: No two visitors draw the same values.
_seeds = itertools.count(1)

# Moves a slider toward its further end, 30 stops a second. Counts the moves that changed a text.
_DRAG = """async (slider, stops) => {
  const texts = () => document.querySelector(".pb-stage").textContent;
  const step = 2 * slider.value < slider.max ? 1 : -1;
  const moves = Math.min(stops, step > 0 ? slider.max - slider.value : slider.valueAsNumber);
  let changed = 0;
  for (let move = 0; move < moves; move++) {
    const before = texts();
    slider.valueAsNumber += step;
    slider.dispatchEvent(new Event("input"));
    await new Promise((resolve) => setTimeout(resolve, 1000 / 30));
    changed += texts() !== before;
  }
  return [changed, moves];
}"""


class Cost(NamedTuple):
    """Of one drag of one slider, on average."""

    place: Place
    slider: str
    cpu_ms: float
    size: float
    #: The very first drag on a server may load a library, or run a simulation that is then kept.
    first_cpu_ms: float

    def __str__(self):
        return f"{self.slider} at /{self.place.link}"


def _first_cost(server, client, place, slider):
    return cpu_ms(server, lambda: client.drag(Drag(place, slider, random.Random(0))), 1)


def _cost(server, client, place, slider, first=0):
    rng, sizes = random.Random(next(_seeds)), []
    before, until = cpu_seconds(server), time.monotonic() + SAMPLE_SECONDS
    while len(sizes) < 3 or time.monotonic() < until:
        sizes.append(client.drag(Drag(place, slider, rng))[1])
    each = 1000 * (cpu_seconds(server) - before) / len(sizes)
    return Cost(place, slider, each, statistics.mean(sizes), first)


@cache
def _costs():
    """The costs of each view's sliders, and those of Compare's default view, measured in turns."""
    by_view, yardsticks, default = [], [], places()[0]
    with Server() as server, Client(server) as client, Client(server) as on_compare:
        warm(server)
        for place in places():
            client.run(place.page.path, urlencode(place.query))
            if place.sliders:
                firsts = {each: _first_cost(server, client, place, each) for each in place.sliders}
                by_view.append([_cost(server, client, place, *each) for each in firsts.items()])
                slider = default.sliders[len(yardsticks) % len(default.sliders)]
                yardsticks.append(_cost(server, on_compare, default, slider))
    return by_view, yardsticks


def _costliest(costs):
    return max(costs, key=lambda cost: cost.cpu_ms)


def _largest(costs):
    return max(costs, key=lambda cost: cost.size)


def drags():
    """Server CPU and bytes for a drag of every slider of every view."""
    by_view, yardsticks = _costs()
    usual = statistics.mean(each.cpu_ms for each in yardsticks)
    size = statistics.mean(each.size for each in yardsticks)
    print(f"A drag on Compare's default view: {usual:.1f} ms of server CPU, {size / 1000:.0f} kB")
    for costs in by_view:
        slow, large = _costliest(costs), _largest(costs)
        # On Train the release also starts a net, which is no part of the drag.
        remark = "" if slow.place.view.follows_drags else "; the release alone"
        print(
            f"  /{slow.place.link}: CPU {slow.cpu_ms / usual:.1f}× for {slow.slider}, bytes "
            f"{large.size / size:.1f}× for {large.slider}{remark}"
        )
    every = [cost for costs in by_view for cost in costs]
    slow, large = _costliest(every), _largest(every)
    print(f"The most CPU: {slow}, {slow.cpu_ms:.1f} ms, {slow.cpu_ms / usual:.1f}× (target 3)")
    cold = max(every, key=lambda cost: cost.first_cpu_ms)
    print(f"The costliest first drag on a server: {cold}, {cold.first_cpu_ms:.0f} ms")
    print(
        f"The most bytes: {large}, {large.size / 1000:.0f} kB, {large.size / size:.1f}× (target 3)"
    )


def _students(server, cost, count, goes_on, seated):
    """The waits from release to answer. `goes_on` is told how many drags a student has made."""
    place = cost.place

    def visit(_):
        rng, waits = random.Random(next(_seeds)), []
        with Client(server) as client:
            client.run(place.page.path, urlencode(place.query))
            seated.wait()
            start = time.monotonic() + rng.uniform(0, EVERY)
            while goes_on(len(waits)):
                due = start + (len(waits) + rng.uniform(-0.1, 0.1)) * EVERY
                time.sleep(max(0, due - time.monotonic()))
                waits.append(client.drag(Drag(place, cost.slider, rng), HELD)[0])
        return waits

    return together(count, visit)


def _p95_ms(server, cost, count, each):
    seated = threading.Barrier(count, timeout=120)
    return 1000 * np.quantile(_students(server, cost, count, lambda n: n < each, seated), 0.95)


def _new_numbers(visitor, cost, rng):
    """The moves of one drag that changed a number, and all its moves."""
    values, slider = cost.place.own_values(rng), visitor.slider(cost.slider)
    # The browser keeps its frames until another setting changes.
    for name in [each for each in cost.place.sliders if each != cost.slider][:1]:
        visitor.type(name, f"{values[name]:.6g}")
    visitor.page.mouse.move(0, 0)
    visitor.reveal(slider).hover()
    counts = slider.evaluate(_DRAG, STOPS)
    visitor.answered(lambda: slider.dispatch_event("change"))
    return np.array(counts)


def _browser_in_hall(server, cost, visitor):
    """The share of a real browser's moves that bring new numbers: in the hall, and alone."""
    rng, done, students = random.Random(0), threading.Event(), MANY[0]
    seated = threading.Barrier(students + 1, timeout=120)
    visitor.open(server.url + cost.place.link)
    alone = _new_numbers(visitor, cost, rng)
    with ThreadPoolExecutor(1) as background:
        hall = background.submit(
            _students, server, cost, students, lambda _: not done.is_set(), seated
        )
        try:
            seated.wait()
            time.sleep(1)
            beside = sum(_new_numbers(visitor, cost, rng) for _ in range(BROWSER_DRAGS))
        finally:
            done.set()
        hall.result()
    return beside[0] / beside[1], alone[0] / alone[1]


def halls():
    """A class on each of the costliest lessons and views of Plan, dragging the costliest slider."""
    taught = [_costliest(each) for each in _costs()[0] if each[0].place.page.name in TAUGHT]
    ratios, shares = {}, {}
    expect.set_options(timeout=1000 * TIMEOUT)
    with Server() as server, sync_playwright() as playwright:
        warm(server)
        browser = launch_browser(playwright)
        for cost in sorted(taught, key=lambda cost: -cost.cpu_ms)[:HALLS]:
            with browser.new_context() as context:
                shares[str(cost)], alone = _browser_in_hall(
                    server, cost, Visitor(context.new_page())
                )
            few, many = _p95_ms(server, cost, *FEW), _p95_ms(server, cost, *MANY)
            ratios[str(cost)] = many / few
            print(
                f"  {cost}: p95 {many:.0f} ms with {MANY[0]} students against {few:.0f} ms with "
                f"{FEW[0]}; new numbers in {shares[str(cost)]:.0%} of moves, {alone:.0%} alone",
                flush=True,
            )
    slowest, stillest = max(ratios, key=ratios.get), min(shares, key=shares.get)
    print(f"The worst p95 from release to answer: {slowest}, {ratios[slowest]:.1f}× (target 4)")
    print(f"The fewest new numbers: {stillest}, {shares[stillest]:.0%} of moves (target 80%)")
