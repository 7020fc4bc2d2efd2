"""The law, its operations, its cases, and the mistakes that people make with them."""

import numpy as np

from stochcheck.spec import RNG, Integer, Law, Mixup, Operation, Real, Space

UNIT = {"alpha": 1.0}
"""The law of a random permutation's cycles, for which there are short cuts."""


def customers_from(least: int) -> Integer:
    return Integer(least, 10_000, beyond=[100_000])


CORE = Space(
    {"alpha": Real(0.05, 100, plain=2.0), "customers": customers_from(1)},
    examples=[{"alpha": 5.0, "customers": customers} for customers in (10, 100, 1000)] + [UNIT | {"customers": 200}],
    few=[{"customers": customers} for customers in (6, 100, 1000, 10_000)],
)
EXTREME_ALPHA = Real(1e-12, 1e15, plain=2.0)

law = Law(
    "crp",
    title="Chinese restaurant process",
    summary="""With i customers seated, the next opens a new table with probability alpha / (alpha + i), and otherwise
        joins a table with probability in proportion to its size.""",
    source="Aldous (1985), Exchangeability and related topics",
    forms=(),
    operations=[
        Operation(
            "crp_rng",
            {"alpha": 2.0, "n_customers": 6, "rng": RNG},
            "each customer's table, labelled from 0 in order of first appearance, and the sizes by label",
        ),
        Operation(
            "crp_logpmf", {"labels": np.array([0, 1, 0, 2]), "alpha": 2.0}, "the log-probability of that partition"
        ),
        Operation("dp_expected_clusters", {"alpha": 2.0, "n": 10}, "the expected number of tables among n customers"),
    ],
    mixups=[
        Mixup(
            "Labels start at 1; they should start at 0.",
            ["crp_rng"],
            after=lambda result, *_: [np.subtract(result[0], 1), result[1]],
        ),
        Mixup(
            "Labels are read as starting at 1; they start at 0.",
            ["crp_logpmf"],
            before=lambda labels, alpha: (labels + 1, alpha),
        ),
        Mixup("The sizes come first; the order is labels, sizes.", ["crp_rng"], after=lambda result, *_: result[::-1]),
        Mixup(
            "The result is the probability; it should be its logarithm.",
            ["crp_logpmf"],
            after=lambda result, *_: np.log(result),
        ),
        Mixup("One customer too few is counted.", ["dp_expected_clusters"], before=lambda alpha, n: (alpha, n + 1)),
        Mixup("One customer too many is counted.", ["dp_expected_clusters"], before=lambda alpha, n: (alpha, n - 1)),
    ],
)
