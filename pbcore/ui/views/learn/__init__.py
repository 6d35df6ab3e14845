"""Learn: six lessons, from training error to reading a certificate."""
