"""The engine behind `train`: nets of one hidden layer, whose risk can be exact."""
