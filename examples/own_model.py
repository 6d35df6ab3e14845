"""Certify a convolutional net of your own, on scikit-learn's 8×8 digits.

    python examples/own_model.py [--device cuda]

It is certified twice: from its random start, and from weights pre-trained on other rows.
"""

import argparse

import torch
from sklearn.datasets import load_digits
from torch import nn
from torch.utils.data import DataLoader, TensorDataset, random_split

import pbcore


def pretrain(model: nn.Module, loader: DataLoader, device: str) -> None:
    """Ordinary training. Anything goes here, so long as it never sees the certifying rows."""
    optimiser = torch.optim.AdamW(model.parameters(), lr=0.01)
    for _ in range(40):
        for x, y in loader:
            optimiser.zero_grad()
            nn.functional.cross_entropy(model(x.to(device)), y.to(device)).backward()
            optimiser.step()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--device", default="cpu")
    device = parser.parse_args().device

    torch.manual_seed(0)
    digits = load_digits()
    # Pixels run from 0 to 16 by definition, so this scaling learns nothing from the rows.
    images = torch.tensor(digits.images[:, None] / 8 - 0.5, dtype=torch.float32)
    everything = TensorDataset(images, torch.tensor(digits.target))
    for_prior, for_bound, unseen = random_split(everything, [0.35, 0.5, 0.15])

    model = nn.Sequential(
        nn.Conv2d(1, 16, 3),
        nn.BatchNorm2d(16),
        nn.ReLU(),
        nn.Flatten(),
        nn.Dropout(0.3),
        nn.Linear(16 * 6 * 6, 10),
    ).to(device)

    for prior in ("random start", "pre-trained"):
        pretrained = prior == "pre-trained"
        if pretrained:
            pretrain(model, DataLoader(for_prior, batch_size=64, shuffle=True), device)
        # Two priors are tried on one sample, so each gets half of δ = 0.05.
        # Trained weights are refused without our word that they never saw the certifying rows.
        certified = pbcore.certify_model(
            model, for_bound, delta=0.025, prior_is_independent=pretrained
        )
        print(f"{prior}: {certified.certificate}")
        print(f"Gibbs risk on {len(unseen)} unseen images: {certified.gibbs_risk(unseen):.4f}")


if __name__ == "__main__":
    main()
