"""Draw a law's pictures from the subject's own output. They illustrate, and decide nothing."""

import contextlib

import numpy as np

from stochcheck.engine import seeds
from stochcheck.picture import Picture
from stochcheck.spec import Law, Subject
from stochcheck.subjects.source import Source


def draw(law: Law, source: Source, seed: int) -> list[Picture]:
    """The pictures that can be drawn. One that cannot is left out: the checks say what is wrong with the subject."""
    subject, pictures = Subject(source), []
    source.limits.withdraw()  # A hang here must not hurry another worker's check.
    for illustration in law.illustrations:
        if all(map(subject.offers, illustration.operations)):
            subject.seed(seeds.derive(seed, law.name, "picture", illustration.function.__name__))
            # A wrong answer can break a picture's arithmetic in any way at all.
            with contextlib.suppress(Exception), np.errstate(all="ignore"):
                pictures.append(illustration.function(subject).model_copy(update={"law": law.name}))
    return [picture for picture in pictures if picture.panels]
