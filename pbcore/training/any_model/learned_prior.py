"""A prior learned on part of the examples, as Pérez-Ortiz, Rivasplata, Shawe-Taylor and
Szepesvári (2021) learn it. None of those examples certifies, so its σ is chosen there for free.
"""

import math
from dataclasses import dataclass, replace

import torch
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm

from pbcore.training.any_model.examples import Examples
from pbcore.training.any_model.measuring import Measurement
from pbcore.training.any_model.noisy_model import NoisyModel
from pbcore.training.noise import torch_stream
from pbcore.training.optimisers import require_finite, schedule
from pbcore.training.scores import class_scores
from pbcore.training.seeds import Stream

_LEAST_ROWS = 10
#: The share of the prior's examples that are kept from its training, to choose σ on.
_VALIDATION = 0.1
_RATE, _WEIGHT_DECAY = 0.004, 0.05
_HALVINGS, _DRAWS = 10, 8


@dataclass(frozen=True, eq=False)
class LearnedPrior:
    model: nn.Module
    std: float
    #: Its mean's error on the examples that were kept from its training.
    error: float


def split(examples: Examples, fraction: float, seed: int) -> tuple[Examples, Examples]:
    """The examples for the prior, and those that certify."""
    count = round(fraction * examples.n)
    if not _LEAST_ROWS <= count < examples.n:
        raise ValueError(
            f"prior_fraction must give the prior {_LEAST_ROWS} examples or more and leave some to "
            f"certify, got {fraction}, which is {count} of {examples.n}. Try 0.5, or more examples."
        )
    order = torch.randperm(examples.n, generator=torch_stream(seed, Stream.SPLIT))
    return examples.subset(order[:count]), examples.subset(order[count:])


def learn(
    start: Measurement, *, most_std: float, n: int, steps: int, seed: int, progress: bool
) -> LearnedPrior:
    """Train the model on `start.examples`, then halve σ from `most_std` until noise costs little.

    Little is a quarter of the standard error of a risk measured on the `n` rows that certify.
    """
    held = math.ceil(_VALIDATION * start.examples.n)
    rows = torch.arange(start.examples.n)
    validation = replace(start, examples=start.examples.subset(rows[:held]))
    model = _train_copy(
        replace(start, examples=start.examples.subset(rows[held:])), steps, seed, progress
    )
    errors = validation.errors(NoisyModel(model, most_std).as_module(start.posterior))
    error = (errors + 1) / (held + 2)
    allowed = errors / held + 0.25 * math.sqrt(error * (1 - error) / n)
    for halvings in range(_HALVINGS + 1):
        std = max(1e-6, most_std / 2**halvings)
        noisy = NoisyModel(model, std)
        generator = torch_stream(seed, Stream.PRIOR, 1, start.model.device)
        drawn = (noisy.as_module(start.posterior, generator) for _ in range(_DRAWS))
        if sum(map(validation.errors, drawn)) / (_DRAWS * held) <= allowed:
            break
    return LearnedPrior(model, std, error)


def _train_copy(start: Measurement, steps: int, seed: int, progress: bool) -> nn.Module:
    """Ordinary training of a copy, with its dropout on and its batch norm learning."""
    model, device = start.model.as_module(start.posterior), start.model.device
    model.train()
    examples, order = start.examples, torch_stream(seed, Stream.PRIOR)
    optimiser = torch.optim.AdamW(
        [w for w in model.parameters() if w.requires_grad], weight_decay=_WEIGHT_DECAY
    )
    # Dropout can draw only from the global generator, so that is seeded, and put back afterwards.
    with torch.random.fork_rng([device] if device.type == "cuda" else []):
        torch.default_generator.manual_seed(order.initial_seed() // 2)
        if device.type == "cuda":
            torch.cuda.default_generators[device.index].manual_seed(order.initial_seed() // 2)
        for step in tqdm(range(1, steps + 1), "Learning the prior", disable=not progress):
            size = max(2, min(start.batch_size, examples.n))
            x, y = examples.batch(
                torch.randint(examples.n, (size,), generator=order), start.interface.classes
            )
            outputs = model(start.interface.form.cast(x, start.model.dtype).clone())
            if not isinstance(outputs, Tensor):
                raise ValueError(
                    f"With prior_fraction, model must return scores in training mode too, got a "
                    f"{type(outputs).__name__}. Wrap it in a module that returns only the logits."
                )
            loss = functional.cross_entropy(class_scores(outputs.reshape(size, -1)), y)
            require_finite(loss, step, _RATE)
            optimiser.param_groups[0]["lr"] = _RATE * schedule(step / steps, warm_up=0.05)
            optimiser.zero_grad()
            loss.backward()  # type: ignore[no-untyped-call]
            optimiser.step()
    # A new copy, without whatever the forward passes left on this one.
    trained = start.model.as_module(start.posterior)
    trained.load_state_dict(model.state_dict())
    return trained
