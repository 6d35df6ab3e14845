"""Time and peak memory of Check at ten times the rows: `python -m benchmarks.check_scaling`.

Each measurement covers the whole job: reading the file, checking it and writing the CSV.
"""

import time
import tracemalloc

import numpy as np

from pbcore.checking import check_table
from pbcore.tables.reader import read_table
from pbcore.tables.writer import to_csv
from pbcore.theory.catalogue import BOUNDS

SIZES = (10_000, 100_000)
TARGET = 12
REPEATS = 3


def make_file(size: int) -> bytes:
    """The slow case: every bound, few repeated values, and claims that do not match."""
    rng = np.random.default_rng(0)
    bounds, risks = rng.choice(list(BOUNDS), size), rng.uniform(0, 0.3, size).round(6)
    may_be_sampled = [not BOUNDS[name].measures_more for name in bounds]
    columns = {
        "name": [f"run {row}" for row in range(size)],
        "bound": bounds,
        "empirical_risk": risks,
        "kl": rng.uniform(0, 5000, size).round(3),
        "n": rng.integers(1000, 10**6, size),
        "delta": rng.choice([0.01, 0.025, 0.05], size),
        "lam": rng.integers(100, 10**5, size),
        **dict.fromkeys(["variance", "tandem_risk", "disagreement"], (risks / 2).round(7)),
        "claimed": rng.uniform(0, 0.5, size).round(4),
        "draws": np.where(may_be_sampled, rng.choice([0, 150_000], size), 0),
        "delta_mc": [0.01] * size,
    }
    return to_csv(list(columns), zip(*columns.values(), strict=True)).encode()


def check(data: bytes) -> None:
    checked = check_table(read_table(data))
    to_csv(checked.header, checked.rows)
    if "error" in checked.counts:
        raise RuntimeError("Some rows were not checked, so the timing would flatter.")


def seconds(data: bytes) -> float:
    start = time.process_time()
    check(data)
    return time.process_time() - start


def peak_megabytes(data: bytes) -> float:
    tracemalloc.start()
    check(data)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / 2**20


def main() -> None:
    files = [make_file(size) for size in SIZES]
    # The sizes take turns, so that a busy spell slows both.
    times = np.min([[seconds(data) for data in files] for _ in range(REPEATS)], axis=0)
    peaks = [peak_megabytes(data) for data in files]
    for what, unit, (small, large) in [("CPU time", "s", times), ("Peak memory", "MB", peaks)]:
        print(
            f"Check, {what}: {small:.2f} {unit} at {SIZES[0]:,} rows, {large:.2f} {unit} at "
            f"{SIZES[1]:,}; ratio {large / small:.1f} (target: at most {TARGET})"
        )


if __name__ == "__main__":
    main()
