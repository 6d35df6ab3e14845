"""The examples for a model of your own, whether in tensors, a data set or a loader."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import torch
from numpy.typing import ArrayLike
from torch import Tensor
from torch.utils import data as torch_data

from pbcore.tables.features.repeats import refuse_copies
from pbcore.training.arrays import (
    Columns,
    as_tensor,
    columns_of,
    in_order,
    require_dense,
    subsample,
)

Data: TypeAlias = tuple[ArrayLike, ArrayLike] | torch_data.Dataset[Any] | torch_data.DataLoader[Any]


@dataclass(frozen=True, eq=False)
class Examples:
    """Examples by index, so that n is known and each one is read exactly once in a pass."""

    n: int
    read: Callable[[Tensor], Any]
    dtype: torch.dtype
    device: torch.device
    columns: Columns = None

    def subset(self, rows: Tensor) -> "Examples":
        return replace(self, n=len(rows), read=lambda index: self.read(rows[index]))

    def subsample(self, most: int, classes: int | None = None) -> tuple[Tensor, Tensor]:
        return self.batch(torch.from_numpy(subsample(self.n, most)), classes)

    def batches(self, size: int, classes: int) -> Iterator[tuple[Tensor, Tensor]]:
        """One pass through the examples."""
        return (self.batch(index, classes) for index in torch.split(torch.arange(self.n), size))

    def refuse_copies(self, batch_size: int, classes: int) -> None:
        refuse_copies(
            example
            for x, y in self.batches(batch_size, classes)
            for example in zip(x.detach().cpu().numpy(), y.tolist(), strict=True)
        )

    def batch(self, index: Tensor, classes: int | None = None) -> tuple[Tensor, Tensor]:
        batch = self.read(index)
        if not (
            isinstance(batch, tuple | list)
            and len(batch) == 2
            and all(isinstance(part, Tensor) for part in batch)
        ):
            raise ValueError(
                "data must give pairs of an input tensor and a whole-number label. Wrap it in a "
                "Dataset that does."
            )
        x, y = batch
        if x.is_floating_point():
            x = x.to(self.dtype)
            if not x.isfinite().all():
                raise ValueError("data has an input with NaN or infinity. Drop or fill those rows.")
        if y.numel() != len(index) or len(x) != len(index):
            raise ValueError(
                f"data must give one input and one label an example, got shapes {tuple(x.shape)} "
                f"and {tuple(y.shape)} for {len(index)}. Pass class numbers, not one-hot rows."
            )
        y = y.flatten()
        codes = y.long()
        if classes is not None and (bad := (codes != y) | (codes < 0) | (codes >= classes)).any():
            raise ValueError(
                f"The labels must be whole numbers from 0 to {classes - 1}, since the model scores "
                f"{classes} classes, got {y[bad][0].item()}. Number the classes from 0."
            )
        # Only now, since a device may not support the precision that they came in.
        return x.to(self.device), codes.to(self.device)


def examples_of(
    data: Data, dtype: torch.dtype, device: torch.device, columns: Columns = None
) -> Examples:
    """A DataFrame's columns are put in the order of `columns`, if those are known."""
    if isinstance(data, tuple | list) and len(data) == 2:
        require_dense("data", data[0])
        columns, data = columns or columns_of(data[0]), (in_order(data[0], columns), data[1])
    n, read = _reader(data)
    if n == 0:
        raise ValueError("data holds no examples. Pass the training set.")
    examples = Examples(n, read, dtype, device, columns)
    some = torch.arange(min(n, 16))
    together = examples.batch(some)[0]
    if not torch.equal(together, examples.batch(some)[0]):
        raise ValueError(
            "data gives another input each time an example is read, and a certificate needs one "
            "fixed sample. Turn off random augmentation."
        )
    for row, in_batch in zip(some, together, strict=True):
        alone = examples.batch(row[None])[0][0]
        if alone.shape != in_batch.shape or not torch.allclose(alone, in_batch, atol=1e-6):
            raise ValueError(
                "data gives an example another input in a batch than alone, so its loss would "
                "depend on other examples. In collate_fn, pad and scale by fixed amounts."
            )
    return examples


def _reader(data: Data) -> tuple[int, Callable[[Tensor], Any]]:
    if isinstance(data, torch_data.DataLoader):
        return _index_reader(_whole_dataset(data), data.collate_fn)
    if isinstance(data, torch_data.Dataset):
        return _index_reader(data, torch_data.default_collate)
    try:
        inputs, labels = data
        lengths = len(inputs), len(labels)  # type: ignore[arg-type]
    except (TypeError, ValueError):
        raise ValueError(
            "data must be a Dataset, a DataLoader or a pair (x, y) of numeric arrays, got this "
            f"{type(data).__name__}. Pass (inputs, labels)."
        ) from None
    x, y = as_tensor("data", inputs), as_tensor("data", labels)
    if lengths[0] != lengths[1]:
        raise ValueError(f"data has {len(x)} inputs but {len(y)} labels. Pass one label each.")
    return len(x), lambda index: (x[index], y[index])


def _index_reader(dataset: Any, collate: Callable[..., Any]) -> tuple[int, Callable[..., Any]]:
    if isinstance(dataset, torch_data.IterableDataset) or not hasattr(dataset, "__len__"):
        raise ValueError(
            "data must have a length and be readable by index, since the bound counts its "
            "examples. Collect the stream into a TensorDataset."
        )
    return len(dataset), lambda index: collate([dataset[row] for row in index.tolist()])


def _whole_dataset(loader: torch_data.DataLoader[Any]) -> Any:
    """A loader's data set, unless its sampler keeps rows back: those may have shaped the prior."""
    dataset: Any = loader.dataset
    if isinstance(dataset, torch_data.IterableDataset):
        return dataset
    sampler: Any = loader.sampler
    plain = type(sampler) in (torch_data.SequentialSampler, torch_data.RandomSampler)
    if not plain or loader.batch_size is None or len(sampler) != len(dataset):
        raise ValueError(
            "data is a loader with a sampler or batching of its own, so it is unclear which "
            "examples certify. Pass its dataset, or a torch.utils.data.Subset of it."
        )
    return dataset
