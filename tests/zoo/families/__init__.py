"""Subjects for the univariate families: `double.py` and `single.py` are correct, and `faults.py` spoils them."""
