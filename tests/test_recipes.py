import math
import subprocess
import sys

import pytest

from pbcore.recipes import ACTIVATIONS, OBJECTIVES, RECIPES, customised


@pytest.mark.parametrize("recipe", RECIPES)
def test_a_recipe_without_overrides_is_its_row_of_the_table(recipe):
    assert customised(recipe) == RECIPES[recipe]
    assert RECIPES[recipe].objective in OBJECTIVES
    assert RECIPES[recipe].activation in ACTIVATIONS


def test_an_override_of_zero_or_false_is_not_taken_for_none():
    recipe = customised("learned_prior", kl_weight=0, frozen=False)
    assert (recipe.kl_weight, recipe.frozen) == (0, False)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("width", 0),
        ("width", 2.5),
        ("width", [8, 16]),
        ("prior_std", 0),
        ("prior_std", math.nan),
        ("kl_weight", -1),
        ("learning_rate", math.inf),
        ("learning_rate", "fast"),
        ("epochs", 0),
        ("objective", "hinge"),
        ("activation", ""),
        ("frozen", "no"),
    ],
)
def test_a_bad_setting_is_named_with_its_value(name, value):
    with pytest.raises(ValueError, match=f"^{name} ") as error:
        customised("bound", **{name: value})
    assert repr(value) in str(error.value)


def test_an_unknown_recipe_lists_the_known_ones():
    with pytest.raises(ValueError, match=r"'best'.*learned_prior"):
        customised("best")


@pytest.mark.parametrize("recipe", ["learned_prior", "dziugaite_roy"])
def test_each_of_two_phases_gets_an_epoch(recipe):
    assert customised(recipe, epochs=2).first_phase_epochs == 1
    with pytest.raises(ValueError, match="two phases"):
        customised(recipe, epochs=1)


@pytest.mark.parametrize("objective", OBJECTIVES)
def test_only_catoni_has_a_lambda(objective):
    recipe = customised("bound", objective=objective)
    assert (recipe.lam(140) is not None) == (recipe.bound == "catoni") == (objective == "catoni")


def test_recipes_and_certificates_load_without_heavy_libraries():
    code = (
        "import sys, pbcore.recipes, pbcore.certificate;"
        "assert not {'torch', 'sklearn', 'streamlit'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
