"""Every public name explains itself in help()."""

import inspect
import re

import pytest

import pbcore
from pbcore import checking

PUBLIC = {
    name: getattr(module, name)
    for module in (pbcore, checking)
    for name in module.__all__
    if callable(getattr(module, name))
}
#: Users receive these and do not construct them, so their constructors need no description.
RESULTS = {
    "Counterexample",
    "Dataset",
    "ExperimentPlan",
    "LayerWeights",
    "Certificate",
    "CertifiedModel",
    "Checked",
    "Progress",
    "RowInputs",
    "RowResult",
    "Run",
    "SavedRun",
    "DrawnNet",
}
ERRORS = {"CopiedRows", "Diverged", "OutOfReach", "TableError", "TableWarning"}


def described_parameters(thing):
    """The names that head an entry in the Parameters section of a NumPy-style docstring."""
    section = inspect.getdoc(thing).partition("Parameters\n----------\n")[2].partition("\n\n")[0]
    headings = [line.partition(":")[0] for line in section.splitlines() if line[0] != " "]
    return set(re.findall(r"\w+", " ".join(headings)))


@pytest.mark.parametrize("name", PUBLIC)
def test_a_public_name_has_an_example(name):
    assert ">>>" in PUBLIC[name].__doc__


@pytest.mark.parametrize("name", sorted(PUBLIC.keys() - RESULTS - ERRORS))
def test_every_parameter_is_described_and_no_other(name):
    assert described_parameters(PUBLIC[name]) == set(inspect.signature(PUBLIC[name]).parameters)
