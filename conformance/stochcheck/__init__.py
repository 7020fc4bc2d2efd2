"""A conformance suite for statistical code."""
