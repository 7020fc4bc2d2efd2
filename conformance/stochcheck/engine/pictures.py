"""Draw a law's pictures from the subject's own output. They illustrate, and decide nothing."""

import numpy as np

from stochcheck.engine import seeds
from stochcheck.picture import Picture
from stochcheck.spec import Law, Subject
from stochcheck.subjects.connection import Connection
from stochcheck.subjects.faults import SubjectFault


def draw(law: Law, connection: Connection, seed: int) -> list[Picture]:
    subject, pictures = Subject(connection), []
    connection.patience.catch_up()
    for illustration in law.illustrations:
        if all(map(subject.offers, illustration.operations)):
            subject.seed(seeds.derive(seed, law.name, "picture", illustration.function.__name__))
            try:
                with np.errstate(all="ignore"):
                    pictures.append(illustration.function(subject).model_copy(update={"law": law.name}))
            except SubjectFault:
                continue  # The checks report what is wrong with the operation.
    return pictures
