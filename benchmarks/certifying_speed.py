"""The speed of certifying and of training, as ratios measured side by side on one thread.

python -m benchmarks.certifying_speed
"""

import math
import resource
import statistics
import subprocess
import sys
import time

import numpy as np
import torch

import pbcore
from pbcore.training.builtin import risks
from pbcore.training.builtin.rows import LabelledRows

SLACK = 0.002
DELTA_MC = 0.01


def textbook_module(network) -> pbcore.PACBayesNet:
    """A run's posterior as the torch module that a hand-written loop would evaluate."""
    net = pbcore.PACBayesNet().requires_grad_(False)
    for layer, trained in ((net.hidden, network.hidden), (net.output, network.output)):
        layer.weight_mean.copy_(trained.mean[:, :-1])
        layer.bias_mean.copy_(trained.mean[:, -1])
        layer.weight_log_std.copy_(trained.std[:, :-1].log())
        layer.bias_log_std.copy_(trained.std[:, -1].log())
    return net


def certifying() -> None:
    data = pbcore.load_dataset("textbook")
    run = pbcore.train(data.x_train, data.y_train, recipe="variational")
    risk = run.certify().empirical_risk
    draws = math.ceil(math.log(2 / DELTA_MC) / pbcore.bernoulli_kl(risk, risk + SLACK))
    generator = torch.Generator().manual_seed(0)

    network, rows = run._network(), LabelledRows(data.x_train, data.y_train, np.arange(140))
    times = []
    for _ in range(9):
        start = time.thread_time()
        fast, _ = risks.gibbs_risk(network, rows, math.ceil(draws / 140), generator)
        times.append(time.thread_time() - start)
    ours = statistics.median(times)

    net, (x, y) = textbook_module(network), rows.take(slice(None))
    start = time.thread_time()
    errors = sum(int((net(x, generator=generator).argmax(1) != y).sum()) for _ in range(draws))
    plain = time.thread_time() - start

    print(f"Certifying the textbook net to a slack of {SLACK} ({draws:,} draws)")
    print(f"  one weight draw a forward pass  {plain:8.3f} s  risk {errors / draws / 140:.4f}")
    print(f"  a draw for each example         {ours:8.3f} s  risk {fast:.4f}")
    print(f"  {plain / ours:.0f}× faster (target: 300×)")


def train_and_certify(n: int) -> None:
    """Runs in a process of its own, and prints its seconds and how far its peak memory rose."""
    data = pbcore.load_dataset("moons", n=n)
    # The first run loads torch's kernels, which would drown what the rows cost.
    pbcore.Trainer(data.x_train[:50], data.y_train[:50], classes=2).step()
    before, start = peak_memory(), time.thread_time()
    pbcore.train(data.x_train, data.y_train, classes=2).certify()
    print(time.thread_time() - start, peak_memory() - before)


def peak_memory() -> int:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit


def scaling() -> None:
    print("Training and certifying `bound` on moons (target: 12× at most for 10× the rows)")
    last = None
    for n in (140, 1400, 14_000, 140_000):
        child = subprocess.run(
            [sys.executable, "-m", __spec__.name, str(n)],
            check=True,
            capture_output=True,
            text=True,
        )
        seconds, memory = map(float, child.stdout.split())
        ratios = f"  {seconds / last[0]:.1f}× time, {memory / last[1]:.1f}× memory" if last else ""
        print(f"  {n:>7,} rows  {seconds:5.2f} s  {memory / 1e6:5.1f} MB{ratios}")
        last = seconds, max(memory, 1)


def frame() -> None:
    data, times = pbcore.load_dataset("moons"), []
    grid = np.random.default_rng(0).uniform(-2, 2, (1600, 2))
    trainer = pbcore.Trainer(data.x_train, data.y_train, classes=2)
    while not trainer.done:
        start = time.thread_time()
        trainer.step()
        run = trainer.snapshot()
        run.progress(data.x_test, data.y_test)
        run.probabilities(grid), run.mean_scores(grid), run.sampled_scores(grid, 4)
        times.append(time.thread_time() - start)
    print(f"One epoch, its progress and its pictures: {1000 * statistics.median(times):.1f} ms")


if __name__ == "__main__":
    torch.set_num_threads(1)
    if len(sys.argv) > 1:
        train_and_certify(int(sys.argv[1]))
    else:
        # Scaling goes first: a child's peak memory starts from its parent's.
        scaling()
        certifying()
        frame()
