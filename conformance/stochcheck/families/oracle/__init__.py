"""Tails and quantiles from a log-density alone, in arithmetic that shares no code with any library judged."""
