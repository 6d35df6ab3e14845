"""Certify a 784-600-1 net on all 60,000 images of MNIST or Fashion-MNIST, from a data-free prior.

    apt-get install dataset-fashion-mnist
    python examples/idx_images.py [folder of IDX files]

The task is classes 0–4 against 5–9. The scaling and the settings come from the 10,000 test images,
so the priors owe nothing to the training images. Each certificate has its own δ of 0.05.
"""

import argparse
import gzip
import time
from pathlib import Path

import numpy as np

import pbcore

SETTINGS = {
    "bound": {"epochs": 1500},
    "dziugaite_roy": {"epochs": 3000, "learning_rate": 0.03, "prior_std": 0.015},
}


def read_idx(folder: Path, name: str) -> np.ndarray:
    """An IDX file of bytes, gzipped or not: 0, 0, 8, the number of axes, their lengths, data."""
    path = next((each for each in (folder / name, folder / f"{name}.gz") if each.is_file()), None)
    if path is None:
        raise SystemExit(f"{folder} has no {name} or {name}.gz. Pass the folder of the IDX files.")
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    if content[:3] != b"\0\0\x08":
        raise SystemExit(f"{path} is not an IDX file of bytes.")
    shape = np.frombuffer(content, ">u4", count=content[3], offset=4)
    return np.frombuffer(content, np.uint8, offset=4 + shape.nbytes).reshape(shape)


def read_part(folder: Path, part: str) -> tuple[np.ndarray, np.ndarray]:
    images = read_idx(folder, f"{part}-images-idx3-ubyte")
    labels = read_idx(folder, f"{part}-labels-idx1-ubyte")
    return images.reshape(len(images), -1).astype(np.float32), (labels >= 5).astype(np.int64)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", nargs="?", type=Path, default="/usr/share/datasets/fashion-mnist")
    folder = parser.parse_args().folder

    (x, y), (x_test, y_test) = read_part(folder, "train"), read_part(folder, "t10k")
    centre, scale = x_test.mean(0), np.sqrt(x_test.var(0).mean())
    for images in (x, x_test):
        images -= centre
        images /= scale
    # A read-only array is shared with the run, where any other is copied.
    x.flags.writeable = False

    for recipe, settings in SETTINGS.items():
        start = time.perf_counter()
        run = pbcore.train(x, y, recipe=recipe, classes=2, width=600, **settings)
        print(f"{recipe}: {run.certify()}")
        risk, seconds = run.gibbs_risk(x_test, y_test), time.perf_counter() - start
        print(f"  test Gibbs risk {risk:.4f}, {seconds:.0f} s", flush=True)


if __name__ == "__main__":
    main()
