"""The table of recipes, under the name that programs import it by."""

from pbcore.training.objectives import OBJECTIVES
from pbcore.training.recipes import ACTIVATIONS, RECIPES, Phase, Recipe, customised

__all__ = ["ACTIVATIONS", "OBJECTIVES", "RECIPES", "Phase", "Recipe", "customised"]
