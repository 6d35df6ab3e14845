"""What `certify_model` gives back."""

import dataclasses
from typing import Any

import torch
from numpy.typing import ArrayLike, NDArray
from torch import Tensor, nn

from pbcore.certificates.certificate import Certificate
from pbcore.rounding import round_up
from pbcore.training import stored_models
from pbcore.training.any_model.examples import examples_of
from pbcore.training.any_model.measuring import Measurement
from pbcore.training.any_model.noisy_model import NoisyModel
from pbcore.training.any_model.probes import Interface
from pbcore.training.certified import Certified
from pbcore.training.drawn import DrawnNet, restore_net
from pbcore.training.files import Contents
from pbcore.training.modules import own_precision
from pbcore.training.noise import prediction_stream, torch_stream
from pbcore.training.scores import class_scores
from pbcore.training.seeds import Stream, checked_seed


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class CertifiedModel(Certified):
    """The result of `certify_model`: a Gaussian posterior, one drawn model, and their certificates.

    It has the methods of a `Run` that are about the posterior, and keeps no examples.

    Examples
    --------
    >>> import pbcore, torch
    >>> x, y = torch.tensor([[-1.0], [1.0]]), torch.tensor([0, 1])
    >>> model = torch.nn.Linear(1, 2)
    >>> certified = pbcore.certify_model(model, (x, y), steps=0, draws=100, progress=False)
    >>> certified.certificate.kl, certified.sample(seed=0)(x).shape
    (0.0, torch.Size([2, 2]))
    """

    _certificate: Certificate
    _one: DrawnNet
    _model: NoisyModel
    _interface: Interface
    _posterior: Tensor
    _batch_size: int

    def __repr__(self) -> str:
        c = self._certificate
        return f"<CertifiedModel: {c.settings['model']}, Gibbs risk ≤ {round_up(c.value)}>"

    def certify(self) -> Certificate:
        return self._certificate

    def certify_draw(self) -> DrawnNet:
        return dataclasses.replace(self._one, model=stored_models.copy_model(self._one.model))

    def sample(self, seed: int) -> nn.Module:
        generator = torch_stream(checked_seed(seed), Stream.DRAWING, device=self._model.device)
        return self._model.as_module(self._posterior, generator)

    def mean(self) -> nn.Module:
        return self._model.as_module(self._posterior)

    def gibbs_risk(self, data: Any, y: ArrayLike | None = None) -> float:
        """The error of a model drawn afresh for each example, 10,000 times or more.

        Pass the inputs and `y`, or data of any form that `certify_model` takes.
        """
        model, columns = self._model, self._interface.form.columns
        examples = examples_of(data if y is None else (data, y), model.dtype, model.device, columns)
        measured = Measurement(model, self._interface, self._posterior, examples, self._batch_size)
        generator = torch_stream(self._certificate.seed, Stream.RISK, device=model.device)
        return measured.gibbs_risk(10_000, generator)[0]

    @torch.no_grad()
    def predict(
        self, x: ArrayLike, *, seed: int | None = None, accept_unfamiliar: bool = False
    ) -> NDArray[Any]:
        model = self._model
        rows = self._interface.form.rows(x, accept_unfamiliar=accept_unfamiliar)
        generator = prediction_stream(seed, model.device)
        moments, answers = model.moments(self._posterior), []
        for batch in torch.split(rows, self._batch_size):
            inputs = self._interface.form.cast(batch, model.dtype).to(model.device)
            with own_precision(model.device):
                outputs = model.outputs(moments, inputs, generator, separate=True)
            answers.append(class_scores(outputs).argmax(1))
        return torch.cat(answers).cpu().numpy()

    def _contents(self) -> Contents:
        facts = {
            "kind": "model",
            "prior_stds": self._model.prior_stds,
            "outputs": self._interface.outputs,
            "scores_classes": self._interface.scores_classes,
            "batch_size": self._batch_size,
        }
        centre = self._model.as_module(self._model.at_prior())
        prior = stored_models.model_contents(centre, self._interface.form, witness=self.mean())
        return Contents(facts, {"posterior": self._posterior}).with_part("prior", prior)


def restore_result(contents: Contents, model: nn.Module | None) -> CertifiedModel:
    """The result that was saved as these contents."""
    facts, prior = contents.facts, contents.part("prior")
    noisy = NoisyModel(
        stored_models.restore_model(prior, model), facts["prior_stds"], restored=True
    )
    posterior = contents.tensors["posterior"].to(noisy.dtype).to(noisy.device)
    stored_models.check_answers(prior, noisy.as_module(posterior))
    form = stored_models.form_of(prior)
    interface = Interface(form, facts["outputs"], facts["scores_classes"])
    noisy.fit_stages_to(form.cast(form.made_up_rows(), noisy.dtype).to(noisy.device))
    return CertifiedModel(
        contents.certificate(),
        restore_net(contents.part("draw"), model),
        noisy,
        interface,
        posterior,
        facts["batch_size"],
    )
