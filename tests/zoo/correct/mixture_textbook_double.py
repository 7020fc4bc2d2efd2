"""Textbook formulas in double precision, with steps that match moments where that gains."""

import numpy as np

from tests.zoo.correct._mixture_textbook import moments, operations

globals().update(operations(np.float64, moments))
