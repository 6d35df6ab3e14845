"""The inputs that a bound needs in order to reach a target."""
