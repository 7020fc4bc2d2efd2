"""Textbook formulas in single precision, with damped Newton steps. Its classes search for their estimates."""

import numpy as np

from tests.zoo.correct import _mixture_textbook as textbook
from tests.zoo.correct import mixture_plain as plain

PRECISION = "float32"
single = np.float32

globals().update(textbook.operations(single, textbook.newton))

# A subject has a process to itself, so it can give the plain classes other arithmetic.
np.seterr(all="ignore")
plain.score = lambda c, x: textbook.score(textbook.rounded(c, single), single(x))
plain.terms = lambda model, x: plain.component_scores(model, x) + np.log(single(model["weights"]))
plain.fit = lambda c, x, r: textbook.fit(textbook.rounded(c, single), single(x), single(r), textbook.search)
mixture_object = plain.Distribution
