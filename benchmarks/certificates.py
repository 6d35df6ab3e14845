"""How tight the certificates are. It prints the table of docs/results.md.

    python -m benchmarks.certificates [--samples 100]

The recipes were tuned on seeds from 1,000 on, and this reports on seeds from 0. Never tune on
these.
"""

import argparse
import statistics

import torch

import pbcore
from pbcore.rounding import round_up

BEST_DATA_FREE = {"frozen": True, "activation": "sine", "objective": "catoni"}
LEARNED = {"recipe": "learned_prior"}
#: Data set, training rows, label, settings, share of the samples.
ROWS = [
    ("moons", 140, "`variational`", {"recipe": "variational"}, 1),
    ("moons", 140, "`dziugaite_roy`", {"recipe": "dziugaite_roy"}, 1),
    ("moons", 140, "`bound`", {}, 1),
    ("moons", 140, "`bound`, frozen", {"frozen": True}, 1),
    ("moons", 140, "`bound`, frozen, sine, Catoni", BEST_DATA_FREE, 1),
    ("moons", 140, "`learned_prior`", LEARNED, 1),
    ("moons", 140, "`tuned_prior`", {"recipe": "tuned_prior"}, 1),
    ("moons", 10_000, "`dziugaite_roy`", {"recipe": "dziugaite_roy"}, 0.05),
    ("moons", 10_000, "`bound`", {}, 0.05),
    ("moons", 10_000, "`learned_prior`", LEARNED, 0.05),
    ("breast_cancer", 363, "`bound`", {}, 0.05),
    ("breast_cancer", 363, "`learned_prior`", LEARNED, 0.05),
    ("digits", 1223, "`bound`", {}, 0.05),
    ("digits", 1223, "`learned_prior`", LEARNED, 0.05),
]


def measure(name: str, n: int, settings: dict, seed: int) -> tuple:
    data = pbcore.load_dataset(name, n=n, seed=seed)
    run = pbcore.train(data.x_train, data.y_train, classes=len(data.classes), seed=seed, **settings)
    values = run.certify().value, run.certify_draw().certificate.value
    return *values, run.gibbs_risk(data.x_test, data.y_test), run.holdout_bound()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--samples", type=int, default=100)
    samples = parser.parse_args().samples
    torch.set_num_threads(1)

    print("| Data | Rows | Recipe | Seeds | Certificate | One net | Test risk | Hold-out bound |")
    print("|---|--:|---|--:|--:|--:|--:|--:|")
    for name, n, label, settings, share in ROWS:
        seeds = range(max(1, round(share * samples)))
        values, draws, risks, held_out = zip(
            *(measure(name, n, settings, s) for s in seeds), strict=True
        )
        beside = ""
        if held_out[0] is not None:
            wins = sum(value < other for value, other in zip(values, held_out, strict=True))
            beside = f"{round_up(statistics.median(held_out))} (beaten on {wins})"
        print(
            f"| {name} | {n:,} | {label} | {len(seeds)} | {round_up(statistics.median(values))} "
            f"| {round_up(statistics.median(draws))} | {statistics.median(risks):.3f} | {beside} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
