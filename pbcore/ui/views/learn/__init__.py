"""Learn: short lessons on KL, the Gibbs posterior, δ and the alternatives."""
