"""A long log against the same rows as a plain table: `python -m benchmarks.long_log`."""

import time
from collections.abc import Callable

import numpy as np

from pbcore.checking import check_table
from pbcore.checking.logs import CheckedLog
from pbcore.tables.reader import read_table
from pbcore.ui.content import to_json
from pbcore.ui.views.check import log

ROWS = 100_000
GIVEN = {"n": "10000", "delta": "0.05"}


def rows() -> str:
    rng, steps = np.random.default_rng(0), np.arange(ROWS)
    errors = 0.02 + 0.3 * np.exp(-steps / 9000) + 0.004 * rng.random(ROWS)
    kls = steps / 500 + rng.random(ROWS)
    return "".join(f"{at},{errors[at]},{kls[at]},{errors[at] + 0.02}\n" for at in steps)


def draw(body: str) -> object:
    checked = check_table(read_table(f"step,train_error,kl,val_error\n{body}"), constants=GIVEN)
    assert isinstance(checked, CheckedLog)
    return to_json(log.content(checked)), checked.first_rows(1000)


def tabulate(body: str) -> object:
    return check_table(read_table(f"id,train_error,kl,val_error\n{body}"), constants=GIVEN).rows


def least_cpu(work: Callable[[str], object], body: str) -> float:
    times = []
    for _ in range(3):
        start = time.process_time()
        work(body)
        times.append(time.process_time() - start)
    return min(times)


if __name__ == "__main__":
    text = rows()
    drawn, plain = least_cpu(draw, text), least_cpu(tabulate, text)
    print(f"A log of {ROWS:,} rows: {drawn:.1f} s of CPU, {drawn / plain:.2f}× a plain table's")
