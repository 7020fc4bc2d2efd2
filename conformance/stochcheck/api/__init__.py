"""The suite from Python: `stochcheck.run`, `stochcheck.as_tests` and `stochcheck.assert_follows`."""
