"""A net of one hidden layer whose weights are Gaussian: a prior, or a posterior."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from pbcore.training.modules import Sine
from pbcore.training.noise import noise_like
from pbcore.training.recipes import risk_is_exact
from pbcore.training.scores import class_scores


def _tanh(values: Tensor) -> Tensor:
    # On a CPU this takes under half the time of torch.tanh, which was most of a frame.
    half = (2 * values).sigmoid_()
    return (2 * half if half.requires_grad else half.mul_(2)).sub_(1)


ACTIVATION_FUNCTIONS: Mapping[str, Callable[[Tensor], Tensor]] = {
    "tanh": _tanh,
    "relu": torch.relu,
    "sine": torch.sin,
}
_ACTIVATION_MODULES = {"tanh": nn.Tanh, "relu": nn.ReLU, "sine": Sine}


@dataclass(frozen=True, eq=False)
class GaussianLayer:
    """One independent Gaussian over the weights of each unit. The bias is a weight like any."""

    #: (units, inputs)
    mean: Tensor
    #: (units, inputs − k): the σ of all but the first k weights. None for a frozen layer.
    std: Tensor | None = None
    #: (units, k, k): a Cholesky factor of the covariance of the first k weights.
    block: Tensor | None = None

    def moments(self, inputs: Tensor) -> tuple[Tensor, Tensor]:
        """The mean and variance of each unit's output, which is Gaussian given the inputs."""
        assert self.std is not None
        mean = inputs @ self.mean.T
        if self.block is None:
            return mean, inputs.square() @ self.std.square().T
        k = self.block.shape[1]
        variance = inputs[:, k:].square() @ self.std.square().T
        return mean, variance + (inputs[:, :k] @ self.block).square().sum(2).T

    def draw(self, generator: torch.Generator) -> Tensor:
        """One explicit draw of all the weights."""
        if self.std is None:
            return self.mean
        noise = noise_like(self.mean, generator)
        if self.block is None:
            return self.mean + self.std * noise
        k = self.block.shape[1]
        leading = (self.block @ noise[:, :k, None])[:, :, 0]
        return self.mean + torch.cat([leading, self.std * noise[:, k:]], 1)

    def to(self, dtype: torch.dtype) -> "GaussianLayer":
        std, block = (None if part is None else part.to(dtype) for part in (self.std, self.block))
        return GaussianLayer(self.mean.to(dtype), std, block)

    @property
    def nbytes(self) -> int:
        return sum(part.nbytes for part in (self.mean, self.std, self.block) if part is not None)


@dataclass(frozen=True, eq=False)
class Network:
    """x → activation(hidden · (x·input_scale, 1)) → output · (that, 1)·projection.

    A single output unit means two classes: the second wins where it is positive.
    """

    activation: str
    input_scale: float
    hidden: GaussianLayer
    #: The basis that the output weights are in: a multiple of a complete orthogonal matrix, or a
    #: few directions that the prior's own rows chose.
    projection: Tensor | None
    output: GaussianLayer

    @property
    def frozen(self) -> bool:
        return self.hidden.std is None

    @property
    def classes(self) -> int:
        return max(2, len(self.output.mean))

    @property
    def exact(self) -> bool:
        """Whether the Gibbs risk has a closed form, so that no Monte Carlo is needed."""
        return risk_is_exact(frozen=self.frozen, classes=self.classes)

    @property
    def row_cost(self) -> int:
        """Roughly the multiplications that one row takes. It sizes batches and subsamples."""
        rotation = 0 if self.projection is None else self.projection.numel()
        block = 0 if self.output.block is None else self.output.block.numel()
        return 2 * (self.hidden.mean.numel() + self.output.mean.numel()) + rotation + 4 * block

    @property
    def nbytes(self) -> int:
        rotation = 0 if self.projection is None else self.projection.nbytes
        return self.hidden.nbytes + self.output.nbytes + rotation

    def to(self, dtype: torch.dtype) -> "Network":
        projection = None if self.projection is None else self.projection.to(dtype)
        hidden, output = self.hidden.to(dtype), self.output.to(dtype)
        return Network(self.activation, self.input_scale, hidden, projection, output)

    def as_certified(self) -> "Network":
        """The net in the precision that its risk is measured in, and so must predict in."""
        return self.to(torch.float64 if self.exact else torch.float32)

    def inputs(self, x: Tensor) -> Tensor:
        return functional.pad(x.to(self.hidden.mean.dtype) * self.input_scale, (0, 1), value=1.0)

    def preactivations(self, x: Tensor) -> tuple[Tensor, Tensor | None]:
        """The mean and σ of each hidden unit's input. A frozen layer has no σ."""
        if self.frozen:
            return self.inputs(x) @ self.hidden.mean.T, None
        mean, variance = self.hidden.moments(self.inputs(x))
        return mean, variance.sqrt()

    def activate(self, preactivations: Tensor) -> Tensor:
        return ACTIVATION_FUNCTIONS[self.activation](preactivations)

    def features(self, activations: Tensor) -> Tensor:
        """What the output layer sees."""
        if self.projection is None:
            return functional.pad(activations, (0, 1), value=1.0)
        return torch.addmm(self.projection[-1], activations, self.projection[:-1])

    def output_moments(self, preactivations: Tensor) -> tuple[Tensor, Tensor]:
        """The mean and variance of each output, with the output layer integrated out."""
        return self.output.moments(self.features(self.activate(preactivations)))

    def read_out(self, activations: Tensor, weights: Tensor) -> Tensor:
        """The outputs under given output weights. Rotating those is cheaper than every row."""
        if self.projection is not None:
            weights = weights @ self.projection.T
        return functional.linear(activations, weights[:, :-1], weights[:, -1])

    def mean_outputs(self, x: Tensor) -> Tensor:
        return self.read_out(self.activate(self.inputs(x) @ self.hidden.mean.T), self.output.mean)

    def drawn_outputs(self, x: Tensor, generator: torch.Generator) -> Iterator[Tensor]:
        """The outputs under one explicit draw of all weights after another, shared by the rows."""
        inputs, activations = self.inputs(x), None
        while True:
            # A frozen layer is the same in every draw, and is nearly all of a wide net's work.
            if activations is None or not self.frozen:
                activations = self.activate(inputs @ self.hidden.draw(generator).T)
            yield self.read_out(activations, self.output.draw(generator))

    def as_module(self, generator: torch.Generator | None = None) -> nn.Module:
        """One draw of the weights, or else their means, as plain layers with a score a class."""
        net = self.to(torch.float64)
        hidden, output = (
            layer.draw(generator) if generator else layer.mean for layer in (net.hidden, net.output)
        )
        hidden = torch.cat([hidden[:, :-1] * self.input_scale, hidden[:, -1:]], 1)
        output = class_scores((output if net.projection is None else output @ net.projection.T).T).T
        activation = _ACTIVATION_MODULES[self.activation]()
        return nn.Sequential(_dense(hidden), activation, _dense(output)).eval()


def _dense(weights: Tensor) -> nn.Linear:
    """A layer in single precision. The last column is its bias."""
    layer = nn.Linear(weights.shape[1] - 1, len(weights), device="meta")
    layer.weight = nn.Parameter(weights[:, :-1].float().contiguous())
    layer.bias = nn.Parameter(weights[:, -1].float().contiguous())
    return layer


def add_noise(mean: Tensor, std: Tensor | None, generator: torch.Generator) -> Tensor:
    """Local reparameterisation: in a dense layer, the law of a new weight draw for each row."""
    return mean if std is None else torch.addcmul(mean, std, noise_like(mean, generator))
