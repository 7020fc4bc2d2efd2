"""Compiled building blocks that know no law: special functions, random streams, interpolation, threads."""
