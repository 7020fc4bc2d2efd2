"""Families whose log-density is one formula, which serves an array of any engine and a Python float alike.

On one value, NumPy's overhead would be twenty times the arithmetic.
"""

import math
from abc import abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from stochref.arguments import PLAIN_NUMBERS

from .encoding import Block
from .engines import Array, Namespace
from .floats import FLOATS
from .leaf import LeafDistribution
from .special import log_peak

# From x, and what the encoder adds to it: log x on the positive support, and `log_peak` on the discrete one.
Formula = Callable[[Array, Array], Array]

_ADDED: dict[str, Callable[[float], float]] = {"positive": math.log, "discrete": log_peak}


class ClosedFormDistribution(LeafDistribution):
    @abstractmethod
    def formula(self, xp: Namespace) -> Formula:
        """The log-density inside the support, with all that depends on the parameters alone worked out."""

    def log_pdf(self, xp: Namespace, block: Block) -> Array:
        formula = self._on_numpy if xp is np else self.formula(xp)
        return formula(block.x, block.log_x if block.log_peak is None else block.log_peak)

    def log_density(self, x: Any) -> float:
        formula, added, least, most, discrete = self._on_floats
        if formula and (type(x) is float or type(x) in PLAIN_NUMBERS):
            try:
                if type(x) is not float:
                    x = float(x)
                if not x:
                    return self._at_zero
                if least <= x <= most and not (discrete and x % 1):
                    return formula(x, added and added(x))  # type: ignore[no-any-return]
                if x == x:
                    return -math.inf
            except (ArithmeticError, ValueError):
                pass  # floats raise where arrays overflow
        return super().log_density(x)

    @cached_property
    def _on_numpy(self) -> Formula:
        return self.formula(np)

    @cached_property
    def _on_floats(self) -> tuple[Formula | None, Callable[[float], float] | None, float, float, bool]:
        formula = self.formula(FLOATS) if self.built_in else None
        return formula, _ADDED.get(self.support), *self.support_range, self.discrete

    @cached_property
    def _at_zero(self) -> float:
        """Atoms and limits make 0 a case of its own, and it is common."""
        return super().log_density(0.0)

    def __getstate__(self) -> dict[str, Any]:
        """A formula is a closure, which cannot be pickled."""
        return {name: value for name, value in vars(self).items() if name not in ("_on_floats", "_on_numpy")}


class ShapeScaleDistribution(ClosedFormDistribution):
    """A law whose density near 0 goes as x**(shape - 1). It has that limit at 0, but cannot be fitted there."""

    support = "positive"

    @property
    @abstractmethod
    def shape_and_scale(self) -> tuple[float, float]: ...

    def score(self, xp: Namespace, block: Block) -> Array:
        scores = super().score(xp, block)
        shape, scale = self.shape_and_scale
        if block.zero is None or shape > 1:
            return scores
        return xp.where(block.zero, math.inf if shape < 1 else -math.log(scale), scores)
