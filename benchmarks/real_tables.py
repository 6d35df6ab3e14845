"""The recipe `tuned_prior` on real tables, beside plain hold-out bounds.

    python -m benchmarks.real_tables FOLDER [--seeds 15] [--refusals]

The folder holds the files of `TABLES`; docs/results.md says where they are from. A hold-out bound
is Clopper and Pearson's, for a classifier that is fitted on one half of the training rows and
tested on the other. The best of them is the one with the lowest median.

`--refusals` measures instead how often `predict` refuses rows that were held out from a table.
"""

import argparse
import math
import statistics
import time
import warnings
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import torch
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression

import pbcore
from pbcore.rounding import round_up
from pbcore.tables.encoding import encode
from pbcore.tables.features.encoder import Encoder
from pbcore.tables.features.raw_rows import features_of
from pbcore.tables.reader import read_file
from pbcore.tables.table import JoinedRows, Table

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
#: Some recipe was tuned on each of these, so they flatter the certificate.
TUNED_ON = ("iris", "heart", "wdbc", "letters", "wine")
BASELINES = {
    "Logistic": partial(LogisticRegression, max_iter=500),
    "Forest": RandomForestClassifier,
    "Boosting": HistGradientBoostingClassifier,
}


def measure(data: pbcore.Dataset, seed: int) -> list[float]:
    """The certificate, its CPU time, its draw's, the test risk, and the hold-out bounds."""
    x, y, start = data.x_train, data.y_train, time.process_time()
    run = pbcore.train(x, y, recipe="tuned_prior", classes=len(data.classes), seed=seed)
    figures = [run.certify().value, time.process_time() - start]
    figures += [run.certify_draw().certificate.value, run.gibbs_risk(data.x_test, data.y_test)]
    half, others = len(y) // 2, []
    for make in BASELINES.values():
        model = make(random_state=seed).fit(x[:half], y[:half])
        errors = (model.predict(x[half:]) != y[half:]).sum()
        others.append(pbcore.clopper_pearson(errors=errors, n=len(y) - half, delta=0.05))
    return [*figures, run.holdout_bound(), *others]


def part_of(table: Table, rows: Sequence[int]) -> Table:
    joined = JoinedRows(table.rows.joined[row] for row in rows)
    return replace(table, rows=joined, lines=tuple(table.lines[row] for row in rows))


def is_refused(rows: Table, encoder: Encoder) -> bool:
    try:
        features_of(rows, encoder, None, accept_unfamiliar=False)
    except pbcore.TableError:
        return True
    return False


def print_refusals(folder: Path, seeds: int) -> None:
    """Each seed holds out a fifth of a table, and offers those rows singly and as one batch."""
    print_heading("Table", "Single rows", "Refused", "Batches refused")
    for name, label in TABLES.items():
        if label is None:
            continue
        table, singles, batches = read_file(folder / f"{name}.csv"), [], []
        for seed in range(math.ceil(seeds / (5 if name in LARGE else 1))):
            order = np.random.default_rng(seed).permutation(len(table)).tolist()
            held, kept = order[: len(order) // 5], order[len(order) // 5 :]
            encoder = encode(part_of(table, kept), label=label, seed=seed).encoder
            singles += [is_refused(part_of(table, [row]), encoder) for row in held]
            batches.append(is_refused(part_of(table, held), encoder))
        print_row(name, f"{len(singles):,}", str(sum(singles)), f"{sum(batches)} of {len(batches)}")


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_heading(*titles: str) -> None:
    print_row(*titles)
    print("|---|" + "--:|" * (len(titles) - 1))


def print_means(ratios: dict[str, list[float]]) -> None:
    print("\nThe certificate over each hold-out bound, in geometric mean:\n")
    print_heading("Tables", *BASELINES, "The best of them", "Own hold-out")
    groups = {
        "that no recipe was tuned on": [name for name in ratios if name not in TUNED_ON],
        "that were used for tuning": TUNED_ON,
        "in all": list(ratios),
    }
    for title, names in groups.items():
        columns = zip(*(ratios[name] for name in names), strict=True)
        means = (f"{statistics.geometric_mean(column):.3f}" for column in columns)
        print_row(f"{len(names)} {title}", *means)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seeds", type=int, default=15)
    parser.add_argument("--refusals", action="store_true")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    warnings.simplefilter("ignore", pbcore.TableWarning)
    if arguments.refusals:
        print_refusals(arguments.folder, arguments.seeds)
        return

    titles = "Table", "Rows", "Certificate", "One net", "Test", *BASELINES
    print_heading(*titles, "Ratio to the best", "Own hold-out", "CPU")
    ratios = {}
    for name, label in TABLES.items():
        rows = []
        for seed in range(math.ceil(arguments.seeds / (5 if name in LARGE else 1))):
            if label is None:
                data = pbcore.load_dataset(name, seed=seed)
            else:
                data = pbcore.read_dataset(arguments.folder / f"{name}.csv", label=label, seed=seed)
            rows.append(measure(data, seed))
        value, seconds, one, test, own, *others = map(statistics.median, zip(*rows, strict=True))
        ratios[name] = [value / bound for bound in (*others, min(others), own)]
        print_row(
            f"{name} (tuned on)" if name in TUNED_ON else name,
            f"{len(data.y_train):,}",
            *map(round_up, (value, one)),
            f"{test:.3f}",
            *map(round_up, others),
            f"{value / min(others):.2f}",
            round_up(own),
            f"{seconds:.1f} s",
        )
    print_means(ratios)


if __name__ == "__main__":
    main()
