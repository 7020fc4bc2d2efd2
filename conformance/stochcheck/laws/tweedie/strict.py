"""Draws at extreme parameters, and invalid parameters."""

from dataclasses import replace

import numpy as np

from stochcheck.laws.common.operations import require_refusal_of_invalid
from stochcheck.laws.common.sampler import OVERHEAD
from stochcheck.laws.tweedie.cases import EXTREME
from stochcheck.laws.tweedie.draws import sampler
from stochcheck.laws.tweedie.law import law
from stochcheck.spec import Experiment, Real, Subject, View


@law.statistical(
    EXTREME.but(density=0.3, rate=Real(1e-4, 1e6, plain=2.0)), "tweedie_rng", level="strict", may_refuse=True
)
def extreme_draws(subject: Subject, mu: float, phi: float, p: float) -> Experiment:
    """At valid but extreme parameters the sampler follows the law or refuses. Neither its time nor its memory may
    grow with the Poisson rate so far that it runs out."""
    made = replace(sampler(subject, mu, phi, p), cost=OVERHEAD)
    cells = made.partition
    return made.experiment(View.of("draws", cells, cells.shapes(4, stated=True) + cells.tail_sets(), learn=True))


require_refusal_of_invalid(
    law,
    {
        # Wider libraries know Tweedie laws with p above 2, but none of those is a Poisson sum with an atom.
        "p above 2": {"p": 2.5, "only": ["tweedie_params", "tweedie_p0"]},
        "p between 0 and 1": {"p": 0.5},
        "y that is NaN": {"y": np.array([0.5, np.nan])},
        "q that is NaN": {"q": np.array([0.5, np.nan])},
        "negative mu": {"mu": -3.0},
        "negative phi": {"phi": -1.5},
        "mu that is NaN": {"mu": np.nan, "only": ["tweedie_p0", "tweedie_rng", "tweedie_logpdf"]},
        "q above 1": {"q": np.array([1.5])},
        "negative q": {"q": np.array([-0.5])},
    },
)
