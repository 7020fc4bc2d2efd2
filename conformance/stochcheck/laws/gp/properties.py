"""What holds of any posterior. Where two answers are compared, each may use its whole tolerance."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from stochcheck.evidence.tolerance import Comparison
from stochcheck.laws.gp.cases import DATA, ORDINARY, POSTERIOR, TIGHT_TIMESTAMPS
from stochcheck.laws.gp.law import law
from stochcheck.laws.gp.problem import Problem
from stochcheck.laws.gp.regression import against_oracle, ask_posterior
from stochcheck.spec import Choice, Claims, Integer, Subject, close

SMALL = Integer(1, 64)
"""These requirements take several calls or an eigendecomposition, so they leave large sizes to the others."""

SOME = ORDINARY.but(density=0.1, points=SMALL, targets=SMALL)
SOLVERS = ("gp_posterior", "gp_log_marginal_likelihood")
EITHER = Choice(SOLVERS, declinable=True)

FAR = 100
"""Lengthscales at which the slowest kernel has fallen to 4e-44, far below what any tolerance sees."""


@law.numerical(
    POSTERIOR.but(0.1, points=SMALL, targets=SMALL), "gp_posterior", formula="C = C'; v' C v >= 0", oracle=False
)
def valid_covariance(subject: Subject, **case: Any) -> Claims:
    """The posterior covariance is symmetric and positive semi-definite, up to rounding."""
    problem = Problem.of(**case)
    conditioning, variance = problem.posterior(subject.precision).covariance_conditioning, problem.kernel.variance
    _, covariance = ask_posterior(subject, problem)
    finite = np.nan_to_num(covariance, nan=0.0, posinf=0.0, neginf=0.0)
    yield close("the covariance, transposed", covariance, finite.T, scale=2 * variance, conditioning=2 * conditioning)
    # Errors in the entries move an eigenvalue by at most their largest row sum.
    yield close(
        "the covariance's most negative eigenvalue",
        min(np.linalg.eigvalsh(finite)[0], 0.0),
        0.0,
        scale=len(finite) * variance,
        conditioning=conditioning.sum(axis=1).max(),
    )


@law.numerical(
    DATA.but(0.1, points=SMALL),
    "gp_posterior",
    formula="0 <= C(x, x) <= variance noise / (variance + noise) at an observed x",
    oracle=False,
)
def shrinks_and_reverts(subject: Subject, **case: Any) -> Claims:
    """At an observed point the posterior variance is no more than that one observation would leave. Far from all
    the data, the mean and covariance are the prior's again."""
    problem = Problem.of(**case)
    kernel, at_data = problem.kernel, problem.but(targets=problem.X)
    conditioning = at_data.posterior(subject.precision).covariance_conditioning.diagonal()
    variances = ask_posterior(subject, at_data)[1].diagonal()
    allowed = np.clip(np.nan_to_num(variances), 0, kernel.variance * problem.noise / (kernel.variance + problem.noise))
    yield close("the variance at the data", variances, allowed, scale=kernel.variance, conditioning=conditioning)

    far = problem.but(targets=problem.X.max(axis=0) + kernel.lengthscale * np.array([[FAR], [FAR + 1.0]]))
    for claim in against_oracle(subject, "gp_posterior", far):
        yield replace(claim, quantity=f"{claim.quantity} far from the data")


@law.numerical(SOME.but(operation=EITHER), *SOLVERS, oracle=False)
def order(subject: Subject, operation: str, **case: Any) -> Claims:
    """The order of the observations does not matter, and reordering the targets only reorders the answer."""
    problem = Problem.of(**case)
    rows, targets = (np.roll(np.arange(len(X))[::-1], len(X) // 3) for X in (problem.X, problem.targets))
    before = against_oracle(subject, operation, problem)
    reordered = problem.but(X=problem.X[rows], y=problem.y[rows], targets=problem.targets[targets])
    for first, second in zip(before, against_oracle(subject, operation, reordered), strict=True):
        moved = first.observed[np.ix_(*[targets] * first.observed.ndim)]
        yield _agreement(
            "in another order", second, [(1, replace(first, observed=moved, conditioning=second.conditioning))]
        )


@law.numerical(SOME, "gp_posterior", formula="mean(a y + b z) = a mean(y) + b mean(z)", oracle=False)
def linearity(subject: Subject, **case: Any) -> Claims:
    """The posterior mean is linear in the observations, and the covariance does not depend on them, even if they
    are all 0."""
    problem = Problem.of(**case)
    level = np.full_like(problem.y, problem.deviation)
    (mean, covariance), (level_mean, _), (both_mean, both_covariance) = (
        against_oracle(subject, "gp_posterior", problem.but(y=y)) for y in (problem.y, level, 4 * level - 3 * problem.y)
    )
    yield _agreement("of 4 z - 3 y, for a constant z", both_mean, [(4, level_mean), (-3, mean)])
    yield _agreement("with other observations", both_covariance, [(1, covariance)])
    yield from against_oracle(subject, "gp_posterior", problem.but(y=0 * level))


@law.numerical(TIGHT_TIMESTAMPS.but(density=0.2, operation=EITHER), *SOLVERS, oracle=False)
def shift(subject: Subject, operation: str, **case: Any) -> Claims:
    """With Unix timestamps as inputs, the answers are those for the same points moved exactly to around zero."""
    problem = Problem.of(**case)
    # Both lie within a factor of two of the offset, so these differences are exact.
    origin = case["offset"] * (np.arange(case["dimensions"]) == 0)
    near_zero = against_oracle(subject, operation, problem.but(X=problem.X - origin, targets=problem.targets - origin))
    for first, second in zip(near_zero, against_oracle(subject, operation, problem), strict=True):
        yield _agreement("at timestamps", second, [(1, first)])


def _agreement(circumstance: str, answer: Comparison, terms: Iterable[tuple[float, Comparison]]) -> Comparison:
    """Claim that one answer is a weighted sum of others. Their tolerances are all that the oracle gives."""
    expected, scale, conditioning = np.zeros_like(answer.observed), answer.scale, answer.conditioning
    for weight, term in terms:
        # A NaN that is expected would mean that the oracle abstains.
        expected = expected + weight * np.where(np.isfinite(term.observed), term.observed, np.inf)
        scale = np.add(scale, np.multiply(abs(weight), term.scale))
        conditioning = np.add(conditioning, np.multiply(abs(weight), term.conditioning))
    return close(f"{answer.quantity} {circumstance}", answer.observed, expected, scale=scale, conditioning=conditioning)
