"""PAC-Bayes bounds, planning and certified training. Public names are those in `__all__`."""

from importlib import import_module
from typing import TYPE_CHECKING

from pbcore.baselines import clopper_pearson, occam, vc
from pbcore.bounds import (
    catoni,
    catoni_best_lambda,
    catoni_envelope,
    catoni_grid,
    catoni_linear,
    catoni_linear_best_lambda,
    catoni_linear_grid,
    lambda_grid,
    langford_seeger,
    maurer,
    maurer_exact,
    mcallester,
    mcallester_1999,
    pac_bayes_quadratic,
    tolstikhin_seldin,
)
from pbcore.certificate import Certificate
from pbcore.divergences import (
    bernoulli_kl,
    categorical_kl,
    gaussian_kl_diagonal,
    gaussian_kl_full,
    gaussian_kl_isotropic,
)
from pbcore.gibbs import (
    donsker_varadhan,
    gibbs_oracle,
    gibbs_posterior,
    in_expectation,
    oracle_inequality,
    single_draw,
)
from pbcore.inversion import kl_inverse, kl_inverse_lower
from pbcore.monte_carlo import dziugaite_roy, monte_carlo_upper
from pbcore.planning import (
    OutOfReach,
    delta_needed,
    draws_needed,
    holdout_size,
    kl_allowed,
    risk_allowed,
    samples_needed,
)
from pbcore.tables.encoding import read_dataset
from pbcore.version import __version__

if TYPE_CHECKING:
    from pbcore.training import (
        PACBayesLinear,
        PACBayesNet,
        Run,
        Trainer,
        certify_model,
        load_dataset,
        train,
    )

__all__ = [
    "Certificate",
    "OutOfReach",
    "PACBayesLinear",
    "PACBayesNet",
    "Run",
    "Trainer",
    "__version__",
    "bernoulli_kl",
    "categorical_kl",
    "catoni",
    "catoni_best_lambda",
    "catoni_envelope",
    "catoni_grid",
    "catoni_linear",
    "catoni_linear_best_lambda",
    "catoni_linear_grid",
    "certify_model",
    "clopper_pearson",
    "delta_needed",
    "donsker_varadhan",
    "draws_needed",
    "dziugaite_roy",
    "gaussian_kl_diagonal",
    "gaussian_kl_full",
    "gaussian_kl_isotropic",
    "gibbs_oracle",
    "gibbs_posterior",
    "holdout_size",
    "in_expectation",
    "kl_allowed",
    "kl_inverse",
    "kl_inverse_lower",
    "lambda_grid",
    "langford_seeger",
    "load_dataset",
    "maurer",
    "maurer_exact",
    "mcallester",
    "mcallester_1999",
    "monte_carlo_upper",
    "occam",
    "oracle_inequality",
    "pac_bayes_quadratic",
    "read_dataset",
    "risk_allowed",
    "samples_needed",
    "single_draw",
    "tolstikhin_seldin",
    "train",
    "vc",
]


def __getattr__(name: str) -> object:
    """Load torch only when one of the training names is asked for."""
    if name in __all__:
        return getattr(import_module("pbcore.training"), name)
    raise AttributeError(f"module 'pbcore' has no attribute {name!r}")
