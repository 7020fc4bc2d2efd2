"""The ten families, each a distribution and an estimator."""
