"""`kl_inverse` beside a `brentq` loop and `np.log`. Run: python -m benchmarks.inversion"""

import math
import timeit

import numpy as np
from scipy.optimize import brentq

from pbcore import kl_inverse


def by_brentq(q, c):
    def excess(p):
        return q * math.log(q / p) + (1 - q) * math.log((1 - q) / (1 - p)) - c

    return brentq(excess, q, 1 - 1e-15, xtol=1e-12)


def main():
    rng = np.random.default_rng(0)
    q, c = rng.uniform(0.001, 0.5, 10**6), 10 ** rng.uniform(-4, 0, 10**6)
    # The loop is timed on a part of the array, and every time is per element.
    pairs = list(zip(q[:5000].tolist(), c[:5000].tolist(), strict=True))
    np.testing.assert_allclose(
        [by_brentq(*pair) for pair in pairs], kl_inverse(q, c)[:5000], atol=1e-11
    )
    jobs = {
        "array": (lambda: kl_inverse(q, c), len(q)),
        "log": (lambda: np.log(q), len(q)),
        "number": (lambda: [kl_inverse(a, b) for a, b in pairs], len(pairs)),
        "brentq": (lambda: [by_brentq(a, b) for a, b in pairs], len(pairs)),
    }
    ns = dict.fromkeys(jobs, math.inf)
    for _ in range(15):
        for name, (job, count) in jobs.items():
            ns[name] = min(ns[name], 1e9 * timeit.timeit(job, number=1) / count)
    print("ns an element:", ", ".join(f"{name} {time:.1f}" for name, time in ns.items()))
    print(f"10⁶ elements: {ns['brentq'] / ns['array']:.0f}× faster than brentq (target 400)")
    print(f"10⁶ elements: {ns['array'] / ns['log']:.1f}× the time of np.log")
    print(f"One number: {ns['brentq'] / ns['number']:.1f}× faster than brentq (target 5)")


if __name__ == "__main__":
    main()
