"""A release's commands and seeds give the same numbers, and its certificates open."""

import json
import shlex

import numpy as np
import pytest

import pbcore
from pbcore.cli.main import main
from tests.released.pinned import FOLDER, RELEASES, pinned


@pytest.mark.parametrize(
    ("folder", "command", "released"),
    [(folder, *entry) for folder in RELEASES for entry in pinned(f"{folder}/commands").items()],
)
def test_a_command_gives_its_status_and_numbers(folder, command, released, capsys, monkeypatch):
    monkeypatch.chdir(FOLDER / folder)
    status, numbers = released
    assert main(shlex.split(command)) == status
    rest = capsys.readouterr().out
    for number in numbers:
        assert number in rest
        rest = rest.partition(number)[2]


def test_a_stored_certificate_loads_whole():
    text = (FOLDER / "certificate-format-1.json").read_text(encoding="utf-8")
    assert json.loads(pbcore.Certificate.from_json(text).to_json()) == json.loads(text)


@pytest.mark.parametrize(("name", "released"), pinned("datasets").items())
def test_a_seed_gives_the_same_data(name, released):
    data = pbcore.load_dataset(name, n=50, noise=0.3, seed=2)
    sums = [np.abs(x.astype(float)).sum() for x in (data.x_train, data.x_test)]
    assert sums == pytest.approx(released[:2], rel=1e-6)
    labels = int(data.y_train @ np.arange(len(data.y_train)))
    assert [labels, list(data.classes[:2]), data.reserved] == released[2:]


@pytest.mark.parametrize("released", pinned("runs").values(), ids=pinned("runs"))
def test_a_seed_gives_the_same_run(released):
    data = pbcore.load_dataset(released["data"], seed=3)
    run = pbcore.train(data.x_train, data.y_train, **released["keywords"])
    now, before = json.loads(run.certify().to_json()), dict(released["certificate"])
    for name in ("settings", "bound", "lam"):
        assert now.pop(name) == before.pop(name)
    del now["version"], before["version"]
    # Another processor or thread count rounds float32 sums differently. That moved these runs by
    # 1e-5 at most, and by 1e-2 the one whose learned prior has a noisy hidden layer.
    unsteady = released["keywords"].get("frozen") is False
    assert now == pytest.approx(before, rel=3e-2 if unsteady else 5e-4)
