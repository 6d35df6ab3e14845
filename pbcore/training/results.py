"""What training reports besides a certificate."""

from dataclasses import dataclass

from pbcore.theory.validation import Array


class Diverged(ValueError):
    """Training left the range of floating-point numbers.

    `train`, `Trainer.step` and `certify_model` raise this ValueError. A lower learning rate is the
    usual remedy.

    Examples
    --------
    >>> import pbcore
    >>> moons = pbcore.load_dataset("moons")
    >>> pbcore.train(moons.x_train, moons.y_train, learning_rate=1e6)  # doctest: +ELLIPSIS
    Traceback (most recent call last):
        ...
    pbcore.training.results.Diverged: ...
    """


@dataclass(frozen=True)
class Progress:
    """Rough figures for a live curve, from `Run.progress`.

    None of them is a valid bound, since they ignore Monte Carlo error. For one, use `Run.certify`.

    Attributes
    ----------
    data_term, complexity_term, objective
        The two parts of the training objective, and their sum.
    kl, penalty
        KL(Q‖P), which is NaN during plain SGD, and the nats paid for choosing among priors.
    n
        The number of rows that this phase trains on.
    train_gibbs, test_gibbs
        The estimated Gibbs risk on the training rows and on the test rows.
    train_accuracy, test_accuracy
        The accuracy of the net of mean weights, which no bound here covers.
    bound
        The recipe's bound at `train_gibbs`. NaN while the run is not certifiable.

    Examples
    --------
    >>> import pbcore
    >>> moons = pbcore.load_dataset("moons")
    >>> run = pbcore.train(moons.x_train, moons.y_train, epochs=20)
    >>> run.progress(moons.x_test, moons.y_test).n
    140.0
    """

    data_term: float
    complexity_term: float
    objective: float
    kl: float
    penalty: float
    n: float
    train_gibbs: float
    test_gibbs: float
    train_accuracy: float
    test_accuracy: float
    bound: float


@dataclass(frozen=True, eq=False)
class LayerWeights:
    """One layer's posterior beside its prior, from `Run.weights`.

    Attributes
    ----------
    name
        "hidden" or "output".
    mean, std
        Each weight's posterior mean and σ, in units that make its prior N(0, 1). Where the prior
        has a basis of its own, the weights are in that basis.
    moving, narrowing
        The layer's KL in nats: the part for the means, and the rest, for spreads and correlations.

    Examples
    --------
    >>> import pbcore
    >>> moons = pbcore.load_dataset("moons")
    >>> hidden, output = pbcore.train(moons.x_train, moons.y_train, epochs=20).weights()
    >>> output.name, output.moving > hidden.moving
    ('output', True)
    """

    name: str
    mean: Array
    std: Array
    moving: float
    narrowing: float
