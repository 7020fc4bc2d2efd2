"""Finite mixtures whose components may come from different families."""
