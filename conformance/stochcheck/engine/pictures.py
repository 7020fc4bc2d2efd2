"""Draw a law's pictures from the subject's own output. They illustrate, and decide nothing."""

import contextlib
import math

import numpy as np

from stochcheck.engine import seeds
from stochcheck.picture import Picture
from stochcheck.spec import Law, Subject
from stochcheck.subjects.source import Source

CALLS, VALUES = 100, 200_000
"""What a picture may ask of an operation, roughly."""


def draw(law: Law, source: Source, seed: int, seconds: float = math.inf) -> list[Picture]:
    """The pictures that can be drawn, each within `seconds`. The checks say what is wrong if one cannot be."""
    subject, pictures = Subject(source), []
    source.limits.withdraw()  # A hang here must not hurry another worker's check.
    for illustration in () if subject.few_shapes else law.illustrations:  # Each has shapes of its own.
        pace = source.pace
        expected = sum(CALLS * pace.per_call(name) + VALUES * pace.per_value(name) for name in illustration.operations)
        if all(map(subject.offers, illustration.operations)) and expected < min(seconds, source.limits.timeout):
            subject.seed(seeds.derive(seed, law.name, "picture", illustration.function.__name__))
            # A wrong answer can break a picture's arithmetic in any way at all.
            with contextlib.suppress(Exception), np.errstate(all="ignore"):
                pictures.append(illustration.function(subject).model_copy(update={"law": law.name}))
    return [picture for picture in pictures if picture.panels]
