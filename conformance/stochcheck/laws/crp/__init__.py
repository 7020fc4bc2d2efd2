"""The Chinese restaurant process: the clustering that a Dirichlet process makes."""
