"""The published results in reports/: `python -m tests.published [LIBRARY]...` makes them again."""
