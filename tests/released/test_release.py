"""Programs, commands, links and files made with a release keep working."""

import dataclasses
import inspect
import json
import pkgutil
import shlex
import subprocess
import sys

import numpy as np
import pytest

import pbcore
from pbcore.cli import main
from pbcore.ui.notebook import figures
from pbcore.ui.views.pages import PAGES
from tests.released.pinned import FOLDER, RELEASES, of_every_release, pinned


def found(path):
    """The object at `path`. A field of a dataclass counts, though it is no class attribute."""
    owner, _, member = path.rpartition(".")
    if ":" in owner and dataclasses.is_dataclass(kind := pkgutil.resolve_name(owner)):
        return kind.__dataclass_fields__.get(member) or getattr(kind, member)
    return pkgutil.resolve_name(path)


#: Names that were removed on purpose. The changelog has the upgrade step for each.
REMOVED = {"pbcore:PriorWarning"}


@pytest.mark.parametrize(
    ("path", "released"),
    [entry for entry in of_every_release("signatures") if entry[0] not in REMOVED],
)
def test_a_public_name_still_takes_every_call_that_it_took(path, released):
    thing = found(path)
    if released is None:
        return
    now = dict(inspect.signature(thing).parameters)
    now.pop("self", None)
    positions = list(now)
    for position, (name, kind, *default) in enumerate(released):
        parameter = now.pop(name)
        assert parameter.kind.name == kind
        assert kind == "KEYWORD_ONLY" or positions[position] == name
        # A certificate's version is that of whichever release issues it.
        default = [repr(pbcore.__version__)] if name == "version" else default
        assert not default or repr(parameter.default) == default[0]
    required = [p for p in now.values() if p.default is p.empty and p.kind is not p.VAR_KEYWORD]
    assert required == []


def test_the_recipes_are_an_attribute_of_the_package():
    code = "import pbcore; pbcore.train; assert pbcore.recipes.RECIPES['bound'].width == 64"
    subprocess.run([sys.executable, "-c", code], check=True)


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


@pytest.mark.parametrize(("parameter", "released"), of_every_release("parameters"))
def test_a_link_parameter_takes_its_default_options_and_limits(parameter, released):
    path, _, name = parameter.partition("?")
    page = PAGES[path or "compare"]
    for text in released:
        assert page.read({name: text}).problems == {}


@pytest.mark.parametrize(("link", "released"), of_every_release("links"))
def test_a_link_gives_its_figures(link, released):
    assert set(figures("/" + link)) >= set(released["figures"])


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
