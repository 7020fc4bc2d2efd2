"""Plausible mistakes, each replacing one operation of the reference."""
