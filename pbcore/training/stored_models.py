"""A torch model in a saved file, with a check that it is the same function when it comes back."""

import copy
from dataclasses import asdict, dataclass
from typing import Any

import msgspec
import torch
from numpy.typing import ArrayLike
from torch import Tensor, nn

from pbcore.training.arrays import Columns, as_tensor, in_order
from pbcore.training.files import Contents
from pbcore.training.modules import (
    avoid_nested_tensors,
    build_module,
    describe_module,
    nesting_encoders,
    own_precision,
)

_TOKEN_ROWS, _SIGNED_ROWS = 28, 8


@dataclass(frozen=True)
class InputForm:
    """What a model's rows look like."""

    shape: tuple[int, ...]
    #: Whether whole numbers stay whole, as an embedding needs, and if so as which torch type.
    whole_type: str | None = None
    columns: Columns = None

    def rows(self, x: ArrayLike, *, accept_unfamiliar: bool) -> Tensor:
        """The caller's rows, checked against this form."""
        rows = as_tensor("x", in_order(x, self.columns, accept_unfamiliar=accept_unfamiliar))
        is_table = len(self.shape) == 1 and self.whole_type is None
        if (
            rows.ndim != len(self.shape) + 1
            or not len(rows)
            or (is_table and rows.shape[1:] != self.shape)
        ):
            raise ValueError(
                f"x must hold one or more rows of shape {self.shape}, as in training, got the "
                f"shape {tuple(rows.shape)}. For a single row, pass x[None]."
            )
        if not rows.isfinite().all():
            raise ValueError("x has an input with NaN or infinity. Drop or fill those rows.")
        return rows

    def cast(self, x: Tensor, dtype: torch.dtype) -> Tensor:
        """Rows in a model's precision, unless they stay whole."""
        return x if self.whole_type and not x.is_floating_point() else x.to(dtype)

    def made_up_rows(self) -> Tensor:
        """Rows that owe nothing to the data. They lie between 0 and 2, which any model takes."""
        values = 2 * torch.rand(4, *self.shape, generator=torch.Generator().manual_seed(0))
        return (
            values if self.whole_type is None else (values >= 1).to(getattr(torch, self.whole_type))
        )


def form_of(model: Contents) -> InputForm:
    return msgspec.convert(model.facts["form"], InputForm)


def copy_model(model: nn.Module) -> nn.Module:
    """A deep copy in which only the model's own parameters need a gradient.

    Pruning and weight_norm leave computed weights on a layer, which `deepcopy` alone refuses.
    """
    copies: dict[int, Any] = {
        id(value): value.detach().clone()
        for module in model.modules()
        for value in vars(module).values()
        if isinstance(value, Tensor) and not value.is_leaf
    }
    result = copy.deepcopy(model, copies)
    own = set(map(id, result.parameters()))
    for value in copies.values():
        if isinstance(value, Tensor) and id(value) not in own:
            value.requires_grad_(False)
    return result


@torch.no_grad()
def answers(model: nn.Module, rows: Tensor, form: InputForm) -> Tensor:
    weight = next(each for each in model.parameters() if each.is_floating_point())
    # The precision comes first, since the device may not support that of the rows.
    rows = form.cast(rows, weight.dtype).to(weight.device)
    with own_precision(rows.device):
        outputs: Tensor = model(rows.clone())
    return outputs.cpu()


def _tied_names(model: nn.Module) -> dict[str, str]:
    """Each later name of a weight that has several, and its first name."""
    first = {id(weight): name for name, weight in model.named_parameters()}
    every = model.named_parameters(remove_duplicate=False)
    return {name: first[id(weight)] for name, weight in every if name != first[id(weight)]}


def _check_rows(model: nn.Module, form: InputForm) -> Tensor:
    """Made-up rows, with more varied ones if the model takes them.

    On small positive inputs alone, models look alike: a first ReLU, say, changes nothing there.
    """
    rows, generator = form.made_up_rows(), torch.Generator().manual_seed(0)
    embeddings = (
        each for each in model.modules() if isinstance(each, nn.Embedding | nn.EmbeddingBag)
    )
    if form.whole_type is None:
        more = 4 * torch.randn(_SIGNED_ROWS, *form.shape, generator=generator)
    elif vocabulary := min((each.num_embeddings for each in embeddings), default=0):
        more = torch.randint(vocabulary, (_TOKEN_ROWS, *form.shape), generator=generator)
    else:
        return rows
    varied = torch.cat([rows, more.to(rows.dtype)])
    try:
        # On a GPU, an index out of range would end all further work there.
        answers(copy_model(model).cpu(), varied, form)
    except (AssertionError, IndexError, RuntimeError, ValueError):
        # The model takes fewer values, as when it adds offsets to its tokens.
        return rows
    return varied


def model_contents(model: nn.Module, form: InputForm, witness: nn.Module) -> Contents:
    """The model's weights and layers, and what `witness` answers on made-up rows.

    `witness` is the same model, with weights that leave none of its layers idle.
    """
    rows = _check_rows(witness, form)
    facts = {
        "form": asdict(form),
        "layers": describe_module(model),
        "class": type(model).__name__,
        "tied": _tied_names(model),
        "nested_tensors": bool(nesting_encoders(model)),
    }
    check = Contents({}, {"rows": rows, "answers": answers(witness, rows, form)})
    return Contents(facts, model.state_dict()).with_part("check", check)


def restore_model(contents: Contents, model: nn.Module | None) -> nn.Module:
    """The stored model, or a copy of `model` with the stored weights."""
    name = contents.facts["class"]
    weights = {
        key: value.clone()
        for key, value in contents.tensors.items()
        if not key.startswith("check/")
    }
    if model is None and contents.facts["layers"] is None:
        raise ValueError(
            f"model is needed, since a saved file holds no code and this one is of a {name}. Pass "
            f"model={name}(...), built as it was; its weights do not matter."
        )
    result = build_module(contents.facts["layers"]) if model is None else copy_model(model)
    try:
        result.load_state_dict(weights, assign=model is None)
    except RuntimeError as error:
        raise ValueError(f"model does not fit the weights of the saved {name}: {error}") from None
    # A tied weight gets one draw of noise for all its places, and separate copies would not.
    for place, first in contents.facts["tied"].items():
        layer, _, attribute = place.rpartition(".")
        setattr(result.get_submodule(layer), attribute, result.get_parameter(first))
    # Release 1.1.0 certified encoders with their nested tensors, and did not record it.
    if not contents.facts.get("nested_tensors", True):
        avoid_nested_tensors(result)
    result.eval()
    # Where the file holds the layers, they tell more than the few rows that it holds.
    if model is not None and contents.facts["layers"] is not None:
        original, form = restore_model(contents, None), form_of(contents)
        rows = _check_rows(original, form)
        _require_same(answers(result, rows, form), answers(original, rows, form), name)
    return result


def check_answers(contents: Contents, witness: nn.Module) -> None:
    """Refuse a model that has the stored weights but computes something else with them."""
    saved = contents.part("check").tensors
    got = answers(witness, saved["rows"], form_of(contents))
    _require_same(got, saved["answers"], contents.facts["class"])


def _require_same(got: Tensor, certified: Tensor, name: str) -> None:
    if got.shape == certified.shape:
        got, certified = (each.double().reshape(len(each), -1) for each in (got, certified))
        # Each row has its own tolerance, so that one huge answer hides nothing.
        sizes = certified.nan_to_num(0, 0, 0).abs().amax(1, keepdim=True)
        sizes = sizes.clamp(min=sizes.quantile(0.5)).clamp(min=1e-30)
        if torch.allclose(got / sizes, certified / sizes, atol=0.01, equal_nan=True):
            return
    raise ValueError(
        f"model answers differently from the {name} that was certified, with the same weights. "
        "Pass a model built as that one was."
    )
