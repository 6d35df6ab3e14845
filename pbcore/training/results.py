"""What training reports besides a certificate."""

from dataclasses import dataclass


class Diverged(ValueError):
    """Training left the range of floating-point numbers."""


@dataclass(frozen=True)
class Progress:
    """Rough figures for a live curve. None is a bound: Monte Carlo error is not paid for."""

    data_term: float
    complexity_term: float
    #: The sum of those two.
    objective: float
    #: NaN during SGD, where the net has no noise.
    kl: float
    penalty: float
    #: The rows that this phase trains on.
    n: float
    train_gibbs: float
    test_gibbs: float
    #: Both accuracies are of the mean net, which no bound here covers.
    train_accuracy: float
    test_accuracy: float
    #: The recipe's bound at `train_gibbs`. NaN while the run is not certifiable.
    bound: float
