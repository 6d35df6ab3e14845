"""The recipe `tuned_prior` on real tables, beside a plain hold-out bound.

    python -m benchmarks.real_tables FOLDER [--seeds 15]

The folder holds the files of `TABLES`; docs/results.md says where they are from. The hold-out bound
is the lower of two medians of Clopper and Pearson's bound, for a logistic regression and a random
forest that are fitted on one half of the training rows and tested on the other.
"""

import argparse
import math
import statistics
import time
import warnings
from pathlib import Path

import torch
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression

import pbcore
from pbcore.rounding import round_up

#: Each file's label column. The digits are built in.
TABLES = {
    "iris": "species",
    "penguins": "species",
    "heart": "AHD",
    "wdbc": "diagnosis",
    "mushrooms": "type",
    "letters": "letter",
    "votes": "Class",
    "sonar": "column 61",
    "ionosphere": "column 35",
    "german": "column 21",
    "banknote": "column 5",
    "wine": "column 14",
    "digits": None,
}
#: These are large, so their medians hardly swing, and they get a fifth of the seeds.
LARGE = ("mushrooms", "letters")


def measure(data: pbcore.Dataset, seed: int) -> list[float]:
    """The certificate, its CPU time, its draw's, the test risk, and three hold-out bounds."""
    x, y, start = data.x_train, data.y_train, time.process_time()
    run = pbcore.train(x, y, recipe="tuned_prior", classes=len(data.classes), seed=seed)
    figures = [run.certify().value, time.process_time() - start]
    figures += [run.certify_draw().certificate.value, run.gibbs_risk(data.x_test, data.y_test)]
    half, others = len(y) // 2, []
    for model in (LogisticRegression(max_iter=500), RandomForestClassifier(100, random_state=seed)):
        errors = (model.fit(x[:half], y[:half]).predict(x[half:]) != y[half:]).sum()
        others.append(pbcore.clopper_pearson(errors=errors, n=len(y) - half, delta=0.05))
    return [*figures, run.holdout_bound(), *others]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seeds", type=int, default=15)
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    warnings.simplefilter("ignore", pbcore.TableWarning)

    print("| Table | Rows | Certificate | One net | Test | Hold-out | Ratio | Own hold-out | CPU |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|--:|")
    ratios, own_ratios = [], []
    for name, label in TABLES.items():
        rows = []
        for seed in range(math.ceil(arguments.seeds / (5 if name in LARGE else 1))):
            if label is None:
                data = pbcore.load_dataset(name, seed=seed)
            else:
                data = pbcore.read_dataset(arguments.folder / f"{name}.csv", label=label, seed=seed)
            rows.append(measure(data, seed))
        value, seconds, one, test, own, *others = map(statistics.median, zip(*rows, strict=True))
        ratios.append(value / min(others))
        own_ratios.append(value / own)
        print(
            f"| {name} | {len(data.y_train):,} | {round_up(value)} | {round_up(one)} | {test:.3f} "
            f"| {round_up(min(others))} | {ratios[-1]:.2f} | {round_up(own)} | {seconds:.1f} s |",
            flush=True,
        )
    print(f"\nGeometric mean of the ratio: {statistics.geometric_mean(ratios):.3f}")
    print(f"To that of the prior's own mean: {statistics.geometric_mean(own_ratios):.3f}")


if __name__ == "__main__":
    main()
