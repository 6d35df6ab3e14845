"""The long check that certificates hold. It exits with an error if they fail too often.

    python -m benchmarks.validity [--samples 100]

Small, noisy samples and a large δ make failures likely. The true risk is known on
random labels, and elsewhere is measured on 20,000 new rows. Beside each count stands that of a
cheat, the same bound with the KL left out, which shows how near the edge these samples are.
"""

import argparse
import sys

import torch
from scipy.stats import binom

import pbcore
from pbcore.theory.catalogue import BOUNDS
from pbcore.training.recipes import RECIPES

DELTA = 0.2
ROWS = 30
SETTINGS = {
    **{recipe: {"recipe": recipe} for recipe in RECIPES},
    "frozen, sine, Catoni": {"frozen": True, "activation": "sine", "objective": "catoni"},
}


def trial(name: str, settings: dict, seed: int) -> tuple[float, float, float]:
    """The true risk, the certificate and the cheat, for one sample."""
    data = pbcore.load_dataset(name, n=ROWS, noise=0.4, seed=seed)
    run = pbcore.train(
        data.x_train, data.y_train, classes=2, delta=DELTA, seed=seed, epochs=100, **settings
    )
    truth = 0.5
    if name != "random_labels":
        fresh = pbcore.load_dataset(name, n=20_000, noise=0.4, seed=10**6 + seed)
        truth = run.gibbs_risk(fresh.x_train, fresh.y_train)
    receipt = run.certify()
    cheat = BOUNDS[receipt.bound].evaluate(
        empirical_risk=receipt.empirical_risk, kl=0, n=ROWS, delta=DELTA, lam=receipt.lam
    )
    return truth, receipt.value, cheat


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--samples", type=int, default=100)
    samples = parser.parse_args().samples
    torch.set_num_threads(1)

    # A bound that failed with probability exactly δ would pass this in 999 runs of 1,000.
    allowed = int(binom.ppf(0.999, samples, DELTA))
    print(f"{samples} samples of {ROWS} rows, δ = {DELTA}: at most {allowed} may fail.\n")
    print("| Data | Recipe | Failures | Least margin | Failures of the cheat |")
    print("|---|---|--:|--:|--:|")
    worst = 0
    for name in ("moons", "random_labels"):
        for label, settings in SETTINGS.items():
            trials = [trial(name, settings, seed) for seed in range(samples)]
            failures = sum(truth > value for truth, value, _ in trials)
            margin = min(value - truth for truth, value, _ in trials)
            caught = sum(truth > cheat for truth, _, cheat in trials)
            print(f"| {name} | {label} | {failures} | {margin:.3f} | {caught} |", flush=True)
            worst = max(worst, failures)
    if worst > allowed:
        sys.exit(f"A certificate failed on {worst} of {samples} samples.")


if __name__ == "__main__":
    main()
