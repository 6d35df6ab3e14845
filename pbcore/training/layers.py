"""The textbook PAC-Bayes net, as ordinary torch modules for a training loop of your own."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from pbcore.theory.validation import Domain, one_number
from pbcore.training.noise import noise_like

_SIZE = Domain(1, 2**31, "be a whole number, 1 or more", "It counts units.", whole=True)
PRIOR_STD = Domain(1e-30, 1e30, "be a finite number above 0", "It is the prior's σ.")


def standard_kl(mean: Tensor, log_std: Tensor) -> Tensor:
    """KL(N(mean, diag e^(2·log_std)) ‖ N(0, I)), summed over all weights.

    It takes log σ and uses expm1, so it is exactly 0 at the prior and finite for a tiny σ.
    """
    return 0.5 * mean.square().sum() + (0.5 * torch.expm1(2 * log_std) - log_std).sum()


def standard_log_ratio(point: Tensor, noise: Tensor, log_std: Tensor) -> float:
    """log (dQ/dP) at point = mean + L·noise, for P = N(0, I) and L with the diagonal e^log_std.

    The net that is handed over has these weights rounded to its own precision. That rounding is
    one fixed function of the point, so the ratio at the point itself is the one that a bound needs.
    """
    return (0.5 * (point.square() - noise.square()) - log_std).sum().item()


class PACBayesLinear(nn.Module):
    """A dense layer with an independent Gaussian posterior on each weight and bias.

    Weight means start at 0.01·N(0, 1), bias means at 0 and every log σ at −3.

    Parameters
    ----------
    in_features, out_features
        The sizes of an input row and of an output row.
    prior_std
        The σ of the prior N(0, prior_std²) on every weight and bias. Fix it before seeing the data.
    generator
        The source of the initial means. The default is torch's global one.

    Examples
    --------
    >>> layer = PACBayesLinear(2, 3)
    >>> layer(torch.ones(5, 2)).shape
    torch.Size([5, 3])
    >>> round(layer.kl().item())
    23
    """

    def __init__(
        self,
        in_features: int,
        out_features: int,
        prior_std: float = 1.0,
        *,
        generator: torch.Generator | None = None,
    ) -> None:
        super().__init__()
        self.in_features = int(one_number("in_features", in_features, _SIZE))
        self.out_features = int(one_number("out_features", out_features, _SIZE))
        self.prior_std = one_number("prior_std", prior_std, PRIOR_STD)
        shape = (self.out_features, self.in_features)
        self.weight_mean = nn.Parameter(0.01 * torch.randn(shape, generator=generator))
        self.weight_log_std = nn.Parameter(torch.full(shape, -3.0))
        self.bias_mean = nn.Parameter(torch.zeros(self.out_features))
        self.bias_log_std = nn.Parameter(torch.full((self.out_features,), -3.0))

    def forward(
        self, x: Tensor, sample: bool = True, generator: torch.Generator | None = None
    ) -> Tensor:
        """The output for `x` under one draw of the weights, shared by the whole batch.

        The noise comes from `generator`, or from torch's global one. With `sample=False` the
        weights are their means.
        """
        weight: Tensor = self.weight_mean
        bias: Tensor = self.bias_mean
        if sample:
            weight = weight + self.weight_log_std.exp() * noise_like(weight, generator)
            bias = bias + self.bias_log_std.exp() * noise_like(bias, generator)
        return functional.linear(x, weight, bias)

    def kl(self) -> Tensor:
        """KL(posterior ‖ prior) in nats, summed over weights and biases."""
        mean = torch.cat([self.weight_mean.flatten(), self.bias_mean])
        log_std = torch.cat([self.weight_log_std.flatten(), self.bias_log_std])
        return standard_kl(mean / self.prior_std, log_std - math.log(self.prior_std))

    def extra_repr(self) -> str:
        """The sizes and the prior's σ, for printing."""
        return f"{self.in_features}, {self.out_features}, prior_std={self.prior_std}"


class PACBayesNet(nn.Module):
    """Two `PACBayesLinear` layers with a ReLU between them, for a training loop of your own.

    Parameters
    ----------
    in_features, width, classes
        The numbers of inputs, of hidden units and of scores, one for each class.
    prior_std
        The σ of the prior N(0, prior_std²) on every weight and bias. Fix it before seeing the data.
    generator
        The source of the initial means. The default is torch's global one.

    Examples
    --------
    >>> import torch
    >>> net = PACBayesNet()
    >>> x, y = torch.ones(5, 2), torch.zeros(5, dtype=torch.int64)
    >>> loss = torch.nn.functional.cross_entropy(net(x), y) + 0.01 * net.kl() / len(x)
    >>> loss.backward()
    """

    def __init__(
        self,
        in_features: int = 2,
        width: int = 20,
        classes: int = 2,
        prior_std: float = 1.0,
        *,
        generator: torch.Generator | None = None,
    ) -> None:
        super().__init__()
        one_number("width", width, _SIZE)
        one_number("classes", classes, _SIZE)
        self.hidden = PACBayesLinear(in_features, width, prior_std, generator=generator)
        self.output = PACBayesLinear(width, classes, prior_std, generator=generator)

    def forward(
        self, x: Tensor, sample: bool = True, generator: torch.Generator | None = None
    ) -> Tensor:
        """The scores for `x` under one draw of the weights, shared by the whole batch.

        The noise comes from `generator`, or from torch's global one. With `sample=False` the
        weights are their means.
        """
        scores: Tensor = self.output(self.hidden(x, sample, generator).relu(), sample, generator)
        return scores

    def kl(self) -> Tensor:
        """KL(posterior ‖ prior) in nats, summed over both layers."""
        return self.hidden.kl() + self.output.kl()
