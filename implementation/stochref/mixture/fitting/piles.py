"""Data with a pile of rows on one value, which no density describes.

A search would often find a maximum that steers clear of the pile. It would be a wrong answer, given without a word.
"""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from ..errors import CollapseError
from .likelihood import FAILURES
from .starts import seeded
from .summary import Summary

SMALL_PILE, LARGE_PILE = 0.01, 0.15  # shares of the weight


def collapse_on_a_pile(summary: Summary, seeds: list[int]) -> CollapseError | None:
    """The error, if there is a pile and plain EM collapses from every seeded start; from any, if it is large."""
    likelihood = summary.likelihood
    masses = likelihood.masses.copy()
    masses[likelihood.atom] = 0
    piles = masses * (masses > 5 * np.maximum(np.append(masses[1:], 0), np.append(0, masses[:-1])))
    if likelihood.discrete or len(summary.templates) == 1 or (share := piles.max()) < SMALL_PILE:
        return None
    em, errors = replace(summary.small_em, max_steps=min(summary.em.max_steps, 100)), []
    for seed in seeds:
        with suppress(*FAILURES):
            try:
                em.run(seeded(summary, em, seed))
            except CollapseError as error:
                errors.append(error)
    if len(errors) < (1 if share >= LARGE_PILE else len(seeds)):
        return None
    return CollapseError(
        f"{errors[0]}. The value {likelihood.points.x[piles.argmax()]:.9g} has {share:.0%} of the data"
    )
