"""Imports run one way: pages → ui → figures → training → mathematics."""

import ast
import subprocess
import sys

import pytest

import pbcore
from tests.serving import ROOT

#: Lowest first, each with the libraries that it is the first to be allowed.
LAYERS = {
    "mathematics": {"numpy", "scipy"},
    "training": {"torch", "sklearn"},
    "figures": {"plotly"},
    "ui": {"streamlit", "starlette"},
    "entry": set(),
}
SOURCES = [ROOT / "app.py", *ROOT.glob("pages/*.py"), *ROOT.glob("pbcore/**/*.py")]


def rank(module):
    top, second = [*module.split("."), ""][:2]
    for position, libraries in enumerate(LAYERS.values()):
        if top in libraries:
            return position
    if top in ("app", "pages") or second in ("cli", "__main__"):
        return list(LAYERS).index("entry")
    assert top == "pbcore" or top in sys.stdlib_module_names, f"{module} is not a dependency"
    return list(LAYERS).index(second) if second in LAYERS else 0


def imported(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_no_module_imports_from_a_layer_above_it():
    upward = {
        (module, target.rpartition(".")[0] or target)
        for path in SOURCES
        for module in [".".join(path.relative_to(ROOT).with_suffix("").parts)]
        for target in imported(path)
        if rank(target) > rank(module)
    }
    assert upward == {("pbcore.__init__", "pbcore.training")}


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("import pbcore", "torch sklearn streamlit"),
        ("import pbcore.ui.settings.train, pbcore.tables.reader", "torch sklearn streamlit"),
        ("import app, runpy; runpy.run_path('pages/compare.py')", "torch sklearn"),
    ],
)
def test_heavy_libraries_stay_unloaded(code, unwanted):
    report = f"{code}; import sys; print(*sys.modules)"
    run = subprocess.run([sys.executable, "-c", report], cwd=ROOT, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    assert not set(run.stdout.split()) & set(unwanted.split())


def test_every_public_name_exists_and_is_in_the_manual():
    manual = (ROOT / "docs" / "library.md").read_text(encoding="utf-8")
    assert [name for name in pbcore.__all__ if not hasattr(pbcore, name)] == []
    assert [name for name in pbcore.__all__ if f"`{name}" not in manual] == []
