"""The law, its operation, its cases, and the mistakes that people make with it."""

import math
from typing import Any

from stochcheck.spec import RNG, Integer, Law, Mixup, Operation, Real, Space


def sticks_from(least: int) -> Integer:
    return Integer(least, 200, beyond=[2000])


# Beta samplers change method at alpha = 1.
CORE = Space(
    {"alpha": Real(0.2, 100, plain=2.0, switches=(1,), beyond=[1000.0]), "K": sticks_from(1)},
    examples=[{"alpha": 5.0, "K": 50}],
    few=[{"K": K} for K in (4, 1, 200, 2000)],
)
EXTREME_ALPHA = Real(1e-3, 1e18, plain=2.0, switches=(0.01, 0.05))


def _with_the_rest_of_the_stick(alpha: float, sticks: int, n: int, rng: Any) -> tuple[Any, ...]:
    """Enough sticks that renormalising them changes nothing, if that is affordable."""
    more = sticks + math.ceil(16 * alpha) + 16
    return alpha, more if more * n < 1e7 else sticks, n, rng


law = Law(
    "gem",
    title="GEM stick-breaking",
    summary="""Independent Beta(1, alpha) fractions v are broken in turn off what remains of a unit stick, so that
        w_k = v_k (1 - v_1) ... (1 - v_(k-1)). The first K weights come in that order, and are not renormalised.""",
    source="Sethuraman (1994), A constructive definition of Dirichlet priors",
    forms=(),
    operations=[
        Operation(
            "gem_rng",
            {"alpha": 2.0, "K": 4, "n": 3, "rng": RNG},
            "an n by K array: the first K weights of n sticks",
            ["n"],
        )
    ],
    mixups=[
        Mixup(
            "The weights are renormalised, or the last takes what is left; they should sum to less than 1.",
            ["gem_rng"],
            before=_with_the_rest_of_the_stick,
            after=lambda result, alpha, sticks, *_: result[:, :sticks],
        ),
        Mixup("alpha is inverted.", ["gem_rng"], before=lambda alpha, *rest: (1 / alpha, *rest)),
        Mixup(
            "The result is transposed; it should have a row for each draw.",
            ["gem_rng"],
            after=lambda result, *_: result.T,
        ),
    ],
)
