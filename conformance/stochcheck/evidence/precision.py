"""The floating-point format in which a subject works."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Precision:
    name: str
    eps: float
    tiny: float
    """Smaller magnitudes may underflow on the way, so they cannot be told from zero."""
    grain: float
    """The probability that one value of the subject's uniform generator may carry."""


# Generators with 32-bit uniforms, such as R's, are correct in double precision.
FLOAT64 = Precision("float64", eps=2.0**-52, tiny=1e-290, grain=2.0**-32)
FLOAT32 = Precision("float32", eps=2.0**-23, tiny=1e-30, grain=2.0**-23)
PRECISIONS = {precision.name: precision for precision in (FLOAT64, FLOAT32)}
