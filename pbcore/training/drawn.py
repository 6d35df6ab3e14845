"""One net with fixed weights, and the certificate for that very net."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from torch import Tensor, nn

from pbcore.certificates.certificate import Certificate
from pbcore.rounding import round_up
from pbcore.tables.features.columns import Categorical, Numeric, category, positions_by_value
from pbcore.tables.features.encoder import Encoder
from pbcore.tables.features.labels import class_key
from pbcore.tables.features.raw_rows import features_of
from pbcore.tables.features.unfamiliar import FaultCounts
from pbcore.training import files, stored_models
from pbcore.training.arrays import Columns
from pbcore.training.classes import Classes, checked_labels
from pbcore.training.files import Contents, FilePath
from pbcore.training.modules import ClassScores, nesting_encoders
from pbcore.training.scores import mistakes
from pbcore.training.stored_models import InputForm

_BATCH = 256


@dataclass(frozen=True, eq=False, repr=False)
class DrawnNet:
    """One net to ship, from `certify_draw`.

    Attributes
    ----------
    model
        A plain torch module in evaluation mode. It maps rows to scores of shape (rows, classes),
        and the highest score is its answer. Changing its weights voids the certificate.
    certificate
        A bound on that model's true error. It is a claim of its own: to quote it together with
        the Gibbs certificate, give each half of δ.
    classes
        The label for each column of scores.
    encoder
        For a net trained on a table of raw values, what turns them into the model's rows.
    raw_columns
        The columns of such a table in order, if it may also come as an array.

    Examples
    --------
    >>> import pbcore
    >>> moons = pbcore.load_dataset("moons")
    >>> one = pbcore.train(moons.x_train, moons.y_train, epochs=40).certify_draw()
    >>> one.risk(moons.x_test, moons.y_test) < one.certificate.value
    True
    >>> one.predict(moons.x_test).shape
    (2000,)
    """

    model: nn.Module
    certificate: Certificate
    classes: tuple[Any, ...]
    form: InputForm
    encoder: Encoder | None = None
    raw_columns: Columns = None

    def __repr__(self) -> str:
        value, delta = round_up(self.certificate.value), self.certificate.delta
        return f"<DrawnNet: error ≤ {value}, δ = {delta!r}, {len(self.classes)} classes>"

    def __str__(self) -> str:
        return f"{self!r}\n{self.certificate}"

    def predict(self, x: ArrayLike | FilePath, *, accept_unfamiliar: bool = False) -> NDArray[Any]:
        """The label for each row. A data frame's columns are matched by name.

        A net for raw tables also takes the path of a file. Rows that the certificate plainly does
        not cover are refused, unless `accept_unfamiliar` is true: columns with other names, a kind
        of blank, unreadable or unseen cell that training never had, or far more of one kind.
        """
        codes = torch.cat([scores.argmax(1) for scores in self._scores(x, accept_unfamiliar)])
        return Classes(self.classes).decode(codes.numpy())

    def risk(
        self, x: ArrayLike | FilePath, y: ArrayLike, *, accept_unfamiliar: bool = False
    ) -> float:
        """The share of these rows that it gets wrong: what the certificate bounds.

        Where the classes are text, `y` may hold them as a data frame or a `Dataset` does.
        `accept_unfamiliar` is as in `predict`.
        """
        scores = torch.cat(list(self._scores(x, accept_unfamiliar)))
        labels = checked_labels(y, len(scores))
        if all(isinstance(name, str) for name in self.classes):
            labels = self._class_names(labels)
        codes = Classes(self.classes).encode(labels)
        return mistakes(scores, torch.from_numpy(codes)).double().mean().item()

    def save(self, path: FilePath) -> None:
        """Write the net and its certificate to a file, for `pbcore.load`."""
        files.write(path, net_contents(self))

    def to_bytes(self) -> bytes:
        """What `save` writes."""
        return files.to_bytes(net_contents(self))

    def _class_names(self, labels: NDArray[Any]) -> NDArray[Any]:
        """The labels as the names in `classes`, wherever they stand for one."""
        by_value = positions_by_value([category(name) for name in self.classes])
        if self.encoder is None and labels.dtype.kind in "iu" and not by_value:
            # A `Dataset` holds its labels as positions in its classes.
            by_value = {at: at for at in range(len(self.classes))}
        # A net that was trained on a file merged the spellings of each class.
        from_file = self.encoder is not None and self.raw_columns is None
        by_spelling = {class_key(name): name for name in self.classes} if from_file else {}

        def class_name(label: object) -> object:
            if isinstance(label, str):
                return by_spelling.get(class_key(label), label)
            if isinstance(label, int | float) and label in by_value:
                return self.classes[by_value[label]]
            return label

        return np.array([class_name(label) for label in labels.tolist()], dtype=object)

    def _scores(self, x: Any, accept_unfamiliar: bool = False) -> Iterator[Tensor]:
        if self.encoder:
            x = features_of(x, self.encoder, self.raw_columns, accept_unfamiliar=accept_unfamiliar)
        rows = self.form.rows(x, accept_unfamiliar=accept_unfamiliar)
        for batch in torch.split(rows, _BATCH):
            yield stored_models.answers(self.model, batch, self.form)


def net_contents(net: DrawnNet) -> Contents:
    """The net as a file holds it."""
    model, outputs = net.model, None
    if isinstance(model, nn.Sequential) and isinstance(last := model[-1], ClassScores):
        model, outputs = model[0], last.outputs
    facts = {
        "kind": "draw",
        "classes": net.classes,
        "encoder": net.encoder and asdict(net.encoder),
        "raw_columns": net.raw_columns,
        "outputs": outputs,
    }
    contents = Contents(facts).with_certificate(net.certificate)
    return contents.with_part("model", stored_models.model_contents(model, net.form, model))


def restore_net(contents: Contents, model: nn.Module | None) -> DrawnNet:
    """The net that `net_contents` gave these contents for."""
    facts, part = contents.facts, contents.part("model")
    net = stored_models.restore_model(part, model)
    if nesting_encoders(net):
        # It was certified without gradients, and would be another function with them.
        net.requires_grad_(False)
    stored_models.check_answers(part, net)
    return DrawnNet(
        net if facts["outputs"] is None else with_class_scores(net, facts["outputs"]),
        contents.certificate(),
        tuple(facts["classes"]),
        stored_models.form_of(part),
        facts["encoder"] and _encoder(facts["encoder"]),
        facts["raw_columns"] and tuple(facts["raw_columns"]),
    )


def with_class_scores(model: nn.Module, outputs: int) -> nn.Module:
    """For a model that gives one logit, or squeezes its output: one that gives (rows, classes)."""
    return nn.Sequential(model, ClassScores(outputs)).eval()


def _encoder(facts: dict[str, Any]) -> Encoder:
    columns = (
        (Categorical if "positions" in each else Numeric)(**each) for each in facts["columns"]
    )
    counts = facts.get("usual_faults")
    usual = None if counts is None else FaultCounts(**counts)
    return Encoder(tuple(columns), facts["ignored"], tuple(facts["notes"]), usual)
