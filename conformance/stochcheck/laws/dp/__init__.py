"""The Dirichlet process: a random discrete distribution."""
