"""The Dirichlet process: its stick-breaking weights, and its partitions as a Chinese restaurant."""

from stochref.dirichlet.restaurant import crp_logpmf, crp_rng, dp_expected_clusters
from stochref.dirichlet.sticks import dp_random_measure, gem_rng

__all__ = ["crp_logpmf", "crp_rng", "dp_expected_clusters", "dp_random_measure", "gem_rng"]
