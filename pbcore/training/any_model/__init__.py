"""The engine behind `certify_model`: Gaussian noise on the weights of any torch classifier."""
