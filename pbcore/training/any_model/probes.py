"""Trying a model on a few rows, and refusing it if its certificate could be false.

The rule: what is certified is the very function that the user gets back, read as they will read
it. So the models tried here are made as the user's are, with noise in their weights, since a weight
that starts at 0 can hide a fault until it moves.
"""

from dataclasses import dataclass

import torch
from scipy.stats import binom
from torch import Tensor, nn

from pbcore.training.any_model.examples import Examples
from pbcore.training.any_model.fresh_start import fitted_prior_error
from pbcore.training.any_model.noisy_model import NoisyModel
from pbcore.training.any_model.stages import kernels_for
from pbcore.training.arrays import Columns
from pbcore.training.modules import own_precision
from pbcore.training.noise import noise_like, torch_stream
from pbcore.training.scores import class_scores, mistakes
from pbcore.training.seeds import Stream
from pbcore.training.stored_models import InputForm

#: Rows in the batch that a model is tried on. Up to `_ALONE` of them are also scored one by one.
BATCH_ROWS, _ALONE = 256, 48
_SHUFFLES = 1999


@dataclass(frozen=True)
class Interface:
    """What a model takes and gives."""

    form: InputForm
    outputs: int
    #: Whether its scores have the shape (rows, classes) for any number of rows.
    scores_classes: bool

    @property
    def classes(self) -> int:
        return max(2, self.outputs)


@torch.no_grad()
def probe(noisy: NoisyModel, posterior: Tensor, x: Tensor, columns: Columns = None) -> Interface:
    """Check a model drawn from `posterior` on the rows `x`. This also decides the stages."""
    with own_precision(x.device):
        return _probe(noisy, posterior, x, columns)


def _probe(noisy: NoisyModel, posterior: Tensor, x: Tensor, columns: Columns) -> Interface:
    x = x.detach()[:BATCH_ROWS] if len(x) > 1 else torch.cat([x, x]).detach()
    point, _ = noisy.point(posterior, torch_stream(0, Stream.PROBE))

    def fresh() -> nn.Module:
        return noisy.as_module(point).requires_grad_(False)

    whole_type = None
    if not x.is_floating_point() and _accepts(fresh(), x):
        whole_type = str(x.dtype).removeprefix("torch.")
    else:
        x = x.to(noisy.dtype)
    together = _scores_of_batch(fresh(), x)
    scores = together.reshape(len(x), -1)

    # A copy of its own, so that statistics kept from the first batch show up too.
    model, some = fresh(), torch.linspace(len(x) - 1, 0, min(len(x), _ALONE)).long()
    _require_same_with_gradients(fresh(), x[some])
    alone = [_run(model, x[row][None], "a batch of one row") for row in some]
    if any(each.numel() != scores.shape[1] for each in alone) or not _agree(
        scores[some], torch.stack([each.flatten() for each in alone])
    ):
        raise ValueError(
            "model's answer for an example depends on the others in its batch, or on its place "
            "among them, so it is not one classifier. Remove what takes statistics over the "
            "batch, and check that attention and positional encodings have batch_first=True."
        )

    with kernels_for(model, x):
        noisy.fit_stages_to(x)
    generator = torch_stream(0, Stream.PROBE, device=noisy.device)
    if not _agree(
        scores[some], noisy.outputs(noisy.moments(point), x[some], generator, separate=True)
    ):
        raise ValueError(
            "model reads some weights past their layer, through a plain list, dict or other "
            "reference, so they would get no noise while it is certified. Read them as attributes, "
            "or keep them in an nn.ParameterList or nn.ModuleList."
        )
    if scores.shape[1] == 1:
        _require_logit(noisy, point, x[some], scores)
    shaped = together.ndim == alone[0].ndim == 2 and scores.shape[1] > 1
    return Interface(InputForm(tuple(x.shape[1:]), whole_type, columns), scores.shape[1], shaped)


def _run(model: nn.Module, x: Tensor, what: str = "the data") -> Tensor:
    try:
        with kernels_for(model, x):
            outputs: Tensor = model(x.clone())
    except (RuntimeError, IndexError, TypeError, ValueError) as error:
        raise ValueError(
            f"model fails on {what}, of shape {tuple(x.shape)} and type {x.dtype}: {error}. It "
            "must take one tensor with any number of rows; give squeeze() the axis that you mean."
        ) from error
    return outputs


def _accepts(model: nn.Module, x: Tensor) -> bool:
    try:
        _run(model, x)
    except ValueError:
        return False
    return True


def _agree(first: Tensor, second: Tensor) -> bool:
    """Whether two sets of scores differ by no more than rounding does."""
    # Kernels differ with the batch size, and on a GPU some keep only ten bits.
    rounding = 1e-4 if first.device.type == "cpu" else 1e-2
    first, second = first.reshape(len(first), -1), second.reshape(len(first), -1)
    # Each score has its own tolerance, so that a masked class or an outlier hides nothing.
    top = first.amax(1, keepdim=True).abs()
    floor = 5e-7 * first.abs().max().clamp(max=1)
    return bool(
        ((first - second).abs() <= rounding * (first.abs() + top + top.median()) + floor).all()
    )


def _scores_of_batch(model: nn.Module, x: Tensor) -> Tensor:
    """The scores, from a model that is a fixed function of its own weights and the rows."""
    before = {name: t.clone() for name, t in (*model.named_parameters(), *model.named_buffers())}
    with torch.enable_grad():
        first, again = _run(model, x), _run(model, x)
    for name, tensor in (*model.named_parameters(), *model.named_buffers()):
        if name in before and not torch.equal(tensor.nan_to_num(), before[name].nan_to_num()):
            raise ValueError(
                f"model updates its {name!r} as it reads the data, which would change "
                "the prior. Update it only when self.training is true."
            )
    if not isinstance(first, Tensor) or first.ndim not in (1, 2) or len(first) != len(x):
        got = f"shape {tuple(first.shape)}" if isinstance(first, Tensor) else type(first)
        raise ValueError(
            f"model must return scores of shape (examples, classes), got {got} for "
            f"{len(x)} examples. Wrap it in a module that returns the logits."
        )
    if first.requires_grad:
        raise ValueError(
            "model reads trainable weights that are not among its parameters(), from a closure or "
            "a global, so they could change later. Keep every layer as an attribute."
        )
    if not first.is_floating_point():
        raise ValueError(f"model must return scores, got {first.dtype}. Leave out the argmax.")
    if not first.isfinite().all():
        raise ValueError(
            "model returns NaN or infinity with noise in its weights. Check its buffers and the "
            "scale of the inputs, lower prior_std, and freeze weights that must stay positive."
        )
    if not _agree(first, again):
        raise ValueError(
            "model gives two answers to one input, even in evaluation mode. Use nn.Dropout, "
            "or pass training=self.training to functional dropout."
        )
    return first


def _require_same_with_gradients(model: nn.Module, x: Tensor) -> None:
    """A certificate is measured without gradients, but a plain call of the model tracks them."""
    without = _run(model, x)
    for weight in model.parameters():
        weight.requires_grad_(weight.is_floating_point())
    try:
        with torch.enable_grad():
            tracked = _run(model, x).detach()
    except ValueError:
        # A model that cannot run with gradients gives no second answer.
        return
    if not _agree(without, tracked):
        raise ValueError(
            "model answers differently with and without gradients, so it is not one classifier. "
            "Remove what depends on torch.is_grad_enabled() or requires_grad. For torch's "
            "attention layers, use boolean masks that leave each example a token."
        )


def _require_logit(noisy: NoisyModel, point: Tensor, x: Tensor, scores: Tensor) -> None:
    """A single output is cut at 0, so some weights must put it on each side."""
    generator, seen = torch_stream(0, Stream.PROBE, 1, noisy.device), scores.flatten()
    mean, log_std = point.chunk(2)
    for spread in (0.1, 1.0, 10.0) * 12:
        if (seen > 0).any() and (seen < 0).any():
            return
        moved = mean + spread * noise_like(mean, generator) / noisy.units
        model = noisy.as_module(torch.cat([moved, log_std]))
        seen = torch.cat([seen, _run(model, x).flatten()])
    raise ValueError(
        "model has one output that never changes sign, like a probability, but a single output is "
        "read as a logit and cut at 0. Remove the final sigmoid, or return one score a class."
    )


@torch.no_grad()
def refuse_fitted(noisy: NoisyModel, interface: Interface, examples: Examples) -> None:
    """Refuse a model that beats both guessing and every shuffle of its own weights.

    This finds training that was too brief to show in the weights. A random start is just another
    such shuffle, so it is refused once in 2,000 at most.
    """
    if not noisy.has_plain_weights:
        return
    x, y = examples.subsample(BATCH_ROWS, interface.classes)
    x, model = interface.form.cast(x, noisy.dtype), noisy.as_module(noisy.start())

    def errors() -> int:
        return int(mistakes(class_scores(_run(model, x).reshape(len(x), -1)), y).sum())

    own, guessing = errors(), 1 - y.bincount().max().item() / len(y)
    if binom.cdf(own, len(y), guessing) > 0.01:
        return
    generator = torch_stream(0, Stream.PROBE, 2)
    for _ in range(_SHUFFLES):
        for weight in model.parameters():
            order = torch.randperm(weight.numel(), generator=generator).to(weight.device)
            weight.copy_(weight.flatten()[order].view(weight.shape))
        if errors() <= own:
            return
    raise fitted_prior_error(
        f"it already errs {own / len(y):.3f} on these rows, where guessing errs {guessing:.3f}"
    )
