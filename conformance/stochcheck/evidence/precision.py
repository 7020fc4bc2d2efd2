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
    huge: float
    """Larger magnitudes may overflow on the way."""

    @property
    def half(self) -> bool:
        """Whether this is a 16-bit format, in which the usual margin of many roundings would excuse any draws."""
        return self.eps > FLOAT32.eps


# Generators with 32-bit uniforms, such as R's, are correct in double precision.
FLOAT64 = Precision("float64", eps=2.0**-52, tiny=1e-290, grain=2.0**-32, huge=1e290)
FLOAT32 = Precision("float32", eps=2.0**-23, tiny=1e-30, grain=2.0**-23, huge=1e30)
PRECISIONS = {precision.name: precision for precision in (FLOAT64, FLOAT32)}
"""Those that a subject may declare."""

# Only `assert_follows` judges these. Their grain is the spacing of the numbers just below 1.
FLOAT16 = Precision("float16", eps=2.0**-10, tiny=2.0**-14, grain=2.0**-11, huge=65504.0)
BFLOAT16 = Precision("bfloat16", eps=2.0**-7, tiny=1e-30, grain=2.0**-8, huge=1e30)
