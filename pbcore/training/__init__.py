"""Training and certifying nets. The names here load torch on first use."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pbcore.training.any_model.certify import certify_model as certify_model
    from pbcore.training.any_model.posterior import GaussianPosterior as GaussianPosterior
    from pbcore.training.any_model.result import CertifiedModel as CertifiedModel
    from pbcore.training.builtin.run import Run as Run
    from pbcore.training.builtin.saved_run import SavedRun as SavedRun
    from pbcore.training.builtin.trainer import Trainer as Trainer
    from pbcore.training.builtin.trainer import train as train
    from pbcore.training.classifier import PACBayesClassifier as PACBayesClassifier
    from pbcore.training.datasets import load_dataset as load_dataset
    from pbcore.training.drawn import DrawnNet as DrawnNet
    from pbcore.training.layers import PACBayesLinear as PACBayesLinear
    from pbcore.training.layers import PACBayesNet as PACBayesNet
    from pbcore.training.loading import load as load
    from pbcore.training.loss import bound_loss as bound_loss
    from pbcore.training.results import Diverged as Diverged
    from pbcore.training.results import Progress as Progress

_MODULES = {
    "pbcore.training.datasets": ("load_dataset",),
    "pbcore.training.any_model.certify": ("certify_model",),
    "pbcore.training.any_model.posterior": ("GaussianPosterior",),
    "pbcore.training.any_model.result": ("CertifiedModel",),
    "pbcore.training.builtin.saved_run": ("SavedRun",),
    "pbcore.training.classifier": ("PACBayesClassifier",),
    "pbcore.training.drawn": ("DrawnNet",),
    "pbcore.training.loading": ("load",),
    "pbcore.training.loss": ("bound_loss",),
    "pbcore.training.builtin.run": ("Run",),
    "pbcore.training.builtin.trainer": ("Trainer", "train"),
    "pbcore.training.layers": ("PACBayesLinear", "PACBayesNet"),
    "pbcore.training.results": ("Diverged", "Progress"),
}
__all__ = [name for names in _MODULES.values() for name in names]


def __getattr__(name: str) -> object:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(module), name)
    raise AttributeError(f"module 'pbcore.training' has no attribute {name!r}")
