"""Saved files open whole. Each release wrote the folder of its name: never edit those."""

import json

import numpy as np
import pandas as pd
import pytest
import safetensors
import torch
from torch import nn

import pbcore
from tests.released.pinned import FOLDER, pinned
from tests.training.models import Custom

FILES = FOLDER / "1.1.0"
NUMBERS = pinned("1.1.0/numbers")
POINTS = torch.tensor([[-1.0, 0.5], [0.2, -0.3], [1.5, 0.1], [0.0, 1.0]])
TOKENS = torch.tensor([[0, 4], [3, 3], [2, 1]])
#: Gaps, another spelling, a rare and an unseen category, and the columns in another order.
TABLE = pd.DataFrame(
    {
        "colour": ["RED.", "blue", "rare 1", "unseen", None],
        "id": ["a", "b", "c", "d", "e"],
        "size": ["1,5", "9,25", None, "1.000,5", "-2"],
    }
)


def token_model():
    """A model that a file cannot describe."""
    return Custom(lambda x, a, b: b(a(x).sum(1)), nn.Embedding(5, 2), nn.Linear(2, 3))


def rectified_model(first=nn.ReLU):
    """A model that a file can describe. Its first layer leaves positive rows as they are."""
    return nn.Sequential(first(), nn.Linear(2, 4), nn.Tanh(), nn.Linear(4, 2))


def checkpoint_posterior():
    model = nn.Linear(2, 1)
    model.load_state_dict({"weight": torch.tensor([[0.5, -2.0]]), "bias": torch.tensor([0.25])})
    return pbcore.GaussianPosterior(model, prior_std=0.5, prior_is_independent=True)


#: Each file, and the rows that it is tried on.
ROWS = {
    "1.1.0/run-learned-prior": POINTS,
    "1.1.0/run-frozen": POINTS,
    "1.1.0/model": POINTS,
    "1.1.0/draw-own-class": TOKENS,
    "1.1.0/draw-table": TABLE,
    "1.2.0/run-frozen": POINTS,
    "1.2.0/model": POINTS,
    "1.2.0/draw-own-class": TOKENS,
    "1.2.0/draw-table": TABLE,
}


def flat(values):
    return torch.as_tensor(values).flatten().tolist()


def numbers(thing, x):
    """What a user can read from a drawn net, a run or a certified model."""
    found = {"certificate": thing.certificate.value}
    if isinstance(thing, pbcore.DrawnNet):
        found["labels"] = thing.predict(x).tolist()
        return found | {"scores": flat(torch.cat(list(thing._scores(x))))}
    found |= {f"draw {name}": each for name, each in numbers(thing.certify_draw(), x).items()}
    found |= {"holdout": thing.holdout_bound(), "mean bound": thing.certificate.mean_bound}
    found |= {"mean": flat(thing.mean()(x)), "sample": flat(thing.sample(1)(x))}
    if not isinstance(thing, pbcore.CertifiedModel):
        found |= {"classes": list(thing.classes), "epoch": thing.epoch}
        found["prior"] = flat(thing.sampled_scores(x, 1, prior=True))
        for w in thing.weights():
            found[w.name] = [w.mean.sum(), w.std.sum(), w.moving, w.narrowing]
    return found


def opened(path):
    return pbcore.load(path, model=token_model() if path.stem == "draw-own-class" else None)


@pytest.mark.parametrize("name", ROWS)
def test_a_file_gives_its_numbers_and_does_so_when_saved_again(name, tmp_path):
    path = FOLDER / f"{name}.safetensors"
    again, stored = tmp_path / path.name, pinned(f"{path.parent.name}/numbers")[path.stem]
    opened(path).save(again)
    for each in (path, again):
        found = numbers(opened(each), ROWS[name])
        assert found.keys() == stored.keys()
        for key, released in stored.items():
            # The nets are in single precision, which another processor rounds differently.
            rounded = np.asarray(released).dtype.kind == "f"
            expected = pytest.approx(released, rel=1e-4, abs=1e-4) if rounded else released
            assert found[key] == expected, key


@pytest.mark.parametrize("name", ROWS)
def test_a_files_certificate_loads_whole(name):
    path = FOLDER / f"{name}.safetensors"
    with safetensors.safe_open(path, "pt") as file:
        text = json.loads(file.metadata()["pbcore"])["certificate"]
    assert json.loads(opened(path).certificate.to_json()) == json.loads(text)


def test_a_model_without_its_first_relu_is_refused_though_the_files_rows_are_positive():
    path = FOLDER / "1.2.0/model.safetensors"
    pbcore.load(path, model=rectified_model())
    with pytest.raises(ValueError, match="answers differently"):
        pbcore.load(path, model=rectified_model(nn.Identity))


def test_a_saved_run_still_matches_columns_by_name():
    run = opened(FILES / "run-learned-prior.safetensors")
    swapped = pd.DataFrame({"up": POINTS[:, 1], "across": POINTS[:, 0]})
    released = NUMBERS["run-learned-prior"]
    assert flat(run.mean_scores(swapped)) == pytest.approx(released["mean"], abs=1e-4)
    assert run.certify_draw().predict(swapped).tolist() == released["draw labels"]


def test_a_drawn_nets_certificate_loads_whole():
    text = (FILES / "certificate-format-2.json").read_text(encoding="utf-8")
    certificate = pbcore.Certificate.from_json(text)
    assert certificate.covers == "draw" and json.loads(certificate.to_json()) == json.loads(text)


def test_a_posteriors_checkpoint_loads_onto_its_prior():
    posterior, released = checkpoint_posterior(), NUMBERS["checkpoint"]
    posterior.load_state_dict({name: torch.tensor(v) for name, v in released["state"].items()})
    assert posterior.kl().item() == pytest.approx(released["kl"])
    assert flat(posterior.mean()(POINTS)) == pytest.approx(released["mean"])
