"""Certify a small convolutional net on all ten classes of Fashion-MNIST, from a learned prior.

apt-get install dataset-fashion-mnist
python examples/fashion_cnn.py [folder of IDX files]
"""

import argparse
import time
from pathlib import Path

import torch
from idx_images import read_idx
from torch import nn

import pbcore
from pbcore.rounding import round_up


def read_part(folder: Path, part: str) -> tuple[torch.Tensor, torch.Tensor]:
    images = torch.tensor(read_idx(folder, f"{part}-images-idx3-ubyte"))
    labels = torch.tensor(read_idx(folder, f"{part}-labels-idx1-ubyte"))
    # Pixels run from 0 to 255 by definition, so this scaling learns nothing from the images.
    return images[:, None] / 128 - 0.5, labels.long()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", nargs="?", type=Path, default="/usr/share/datasets/fashion-mnist")
    folder = parser.parse_args().folder
    data, test = read_part(folder, "train"), read_part(folder, "t10k")

    torch.manual_seed(0)
    model = nn.Sequential(
        *(nn.Conv2d(1, 16, 3), nn.MaxPool2d(2), nn.ReLU()),
        *(nn.Conv2d(16, 32, 3), nn.MaxPool2d(2), nn.ReLU()),
        *(nn.Flatten(), nn.Dropout(0.25), nn.Linear(800, 64), nn.ReLU(), nn.Linear(64, 10)),
    )
    start, cpu = time.perf_counter(), time.process_time()
    certified = pbcore.certify_model(model, data, prior_fraction=0.5)
    print(f"{time.perf_counter() - start:.0f} s, and {time.process_time() - cpu:.0f} s of CPU\n")

    one = certified.certify_draw()
    print(certified.certificate, f"Test Gibbs risk {certified.gibbs_risk(test):.4f}\n", sep="\n")
    print(one.certificate, f"Its test error {one.risk(*test):.4f}\n", sep="\n")
    print(f"Hold-out bound of the prior's mean: {round_up(certified.holdout_bound())}")
    print(f"Its σ: {certified.certificate.settings['prior_std']:.2g}")


if __name__ == "__main__":
    main()
