"""PAC-Bayes bounds, planning and certified training. Public names are those in `__all__`."""

from typing import TYPE_CHECKING

from pbcore import training
from pbcore.certificates.certificate import Certificate
from pbcore.planning import (
    OutOfReach,
    delta_needed,
    draws_needed,
    holdout_size,
    kl_allowed,
    risk_allowed,
    samples_needed,
)
from pbcore.tables.dataset import Dataset
from pbcore.tables.encoding import read_dataset
from pbcore.tables.features.repeats import CopiedRows
from pbcore.tables.table import TableError, TableWarning
from pbcore.theory.baselines import clopper_pearson, occam, vc
from pbcore.theory.bounds import (
    langford_seeger,
    maurer,
    maurer_exact,
    mcallester,
    mcallester_1999,
    pac_bayes_quadratic,
    tolstikhin_seldin,
)
from pbcore.theory.catalogue import BOUNDS as _BOUNDS
from pbcore.theory.catoni import (
    catoni,
    catoni_best_lambda,
    catoni_envelope,
    catoni_grid,
    catoni_linear,
    catoni_linear_best_lambda,
    catoni_linear_grid,
    lambda_grid,
)
from pbcore.theory.divergences import (
    bernoulli_kl,
    categorical_kl,
    gaussian_kl_diagonal,
    gaussian_kl_full,
    gaussian_kl_isotropic,
)
from pbcore.theory.formulas.counterexamples import Counterexample, find_counterexample
from pbcore.theory.formulas.formula import Formula
from pbcore.theory.gibbs import (
    donsker_varadhan,
    gibbs_oracle,
    gibbs_posterior,
    in_expectation,
    oracle_inequality,
    single_draw,
)
from pbcore.theory.kl_inverse import kl_inverse, kl_inverse_lower
from pbcore.theory.lowest import lowest_possible
from pbcore.theory.monte_carlo import dziugaite_roy, monte_carlo_upper
from pbcore.theory.variance import unexpected_bernstein
from pbcore.theory.votes import c_bound, tandem, twice_maurer
from pbcore.training.datasets import load_dataset
from pbcore.training.recipes import Phase, Recipe
from pbcore.training.results import Diverged, LayerWeights, Progress
from pbcore.version import __version__

if TYPE_CHECKING:
    from pbcore.training import (
        CertifiedModel,
        DrawnNet,
        GaussianPosterior,
        PACBayesClassifier,
        PACBayesLinear,
        PACBayesNet,
        Run,
        SavedRun,
        Trainer,
        bound_loss,
        certify_model,
        load,
        train,
    )

#: The functions and classes imported above, and those that load torch on first use.
__all__ = sorted(
    {name for name, thing in globals().items() if callable(thing)}
    | {*training.__all__, "__version__"}
)


def __getattr__(name: str) -> object:
    """The names that need torch, which loads on first use, and each bound of the table."""
    if name in training.__all__:
        return getattr(training, name)
    if name in _BOUNDS:
        return _BOUNDS[name].function
    raise AttributeError(f"module 'pbcore' has no attribute {name!r}")


def __dir__() -> list[str]:
    """So that a notebook completes the names that have not been loaded yet."""
    return sorted({*globals(), *__all__})
