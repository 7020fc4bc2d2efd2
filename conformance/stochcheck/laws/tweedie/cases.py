"""The Tweedie parameters that are tried."""

import numpy as np

from stochcheck.arrays import Floats
from stochcheck.families.tweedie import Tweedie
from stochcheck.laws.tweedie.law import EXAMPLE
from stochcheck.spec import Case, Choice, Integer, Layout, Real, Space


def _dispersion_or_rate(case: Case) -> Case:
    mu, p = case["mu"], case["p"]
    if "phi" in case:
        return {"rate": float(f"{Tweedie(mu, case['phi'], p).rate:.10g}")}
    return {"phi": float(f"{Tweedie(mu, case['rate'], p).rate:.10g}")}  # The map is its own inverse.


def rates(low: float, high: float, *beyond: float) -> Real:
    # Poisson samplers change method near these rates, and exp(-rate) underflows at 745.
    return Real(low, high, plain=min(max(low, 2.0), high), switches=(10, 30, 745), beyond=beyond)


# A sweep of the rate never meets a round dispersion, and users bring 1 more often than any other.
TEXTBOOK = [
    EXAMPLE,
    {"mu": 1.0, "phi": 1.0, "p": 1.5},
    {"mu": 10.0, "phi": 1.0, "p": 1.2},
    {"mu": 1.0, "phi": 2.0, "p": 1.8},
]

# The Gamma shape is 1 at p = 1.5, where samplers and series change method.
CORE = Space(
    {
        "mu": Real(1e-3, 1e6, plain=1.0),
        "p": Real(1.01, 1.99, plain=1.5, spacing="ends", switches=(1.5,)),
        "rate": rates(0.01, 1e4, 1e-3, 1e5),
    },
    examples=TEXTBOOK,
    costly=lambda case: case["phi"] in (1, 2),
    derive=_dispersion_or_rate,
)
DRAWS = CORE.but(rate=rates(0.01, 1e3, 1e-3, 1e4))
EXTREME = Space(
    {
        "mu": Real(1e-30, 1e30, plain=1.0),
        "p": Real(1.0001, 1.9999, plain=1.5, spacing="ends", switches=(1.001, 1.999)),
        "rate": Real(1e-12, 1e8, plain=2.0),
    },
    # Libraries change method near the ends of p. A sweep seldom meets that with the other parameters ordinary.
    examples=[{"p": p, "rate": 20.0} for p in (1.0001, 1.9999)],
    derive=_dispersion_or_rate,
    density=0.5,
)

VARYING = Choice(("mu", "mu and phi", "phi", "mu, phi and p"), declinable=True)
MANY_ROWS = Space(
    {
        "mu": Real(1e-3, 5e3, plain=1.0),
        "p": Real(1.1, 1.9, plain=1.5, spacing="even", beyond=(1.01, 1.99)),
        "rate": Real(0.01, 30, plain=10.0, beyond=(1e-3, 1e3)),
        "varying": VARYING,
        "rows": Integer(1000, 1500, beyond=[15_000]),
        "layout": Layout(),
    },
    derive=_dispersion_or_rate,
    density=0.15,
    few=[{"varying": "mu and phi"}],
)
FEW_ROWS = MANY_ROWS.but(rows=Integer(2, 5), rate=Real(0.2, 10, plain=1.0))


def differing_laws(mu: float, phi: float, p: float, varying: str, steps: Floats) -> list[Tweedie]:
    """Laws that differ in the named parameters. A step from 0 to 1 raises the mean up to 200 times, but less
    where that would raise the rate to over 4,000, since a plain series grows with it."""
    laws, spread = [], min(200.0, max(2.0, 4000 / Tweedie(mu, phi, p).rate) ** min(1 / (2 - p), 8))
    for step in steps.tolist():
        row_mu = mu * spread**step if "mu" in varying else mu
        row_p = np.clip(p + 0.08 * np.cos(9 * step), min(p, 1.01), max(p, 1.99)) if varying.endswith(" p") else p
        # Dispersion falls as the mean rises, so that every row keeps a rate at least as high as the first.
        laws.append(Tweedie(row_mu, phi / (1 + step) if "phi" in varying else phi, float(row_p)))
    return laws
