"""The statistics and the tolerances. Nothing here knows a law or a subject; docs/method.md has the proofs."""
