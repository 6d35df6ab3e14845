"""Training and certifying nets: the part of pbcore that needs torch."""

from pbcore.training.datasets import load_dataset
from pbcore.training.layers import PACBayesLinear, PACBayesNet
from pbcore.training.optimisers import Diverged
from pbcore.training.own_model import CertifiedModel, certify_model
from pbcore.training.run import Progress, Run
from pbcore.training.trainer import Trainer, train

__all__ = [
    "CertifiedModel",
    "Diverged",
    "PACBayesLinear",
    "PACBayesNet",
    "Progress",
    "Run",
    "Trainer",
    "certify_model",
    "load_dataset",
    "train",
]
