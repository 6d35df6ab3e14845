"""Training and certifying nets: everything that uses torch or scikit-learn."""
