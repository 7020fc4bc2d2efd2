"""The posterior and the marginal likelihood against the oracle."""

from typing import Any

from stochcheck.arrays import Floats
from stochcheck.evidence.tolerance import Comparison
from stochcheck.laws.common.operations import require_unchanged_arguments
from stochcheck.laws.gp.cases import (
    AIRY_POINTS,
    AIRY_TARGETS,
    CROWDED,
    DATA,
    FEW_POINTS,
    HUNDREDS,
    LIKE_SHAPES,
    MANY_POINTS,
    MANY_TARGETS,
    MANY_YEARS,
    ORDINARY,
    POSTERIOR,
    SIZES,
    with_examples,
)
from stochcheck.laws.gp.law import law
from stochcheck.laws.gp.oracle import Posterior, Regression
from stochcheck.laws.gp.problem import Problem
from stochcheck.spec import RNG, Claims, Subject, close, numbers, parts

MEAN, COVARIANCE = "the posterior mean", "the posterior covariance"
EXAMPLES = (FEW_POINTS, *LIKE_SHAPES, CROWDED, HUNDREDS, MANY_POINTS, AIRY_POINTS)


def ask_posterior(subject: Subject, problem: Problem) -> tuple[Floats, Floats]:
    answer = subject.gp_posterior(problem.X, problem.y, problem.targets, problem.kernel.argument, problem.noise)
    mean, covariance = parts(answer, "mean", "covariance")
    size = len(problem.targets)
    return numbers(mean, (size,), MEAN), numbers(covariance, (size, size), COVARIANCE)


def ask_likelihood(subject: Subject, problem: Problem) -> Floats:
    return numbers(subject.gp_log_marginal_likelihood(problem.X, problem.y, problem.kernel.argument, problem.noise), ())


def moments(mean: Any, covariance: Any, right: Posterior) -> list[Comparison]:
    variance = right.data.kernel.variance
    return [
        close(MEAN, mean, right.mean, scale=variance**0.5, conditioning=right.mean_conditioning),
        close(COVARIANCE, covariance, right.covariance, scale=variance, conditioning=right.covariance_conditioning),
    ]


def likelihood(answer: Any, right: Regression) -> Comparison:
    value = right.log_marginal_likelihood
    return close(
        "the log marginal likelihood",
        answer,
        value,
        scale=max(1, abs(value)),
        conditioning=right.likelihood_conditioning,
    )


def against_oracle(subject: Subject, operation: str, problem: Problem) -> list[Comparison]:
    # The oracle goes first: where it abstains, correct code may raise.
    data = problem.regression(subject.precision)
    if operation == "gp_posterior":
        return moments(*ask_posterior(subject, problem), Posterior(data, problem.targets))
    return [likelihood(ask_likelihood(subject, problem), data)]


@law.numerical(
    with_examples(POSTERIOR, *EXAMPLES, MANY_TARGETS, AIRY_TARGETS),
    "gp_posterior",
    formula="mean = K*' A^-1 y; covariance = K** - K*' A^-1 K*; A = K + noise I",
    sharpen=True,
)
def posterior(subject: Subject, **case: Any) -> Claims:
    """The posterior mean and covariance are those of the latent function, given the noisy observations."""
    yield from against_oracle(subject, "gp_posterior", Problem.of(**case))


@law.numerical(
    with_examples(DATA.but(density=0.5), *EXAMPLES, MANY_YEARS),
    "gp_log_marginal_likelihood",
    formula="-(y' A^-1 y + log det A + n log(2 pi)) / 2",
    sharpen=True,
)
def log_marginal_likelihood(subject: Subject, **case: Any) -> Claims:
    """The log marginal likelihood is the normal log-density of the observations, with the noise in its covariance."""
    yield from against_oracle(subject, "gp_log_marginal_likelihood", Problem.of(**case))


require_unchanged_arguments(
    law, ORDINARY.but(points=SIZES), lambda **case: Problem.of(**case).arguments() | {"n": 3, "rng": RNG}
)
