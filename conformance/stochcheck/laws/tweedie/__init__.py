"""The Tweedie law for 1 < p < 2: a Poisson number of Gamma jumps."""
