"""A posterior at one epoch: its certificate, its risk, and what a page draws of it."""

import math
from collections.abc import Callable

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from torch import Tensor

from pbcore.certificate import Certificate, Scalar, issue
from pbcore.theory.baselines import clopper_pearson
from pbcore.theory.catalogue import BOUNDS
from pbcore.training.builtin import risks
from pbcore.training.builtin.network import Network
from pbcore.training.builtin.phases import ActivePhase, Setup
from pbcore.training.builtin.probabilities import class_probabilities
from pbcore.training.builtin.rows import Rows, as_array, checked_inputs, checked_labels, spread
from pbcore.training.noise import torch_stream
from pbcore.training.results import LayerWeights, Progress
from pbcore.training.scores import class_scores, mistakes
from pbcore.training.seeds import Stream
from pbcore.validation import Domain, one_number

_CHUNK = 2048
_COUNT = Domain(1, 10_000, "be a whole number from 1 to 10,000", "It counts nets.", whole=True)


def _tensor(rows: NDArray[np.float32]) -> Tensor:
    # torch refuses a reversed view.
    return torch.tensor(np.ascontiguousarray(rows))


class Run:
    """An immutable posterior, from `train` or `Trainer.snapshot`.

    `certify` gives its certificate, and `gibbs_risk` measures what that bounds on other rows.

    Examples
    --------
    >>> import pbcore
    >>> moons = pbcore.load_dataset("moons")
    >>> run = pbcore.train(moons.x_train, moons.y_train, epochs=40)
    >>> run.gibbs_risk(moons.x_test, moons.y_test) < run.certify().value
    True
    """

    __slots__ = ("_epoch", "_parameters", "_phase", "_setup")

    def __init__(self, setup: Setup, phase: ActivePhase, epoch: int, parameters: Tensor) -> None:
        self._setup, self._phase, self._epoch, self._parameters = setup, phase, epoch, parameters

    def __repr__(self) -> str:
        recipe = self._setup.recipe
        return f"<Run of {recipe.id!r} at epoch {self._epoch} of {recipe.epochs}>"

    @property
    def epoch(self) -> int:
        """The steps of training behind it."""
        return self._epoch

    @property
    def classes(self) -> tuple[object, ...]:
        """The labels, in the order of the columns of scores and probabilities."""
        return self._setup.classes.labels

    @property
    def nbytes(self) -> int:
        """The memory of this snapshot alone. The data and the prior are shared."""
        return self._parameters.nbytes

    @property
    def certifiable(self) -> bool:
        """True in the recipe's last phase; not while a prior is being learned, say."""
        return self._phase.index == len(self._setup.recipe.phases) - 1

    def certify(self) -> Certificate:
        """A bound on this posterior's Gibbs risk.

        Each epoch has its own share of δ and its own noise. So asking again gives the same
        answer, and certifying every epoch and keeping the best is valid.
        """
        setup, phase = self._setup, self._phase
        if not self.certifiable:
            raise ValueError(
                f"There is no posterior to certify at epoch {self._epoch}. Train on to epoch "
                f"{setup.recipe.phase_edges[-2]}, where the last phase begins."
            )
        network = phase.family.network(self._parameters.double())
        generator = torch_stream(setup.seed, Stream.CERTIFICATE, self._epoch)
        repeats = risks.repeats_for(network, len(phase.rows))
        risk, draws = risks.gibbs_risk(network, phase.rows, repeats, generator)
        kl, penalty, j = phase.family.kl_and_penalty(self._parameters)
        settings: dict[str, Scalar] = {"classes": len(self.classes), "epoch": self._epoch}
        return issue(
            bound=setup.recipe.bound,
            empirical_risk=risk,
            kl=kl,
            penalty=penalty,
            n=len(phase.rows),
            lam=setup.recipe.lam(len(phase.rows)),
            delta=setup.delta,
            draws=draws,
            evaluations=phase.last_epoch - phase.first_epoch + 1,
            seed=setup.seed,
            settings=setup.recipe.settings | settings | ({} if j is None else {"j": j}),
        )

    def gibbs_risk(self, x: ArrayLike, y: ArrayLike) -> float:
        """The error on these rows of a net drawn afresh for each: what a certificate bounds."""
        inputs = self._inputs(x)
        codes = self._setup.classes.encode(checked_labels(y, len(inputs)))
        rows = Rows(inputs, codes, np.arange(len(codes)))
        repeats = math.ceil(100_000 / len(rows))
        generator = torch_stream(self._setup.seed, Stream.RISK)
        return risks.gibbs_risk(self._network(), rows, repeats, generator)[0]

    def holdout_bound(self) -> float | None:
        """Clopper and Pearson's bound for the learned prior's mean net, on the certifying rows.

        It is about another classifier than the certificate is, and spends a whole δ of its own.
        None unless a prior has been learned.
        """
        if not (self._setup.recipe.learns_prior and self.certifiable):
            return None
        prior, rows = self._phase.family.prior, self._phase.rows
        chunks = (rows.take(slice(at, at + _CHUNK)) for at in range(0, len(rows), _CHUNK))
        errors = sum(int(mistakes(prior.mean_outputs(x), y).sum()) for x, y in chunks)
        return float(clopper_pearson(errors=errors, n=len(rows), delta=self._setup.delta))

    @torch.inference_mode()
    def progress(self, x_test: ArrayLike, y_test: ArrayLike) -> Progress:
        """Provisional figures, from at most 1,000 training and 1,000 test rows."""
        phase, network = self._phase, self._network()
        (x_train, y_train), (x_new, y_new) = phase.watched, self._watched(x_test, y_test)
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
        kl, penalty, complexity_term, bound = math.nan, 0.0, 0.0, math.nan
        if phase.kind != "sgd":
            kl, penalty, _ = phase.family.kl_and_penalty(self._parameters)
            if math.isfinite(data_term):
                complexity_term = phase.trade_off.value(data_term, kl + penalty) - data_term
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
            bound=bound,
        )

    def weights(self) -> list[LayerWeights]:
        """Each noisy layer's weights against the prior, and its share of the KL."""
        return self._phase.family.layers(self._parameters)

    @torch.inference_mode()
    def probabilities(self, x: ArrayLike, *, prior: bool = False) -> NDArray[np.float32]:
        """(rows, classes): about how often a drawn net answers each class. Meant for pictures.

        With `prior`, the nets are drawn from the prior.
        """
        network = self._network(prior)
        return self._mapped(
            x, lambda rows: class_probabilities(network, rows, self._drawing_noise())
        )

    @torch.inference_mode()
    def mean_scores(self, x: ArrayLike) -> NDArray[np.float32]:
        """(rows, classes): the scores of the net of mean weights. The highest is its answer."""
        network = self._network()
        return self._mapped(x, lambda rows: class_scores(network.mean_outputs(rows)))

    @torch.inference_mode()
    def sampled_scores(
        self, x: ArrayLike, count: int, *, prior: bool = False
    ) -> NDArray[np.float32]:
        """(count, rows, classes): the scores of drawn nets, on the same noise every epoch.

        With `prior`, the nets are drawn from the prior.
        """
        network, nets = self._network(prior), int(one_number("count", count, _COUNT))

        def scores(rows: Tensor) -> Tensor:
            generator = self._drawing_noise()
            drawn = [network.drawn_outputs(rows, generator) for _ in range(nets)]
            return class_scores(torch.stack(drawn))

        return self._mapped(x, scores)

    def _network(self, prior: bool = False) -> Network:
        if prior:
            return self._phase.family.network(self._phase.family.prior_of(self._parameters))
        return self._phase.network(self._parameters)

    def _drawing_noise(self) -> torch.Generator:
        return torch_stream(self._setup.seed, Stream.DRAWING)

    def _inputs(self, x: ArrayLike) -> NDArray[np.float32]:
        return checked_inputs(x, self._setup.rows.x.shape[1])

    def _mapped(self, x: ArrayLike, function: Callable[[Tensor], Tensor]) -> NDArray[np.float32]:
        inputs = self._inputs(x)
        chunks = (inputs[at : at + _CHUNK] for at in range(0, len(inputs), _CHUNK))
        return torch.cat([function(_tensor(chunk)) for chunk in chunks], -2).numpy()

    def _watched(self, x: ArrayLike, y: ArrayLike) -> tuple[Tensor, Tensor]:
        """A subsample, taken before the checks so that they too cost little."""
        inputs = as_array("x", x)
        if inputs.ndim != 2:
            self._inputs(inputs)
        chosen = spread(len(inputs), self._phase.watched_count)
        codes = self._setup.classes.encode(checked_labels(y, len(inputs))[chosen])
        return _tensor(self._inputs(inputs[chosen])), torch.from_numpy(codes)
