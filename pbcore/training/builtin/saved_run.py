"""A run of the built-in engine as a file holds it, and as it comes back."""

from collections.abc import Mapping, Sequence

import torch

from pbcore.certificates.certificate import Certificate
from pbcore.training.arrays import Columns
from pbcore.training.builtin.gaussian_net import GaussianNet
from pbcore.training.builtin.network import GaussianLayer, Network
from pbcore.training.classes import Classes
from pbcore.training.drawn import DrawnNet, restore_net
from pbcore.training.files import Contents
from pbcore.training.results import LayerWeights

_LAYERS, _MOMENTS = ("hidden", "output"), ("mean", "std", "block")


def run_contents(
    nets: Mapping[str, Network], classes: Classes, columns: Columns, layers: Sequence[LayerWeights]
) -> Contents:
    facts = {"kind": "run", "classes": classes.labels, "coded": classes.coded, "columns": columns}
    costs = {layer.name: (layer.moving, layer.narrowing) for layer in layers}
    arrays = {f"{w.name}.{n}": torch.tensor(getattr(w, n)) for w in layers for n in ("mean", "std")}
    whole = Contents(facts).with_part("weights", Contents(costs, arrays))
    for name, net in nets.items():
        tensors = {f"{a}.{b}": getattr(getattr(net, a), b) for a in _LAYERS for b in _MOMENTS}
        tensors["projection"] = net.projection
        present = {key: tensor for key, tensor in tensors.items() if tensor is not None}
        form = {"activation": net.activation, "input_scale": net.input_scale}
        whole = whole.with_part(name, Contents(form, present))
    return whole


def _restore_network(part: Contents) -> Network:
    tensors = part.tensors
    hidden, output = (
        GaussianLayer(tensors[f"{a}.mean"], tensors.get(f"{a}.std"), tensors.get(f"{a}.block"))
        for a in _LAYERS
    )
    return Network(**part.facts, hidden=hidden, projection=tensors.get("projection"), output=output)


class SavedRun(GaussianNet):
    """A run from `load`. It has all of `Run` that does not need the training rows.

    Examples
    --------
    >>> import pathlib, pbcore, tempfile
    >>> moons = pbcore.load_dataset("moons")
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "run.safetensors")
    ...     pbcore.train(moons.x_train, moons.y_train, epochs=20).save(path)
    ...     pbcore.load(path)
    <SavedRun at epoch 20>
    """

    def __init__(self, saved: Contents) -> None:
        facts = saved.facts
        self._saved, self._certificate = saved, saved.certificate()
        classes = Classes(tuple(facts["classes"]), facts["coded"])
        columns = facts["columns"] and tuple(facts["columns"])
        features = self._network().hidden.mean.shape[1] - 1
        super().__init__(classes, features, columns, self._certificate.seed)

    def __repr__(self) -> str:
        return f"<SavedRun at epoch {self.epoch}>"

    @property
    def epoch(self) -> int:
        """The steps of training behind it."""
        return int(str(self._certificate.settings["epoch"]))

    def certify(self) -> Certificate:
        return self._certificate

    def certify_draw(self) -> DrawnNet:
        return restore_net(self._saved.part("draw"), None)

    def weights(self) -> list[LayerWeights]:
        """Each noisy layer's weights against the prior, and its share of the KL."""
        part = self._saved.part("weights")
        arrays = {name: tensor.numpy().copy() for name, tensor in part.tensors.items()}
        return [
            LayerWeights(name, arrays[f"{name}.mean"], arrays[f"{name}.std"], *costs)
            for name, costs in part.facts.items()
        ]

    def _network(self, prior: bool = False) -> Network:
        return _restore_network(self._saved.part("prior" if prior else "posterior"))

    @property
    def _covers_mean(self) -> bool:
        return self._certificate.linear_in_weights

    def _contents(self) -> Contents:
        return self._saved
