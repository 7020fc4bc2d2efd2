"""The law, its operations, and the mistakes that people make with them."""

import numpy as np

from stochcheck.families.tweedie import Tweedie
from stochcheck.spec import RNG, Law, Mixup, Operation

EXAMPLE = {"mu": 3.0, "phi": 1.5, "p": 1.6}
Y = {"y": np.array([0.0, 0.5, 4.0])}
BY_Y = ("y", *EXAMPLE)
FUNCTIONS = ("tweedie_logpdf", "tweedie_cdf", "tweedie_sf", "tweedie_ppf")
PARAMETERS_FIRST = ("tweedie_params", "tweedie_mean_var", "tweedie_p0", "tweedie_rng")

law = Law(
    "tweedie",
    title="Tweedie",
    summary="""For 1 < p < 2, Y is the sum of a Poisson number of independent Gamma jumps. It has mean mu, variance
        phi mu^p and an atom at zero. Cases are laid out by mu, p and the Poisson rate, from which phi follows.""",
    source="Jørgensen (1997), The Theory of Dispersion Models",
    forms=("mu", "phi", "p"),
    operations=[
        Operation("tweedie_params", EXAMPLE, "the Poisson rate, the Gamma shape and the Gamma scale"),
        Operation("tweedie_mean_var", EXAMPLE, 'a dictionary with "mean" and "var"'),
        Operation("tweedie_p0", EXAMPLE, "P(Y = 0)"),
        Operation("tweedie_rng", EXAMPLE | {"n": 5, "rng": RNG}, "n draws", ("n", *EXAMPLE)),
        Operation(
            "tweedie_logpdf", Y | EXAMPLE, "the log-density at each y: the log of the atom at 0, -inf below 0", BY_Y
        ),
        Operation("tweedie_cdf", Y | EXAMPLE, "P(Y <= y) at each y", BY_Y),
        Operation("tweedie_sf", Y | EXAMPLE, "P(Y > y) at each y", BY_Y),
        Operation(
            "tweedie_ppf",
            {"q": np.array([0.05, 0.5, 0.99])} | EXAMPLE,
            "the least y with P(Y <= y) >= q, for each q",
            ("q", *EXAMPLE),
        ),
    ],
    mixups=[
        Mixup(
            "The third value is the Gamma rate; it should be the scale, which is 1 / rate.",
            ["tweedie_params"],
            after=lambda result, *_: [result[0], result[1], 1 / result[2]],
        ),
        Mixup(
            "The Gamma shape and scale are in the wrong order.",
            ["tweedie_params"],
            after=lambda result, *_: [result[0], result[2], result[1]],
        ),
        Mixup(
            "The Gamma scale is used as a rate.",
            ["tweedie_rng"],
            after=lambda result, mu, phi, p, *_: result * Tweedie(mu, phi, p).scale ** 2,
        ),
        Mixup(
            '"var" is the standard deviation; it should be the variance.',
            ["tweedie_mean_var"],
            after=lambda result, *_: result | {"var": result["var"] ** 2},
        ),
        Mixup(
            "The result is the density; it should be its logarithm.",
            ["tweedie_logpdf"],
            after=lambda result, *_: np.log(result),
        ),
        Mixup("The result is the other tail.", ["tweedie_cdf", "tweedie_sf"], after=lambda result, *_: 1 - result),
        *(
            mixup
            for hint, undo in {
                "phi is read as a standard deviation; it multiplies the variance.": np.sqrt,
                "phi is read as a precision; it multiplies the variance.": np.reciprocal,
            }.items()
            for mixup in (
                Mixup(hint, PARAMETERS_FIRST, before=lambda mu, phi, *rest, undo=undo: (mu, undo(phi), *rest)),
                Mixup(hint, FUNCTIONS, before=lambda y, mu, phi, p, undo=undo: (y, mu, undo(phi), p)),
            )
        ),
    ],
)
