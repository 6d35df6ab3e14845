"""Training and certifying nets. The names here load torch on first use."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pbcore.datasets import load_dataset as load_dataset
    from pbcore.training.any_model.certify import CertifiedModel as CertifiedModel
    from pbcore.training.any_model.certify import certify_model as certify_model
    from pbcore.training.builtin.run import Run as Run
    from pbcore.training.builtin.trainer import Trainer as Trainer
    from pbcore.training.builtin.trainer import train as train
    from pbcore.training.layers import PACBayesLinear as PACBayesLinear
    from pbcore.training.layers import PACBayesNet as PACBayesNet
    from pbcore.training.results import Diverged as Diverged
    from pbcore.training.results import Progress as Progress

_MODULES = {
    "pbcore.datasets": ("load_dataset",),
    "pbcore.training.any_model.certify": ("CertifiedModel", "certify_model"),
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
