"""Formulas that users type: reading them, and trying to break them."""
