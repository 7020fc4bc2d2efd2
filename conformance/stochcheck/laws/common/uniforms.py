"""The allowance for a generator of few bits, where one observation rests on many of its uniforms."""

from dataclasses import replace

from stochcheck.evidence.precision import Precision


def from_uniforms(precision: Precision, count: int) -> Precision:
    """The precision of an observation that is made of `count` uniforms.

    Each may stray by a step of the generator, and those chances add. One uniform in 2^24 is exactly 0 in single
    precision, and 0^(1 / alpha) leaves nothing of a stick. The usual slack holds four steps.
    """
    return replace(precision, grain=precision.grain * max(1, count / 4))
