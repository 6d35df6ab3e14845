"""A prior whose features, regularisation, noise and λ are all chosen on its own rows.

None of those rows certifies, so none of these choices costs any δ. The prior's mean is a blend of
the best few ridge regressions. Its noise, like the posterior's, lies in a few dozen directions.
"""

import math
from collections.abc import Iterator, Sequence

import torch
from torch import Tensor

from pbcore.theory.bounds.catoni import catoni_best_lambda
from pbcore.training.builtin import ridge
from pbcore.training.builtin.network import GaussianLayer, Network
from pbcore.training.builtin.ridge import FeatureMap, RidgeFit
from pbcore.training.builtin.rows import LARGEST_PRECISE_INPUT, LabelledRows
from pbcore.training.recipes import Recipe
from pbcore.training.scores import mistakes

#: Each γ of a kernel e^(−γ·distance²), for rows at a mean square distance of 1 from their centre.
#: 0 stands for the inputs alone.
_BANDWIDTHS = (0.0, 0.1, 0.3, 1.0, 3.0)
#: All candidates are tried on this many rows, and only the best on the rest.
_TRIAL_ROWS = 600
_MOST_BLENDED = 4
#: A candidate whose loss is higher by this many nats weighs 1/e as much in the blend.
_BLEND_NATS = 4.0
_DIRECTIONS = 32
#: An input reaches the output through a unit so gently sloped that the activation leaves it linear.
_SLOPE = 0.003
#: The prior's σ along each direction, as a share of the ridge's own σ times the scores' size.
#: At this share drawn nets err almost like their mean. More noise did not repay its errors.
_NOISE = 0.1
#: The KL that λ is chosen for.
_EXPECTED_KL = 0.2


def _metrics(u: Tensor, y: Tensor, deviation: Tensor) -> Iterator[Tensor]:
    """Matrices that map standardised inputs to a space in which distance may tell classes apart."""
    _, group, counts = torch.unique(y, return_inverse=True, return_counts=True)
    centres = u.new_zeros(len(counts), u.shape[1]).index_add_(0, group, u) / counts[:, None]
    between, within = centres[group].square().mean(0), u - centres[group]
    # The inputs as they came.
    yield deviation.diag()
    # Each input by how well it separates the classes alone.
    relevance = between / (within.square().mean(0) + 0.05)
    yield (relevance + 0.1 * relevance.mean()).sqrt().diag()
    # Whitened within the classes, as in linear discriminant analysis. The fewer rows there are
    # for each input, the less their covariance is trusted.
    shrinkage = min(1.0, max(0.02, u.shape[1] / len(u)))
    within = within * deviation
    values, vectors = torch.linalg.eigh(within.T @ within)
    yield deviation[:, None] * vectors * (values + shrinkage * values.mean() + 1e-12).rsqrt()


def _features(
    recipe: Recipe, metric: Tensor, bandwidth: float, units: int, generator: torch.Generator
) -> FeatureMap:
    """Random Fourier features (Rahimi and Recht 2007), a sine and a cosine of each frequency."""
    units = units if bandwidth else 0
    pairs = math.ceil(units / 2)
    frequencies = torch.randn(len(metric), pairs, generator=generator, dtype=torch.float64)
    phases = math.pi * (torch.rand(pairs, generator=generator, dtype=torch.float64) - 0.75)
    weights = metric @ frequencies * math.sqrt(2 * bandwidth)
    return FeatureMap(
        recipe.activation,
        metric * (0.3 if bandwidth else 1.0),
        weights.repeat(1, 2)[:, :units],
        torch.cat([phases, phases + math.pi / 2])[:units],
    )


def _best_fits(
    recipe: Recipe,
    u: Tensor,
    y: Tensor,
    deviation: Tensor,
    classes: int,
    generator: torch.Generator,
) -> list[RidgeFit]:
    """The fits to blend, the best first."""
    few_u, few_y = u[:_TRIAL_ROWS], y[:_TRIAL_ROWS]
    units = min(max(1, recipe.width // _MOST_BLENDED), max(200, 4 * len(few_y)))
    trials = []
    for metric in _metrics(u[: 10 * _TRIAL_ROWS], y[: 10 * _TRIAL_ROWS], deviation):
        metric = metric * ((few_u @ metric).square().sum(1).mean() + 1e-30).rsqrt()
        for bandwidth in _BANDWIDTHS:
            features = _features(recipe, metric, bandwidth, units, generator)
            trials.append((ridge.fit(features, few_u, few_y, classes), metric, bandwidth))
    trials.sort(key=lambda trial: trial[0].loss)
    if len(y) <= _TRIAL_ROWS:
        return [fit for fit, _, _ in trials[: min(_MOST_BLENDED, recipe.width)]]
    # More rows can bear a narrower kernel than the trial chose, and it takes all the width.
    _, metric, bandwidth = trials[0]
    units = min(recipe.width, len(y))
    finalists = [
        _features(recipe, metric, g, units, generator) for g in (bandwidth, 2 * bandwidth or 0.3)
    ]
    return [min((ridge.fit(each, u, y, classes) for each in finalists), key=lambda fit: fit.loss)]


def _as_output_weights(fits: Sequence[RidgeFit], at: int, columns: Tensor, rest: float) -> Tensor:
    """Weights on the features of `fits[at]`, as weights on all the hidden units and a bias."""
    features = fits[at].features
    linear, constant, own = columns.split_with_sizes(
        [len(features.linear), 1, len(features.phases)]
    )
    on_inputs = features.linear @ linear / _SLOPE
    on_units = [columns.new_zeros(len(fit.features.phases), columns.shape[1]) for fit in fits]
    on_units[at] = own * features.unit_scale
    return torch.cat([on_inputs, *on_units, constant - rest * on_inputs.sum(0)])


def _as_outputs(scores: Tensor) -> Tensor:
    """Two classes take one output."""
    return scores.diff(dim=1) / 2 if scores.shape[1] == 2 else scores


def _require_single_precision(centre: Tensor, deviation: Tensor) -> None:
    """The hidden layer subtracts each column's centre, and rounding must not swamp what is left."""
    column = int((centre.abs() / deviation).argmax())
    if centre[column].abs() > LARGEST_PRECISE_INPUT * deviation[column]:
        raise ValueError(
            f"Column {column} of x lies near {centre[column]:.8g} and varies too little for single "
            "precision, in which the net runs. Leave it out, or subtract a constant from it."
        )


def tuned_prior(
    recipe: Recipe,
    rows: LabelledRows,
    classes: int,
    *,
    n: int,
    delta: float,
    generator: torch.Generator,
) -> tuple[Network, float]:
    """The prior that `rows` call for, for a certificate on `n` other rows.

    With it comes Catoni's λ, the best for the error on left-out rows.
    """
    x, y = rows.take(torch.randperm(len(rows), generator=generator).numpy())
    u = x.double()
    centre, variance = u.mean(0), u.var(0, correction=0)
    # The floor keeps an input that hardly varies in these rows from being blown up in others.
    deviation = (variance + 0.05 * variance.median() + 1e-6 * variance.mean()).sqrt()
    deviation = deviation.masked_fill(deviation == 0, 1.0)
    _require_single_precision(centre, deviation)
    u = u.sub_(centre).div_(deviation)
    fits = _best_fits(recipe, u, y, deviation, classes, generator)
    losses = torch.tensor([fit.loss for fit in fits], dtype=torch.float64)
    shares = (-losses / _BLEND_NATS).softmax(0)

    # A ReLU is linear only above 0, so its linear units rest at 1.
    rest = float(recipe.activation == "relu")
    slopes = [
        _SLOPE * torch.eye(len(centre), dtype=torch.float64),
        *(f.features.weights for f in fits),
    ]
    weights = torch.cat(slopes, 1).T / deviation
    phases = torch.cat([torch.full_like(centre, rest), *(fit.features.phases for fit in fits)])
    hidden = torch.cat([weights, (phases - weights @ centre)[:, None]], 1).float()
    std = None
    if not recipe.frozen:
        std = torch.full_like(hidden, recipe.prior_std)
        std[: len(centre)] *= _SLOPE

    mean = sum(
        share * _as_output_weights(fits, at, _as_outputs(fit.weights), rest)
        for at, (share, fit) in enumerate(zip(shares, fits, strict=True))
    )
    assert isinstance(mean, Tensor)
    uncertainty = _as_output_weights(fits, 0, fits[0].uncertainty[:, :_DIRECTIONS], rest)
    left_out = torch.tensordot(shares, torch.stack([fit.left_out for fit in fits]), 1)
    # The first directions are the mean's own outputs, which get next to no noise.
    directions, outputs = torch.cat([mean, uncertainty], 1).float(), mean.shape[1]
    along = torch.eye(outputs, directions.shape[1])
    size = _as_outputs(left_out).square().mean().sqrt().item() + 1e-3
    noise = torch.full_like(along, _NOISE * size)
    noise[:, :outputs] = 1e-3
    layers = GaussianLayer(hidden, std), directions, GaussianLayer(along, noise)

    # Laplace's rule keeps λ finite when no left-out row is wrong.
    error = (int(mistakes(left_out, fits[0].labels).sum()) + 1) / (len(left_out) + 2)
    lam = catoni_best_lambda(empirical_risk=error, kl=_EXPECTED_KL, n=n, delta=delta)
    return Network(recipe.activation, 1.0, *layers), float(lam)
