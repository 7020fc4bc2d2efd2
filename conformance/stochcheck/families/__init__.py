"""Univariate laws, each declared once: for a law of its own, and as a component of mixtures."""
