"""The mathematics: bounds, divergences and their inverses. It needs NumPy and SciPy alone."""
