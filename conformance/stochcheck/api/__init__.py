"""The suite from Python: `stochcheck.run`, `stochcheck.tests` and `stochcheck.assert_follows`."""
