"""A posterior at one epoch of its training: its certificates, and its figures so far."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import torch
from numpy.typing import ArrayLike
from torch import Tensor

from pbcore.certificates.certificate import Certificate, issue
from pbcore.certificates.json_format import Scalar
from pbcore.tables.dataset import Dataset, guessing_error
from pbcore.theory.baselines import clopper_pearson
from pbcore.theory.catalogue import BOUNDS
from pbcore.theory.one_draw import draw_penalty
from pbcore.theory.validation import Value
from pbcore.training.arrays import as_array, in_order, subsample
from pbcore.training.builtin import risks, saved_run
from pbcore.training.builtin.gaussian_net import GaussianNet, tensor_of
from pbcore.training.builtin.network import Network
from pbcore.training.builtin.phases import ActivePhase, Setup
from pbcore.training.classes import checked_labels
from pbcore.training.drawn import DrawnNet
from pbcore.training.files import Contents
from pbcore.training.noise import torch_stream
from pbcore.training.objectives import TradeOff
from pbcore.training.results import LayerWeights, Progress
from pbcore.training.scores import class_scores
from pbcore.training.seeds import Stream
from pbcore.training.stored_models import InputForm

if TYPE_CHECKING:
    import pandas as pd


class Run(GaussianNet):
    """An immutable posterior, from `train` or `Trainer.snapshot`.

    `certify` gives its certificate, and `gibbs_risk` measures what that bounds on other rows.
    `certify_draw` gives one net to ship, and `save` writes both to a file. `history` has a row for
    each epoch, and `pbcore.ui.notebook.run_figures` plots it.

    Examples
    --------
    >>> import pbcore
    >>> moons = pbcore.load_dataset("moons")
    >>> run = pbcore.train(moons.x_train, moons.y_train, epochs=40)
    >>> run.gibbs_risk(moons.x_test, moons.y_test) < run.certify().value
    True
    """

    __slots__ = ("_epoch", "_parameters", "_phase", "_setup", "_start_trainer")

    def __init__(
        self,
        setup: Setup,
        phase: ActivePhase,
        epoch: int,
        parameters: Tensor,
        start_trainer: Callable[[Setup], Any],
    ) -> None:
        super().__init__(setup.classes, setup.rows.x.shape[1], setup.columns, setup.seed)
        self._setup, self._phase, self._epoch, self._parameters = setup, phase, epoch, parameters
        self._start_trainer = start_trainer

    def __repr__(self) -> str:
        recipe = self._setup.recipe
        return f"<Run of {recipe.id!r} at epoch {self._epoch} of {recipe.epochs}>"

    def __str__(self) -> str:
        return super().__str__() if self.certifiable else repr(self)

    @property
    def epoch(self) -> int:
        """The steps of training behind it."""
        return self._epoch

    @property
    def nbytes(self) -> int:
        """The memory of this snapshot alone. The data and the prior are shared."""
        return self._parameters.nbytes

    @property
    def certifiable(self) -> bool:
        """True in the recipe's last phase; not while a prior is being learned, say."""
        return self._phase.index == len(self._setup.recipe.phases) - 1

    @property
    def phase(self) -> int:
        """The position of its phase among the recipe's, from 0."""
        return self._phase.index

    @property
    def trade_off(self) -> TradeOff:
        """How its phase weighs the data term against KL."""
        return self._phase.trade_off

    def certify(self) -> Certificate:
        """A bound on this posterior's Gibbs risk.

        Each epoch has its own share of δ and its own noise. So asking again gives the same
        answer, and certifying every epoch and keeping the best is valid.
        """
        phase, shared = self._phase, self._shared_fields()
        network = phase.family.network(self._parameters.double())
        generator = torch_stream(self._seed, Stream.CERTIFICATE, self._epoch)
        repeats = risks.repeats_for(network, len(phase.rows))
        risk, draws = risks.gibbs_risk(network, phase.rows, repeats, generator)
        epochs = phase.last_epoch - phase.first_epoch + 1
        return issue(empirical_risk=risk, draws=draws, evaluations=epochs, **shared)

    def certify_draw(self) -> DrawnNet:
        """One drawn net, with a certificate for that very net. It needs no Monte Carlo.

        The seed and the epoch fix the draw. The last epoch gets nine tenths of δ and the others
        share the rest, so keeping the best epoch's net is valid.
        """
        phase, shared = self._phase, self._shared_fields()
        generator = torch_stream(self._seed, Stream.ONE_NET, self._epoch)
        network, log_ratio = phase.family.draw(self._parameters, generator)
        model, earlier = network.as_module(), phase.last_epoch - phase.first_epoch
        shared["penalty"] += draw_penalty(None if self._epoch == phase.last_epoch else 1 / earlier)
        risk = phase.errors(model) / len(phase.rows)
        certificate = issue(empirical_risk=risk, draws=0, log_ratio=log_ratio, **shared)
        form = InputForm((self._features,), columns=self._columns)
        return DrawnNet(model, certificate, self.classes, form)

    def holdout_bound(self) -> float | None:
        if not (self._setup.recipe.learns_prior and self.certifiable):
            return None
        errors, n = self._phase.prior_errors, len(self._phase.rows)
        return clopper_pearson(errors=errors, n=n, delta=self._setup.delta)

    def history(
        self, x_test: ArrayLike | None = None, y_test: ArrayLike | None = None
    ) -> "pd.DataFrame":
        """`progress` at every epoch so far, as a DataFrame. Its figures are rough, and no bounds.

        A run keeps no earlier weights, so this trains it again from its seed. Without test rows
        the table has no test columns.
        """
        import pandas as pd  # Deferred, since training does not need it.

        if (x_test is None) != (y_test is None):
            raise ValueError("x_test and y_test go together, got only one. Pass both, or neither.")
        data, trainer = self.dataset(x_test, y_test), self.new_trainer()
        x, y = data.x_test, data.y_test
        if x_test is None:
            x, y = data.x_train[:1], data.y_train[:1]
        chosen = subsample(len(y), self._phase.watched_count)
        watched = tensor_of(x[chosen]), torch.from_numpy(y[chosen])
        rows = [trainer.snapshot()._progress(*watched)]
        while trainer.epoch < self._epoch:
            trainer.step()
            rows.append(trainer.snapshot()._progress(*watched))
        table = pd.DataFrame(rows).rename_axis("epoch")
        return table if len(data.y_test) else table.drop(columns=["test_gibbs", "test_accuracy"])

    def new_trainer(self) -> Any:
        """A `Trainer` at epoch 0, with this run's rows, settings and seed."""
        return self._start_trainer(self._setup)

    def dataset(self, x_test: ArrayLike | None = None, y_test: ArrayLike | None = None) -> Dataset:
        """A copy of the training rows, and any test rows, with labels as positions in `classes`."""
        x, y = self._setup.rows.x, self._setup.rows.y
        test = x[:0], y[:0]
        if x_test is not None and y_test is not None:
            inputs = self._inputs(x_test)
            test = inputs, self._classes.encode(checked_labels(y_test, len(inputs)))
        names = self._columns or tuple(f"x{at + 1}" for at in range(self._features))
        return Dataset(x.copy(), y.copy(), *test, tuple(map(str, self.classes)), names)

    def progress(self, x_test: ArrayLike, y_test: ArrayLike) -> Progress:
        """Provisional figures, from at most 1,000 training and 1,000 test rows."""
        # The subsample is taken before the checks, so that they too cost little.
        inputs = as_array("x", in_order(x_test, self._columns))
        if inputs.ndim != 2:
            self._inputs(inputs)
        chosen = subsample(len(inputs), self._phase.watched_count)
        codes = self._classes.encode(checked_labels(y_test, len(inputs))[chosen])
        return self._progress(tensor_of(self._inputs(inputs[chosen])), torch.from_numpy(codes))

    @torch.inference_mode()
    def _progress(self, x_new: Tensor, y_new: Tensor) -> Progress:
        phase, network = self._phase, self._network()
        x_train, y_train = phase.watched_rows
        x, y, cut = torch.cat([x_train, x_new]), torch.cat([y_train, y_new]), len(y_train)
        generator = torch_stream(self._setup.seed, Stream.PROGRESS, 1)

        mean, std = network.preactivations(x)
        outputs = network.read_out(network.activate(mean), network.output.mean)
        right = (class_scores(outputs).argmax(1) == y).float()
        noisy = mean if std is None else mean.addcmul_(std, phase.watched_noise[: len(y)])
        score, variance = network.output_moments(noisy)
        losses = risks.smooth_losses(score, variance, y, generator).nan_to_num(1.0).clamp(0, 1)

        data_term = train_gibbs = losses[:cut].mean().item()
        if phase.uses_log_loss or phase.kind == "prior":
            data_term = phase.data_term(score[:cut], variance[:cut], y_train, generator).item()
        kl, penalty, complexity_term = math.nan, 0.0, 0.0
        bound: Value = math.nan
        if phase.kind != "sgd":
            kl, penalty, _ = phase.family.kl_and_penalty(self._parameters)
            if math.isfinite(data_term):
                charged = sum(self.trained_kl_and_penalty()) if penalty else kl
                complexity_term = phase.trade_off.value(data_term, charged) - data_term
        if self.certifiable:
            bound = BOUNDS[self._setup.recipe.bound].evaluate(
                empirical_risk=train_gibbs,
                kl=kl + penalty,
                n=len(phase.rows),
                delta=self._setup.delta_bound,
                lam=phase.trade_off.lam,
            )
        return Progress(
            data_term=data_term,
            complexity_term=complexity_term,
            objective=data_term + complexity_term,
            kl=kl,
            penalty=penalty,
            n=float(len(phase.rows)),
            train_gibbs=train_gibbs,
            test_gibbs=losses[cut:].mean().item(),
            train_accuracy=right[:cut].mean().item(),
            test_accuracy=right[cut:].mean().item(),
            bound=float(bound),
        )

    def kl_and_penalty(self) -> tuple[float, float]:
        """The KL from the prior, and the nats charged on top for choosing the prior's variance."""
        return self._phase.family.kl_and_penalty(self._parameters)[:2]

    def trained_kl_and_penalty(self) -> tuple[float, float]:
        """The same two as training sees them, before the prior's variance is rounded to a grid."""
        family, parameters = self._phase.family, self._parameters.double()
        kl = family.kl(parameters).item()
        return kl, 0.0 if family.grid_std is None else family.complexity(parameters).item() - kl

    def variance_and_j(self) -> tuple[float, int]:
        """The prior's variance as trained, and the grid point j that a certificate rounds it to."""
        recipe, (*_, j) = self._setup.recipe, self._phase.family.kl_and_penalty(self._parameters)
        if j is None:
            raise ValueError(
                f"The recipe {recipe.id!r} does not train its prior's variance. Use dziugaite_roy."
            )
        return recipe.prior_std**2 * math.exp(2 * self._parameters[-1].item()), j

    def weights(self) -> list[LayerWeights]:
        """Each noisy layer's weights against the prior, and its share of the KL."""
        return self._phase.family.layers(self._parameters)

    def _network(self, prior: bool = False) -> Network:
        family = self._phase.family
        return family.network(family.prior_of(self._parameters) if prior else self._parameters)

    @property
    def _covers_mean(self) -> bool:
        return self._setup.covers_mean

    def _shared_fields(self) -> dict[str, Any]:
        """The arguments of `issue` that both kinds of certificate share."""
        setup, phase = self._setup, self._phase
        if not self.certifiable:
            raise ValueError(
                f"There is no posterior to certify at epoch {self._epoch}. Train on to epoch "
                f"{setup.recipe.phase_edges[-2]}, where the last phase begins."
            )
        kl, penalty, j = phase.family.kl_and_penalty(self._parameters)
        settings: dict[str, Scalar] = {"classes": len(self.classes), "epoch": self._epoch}
        return {
            "bound": setup.recipe.bound,
            "kl": kl,
            "penalty": penalty,
            "n": len(phase.rows),
            "lam": phase.trade_off.lam if setup.recipe.takes_lam else None,
            "delta": setup.delta,
            "seed": setup.seed,
            "settings": setup.recipe.settings | settings | ({} if j is None else {"j": j}),
            "linear_in_weights": setup.covers_mean,
            "holdout_bound": self.holdout_bound(),
            "guessing_error": guessing_error(phase.rows.y[phase.rows.index]),
        }

    def _contents(self) -> Contents:
        nets = {"posterior": self._network(), "prior": self._network(prior=True)}
        return saved_run.run_contents(nets, self._classes, self._columns, self.weights())
