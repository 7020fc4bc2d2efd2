"""The forms in which people pass an array. A subject may refuse any of them, but an answer must be right."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from stochcheck.evidence.precision import FLOAT32, Precision
from stochcheck.evidence.tolerance import Comparison
from stochcheck.spec import Claims, Subject

FORMS: dict[str, Callable[[Any], Any]] = {
    "list": lambda values: values.tolist(),
    "column": lambda values: values[:, None],
    "matrix": lambda values: values.reshape(2, -1),
    "int64": lambda values: values.astype(np.int64),
    "int32": lambda values: values.astype(np.int32),
    "float32": lambda values: values.astype(np.float32),
    "scalar": lambda values: values.item(),
}


def precision_of(form: str, subject: Subject) -> Precision:
    """Single precision in allows single precision out."""
    return FLOAT32 if form == "float32" else subject.precision


def in_form(form: str, subject: Subject, claims: Claims | list[Comparison]) -> Claims:
    """The claims, with the rounding that the form allows."""
    coarser = precision_of(form, subject).eps / subject.precision.eps
    for claim in claims:
        if isinstance(claim, Comparison) and coarser > 1:
            yield replace(claim, conditioning=coarser * np.maximum(claim.conditioning, claim.scale))
        else:
            yield claim
