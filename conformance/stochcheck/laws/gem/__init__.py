"""GEM stick-breaking: the weights of a Dirichlet process."""
