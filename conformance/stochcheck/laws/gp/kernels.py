"""Each kernel against its formula."""

from typing import Any

from stochcheck.arrays import Floats
from stochcheck.evidence.tolerance import Comparison
from stochcheck.laws.gp.cases import (
    AIRY_POINTS,
    AIRY_TARGETS,
    HUNDREDS,
    LIKE_SHAPES,
    MANY_POINTS,
    MANY_TARGETS,
    PAIRS,
    TIMESTAMPS,
    with_examples,
)
from stochcheck.laws.gp.law import law
from stochcheck.laws.gp.oracle import Kernel
from stochcheck.laws.gp.problem import Problem
from stochcheck.spec import Claims, Subject, close

DEFINITIONS = {
    "rbf": ("squared-exponential", "k = variance exp(-r^2 / 2)"),
    "matern12": ("Matérn 1/2", "k = variance exp(-r)"),
    "matern32": ("Matérn 3/2", "k = variance (1 + s) exp(-s); s = sqrt(3) r"),
    "matern52": ("Matérn 5/2", "k = variance (1 + s + s^2 / 3) exp(-s); s = sqrt(5) r"),
}

TEN_SECONDS_APART = {"offset": TIMESTAMPS, "reach": 1e-3}
CASES = with_examples(
    PAIRS.but(density=0.5),
    TEN_SECONDS_APART,
    *LIKE_SHAPES,
    HUNDREDS,
    MANY_POINTS,
    MANY_TARGETS,
    AIRY_POINTS,
    AIRY_TARGETS,
)

MOST_AGAINST_THEMSELVES = 64
"""The square matrix of a large case would take most of the check's time."""


def kernel_values(answer: Any, kernel: Kernel, X1: Floats, X2: Floats) -> Comparison:
    right, shifts = kernel.with_shifts(X1, X2)
    return close("the covariance", answer, right, scale=kernel.variance, conditioning=kernel.variance + shifts)


def against_formula(subject: Subject, problem: Problem) -> Claims:
    kernel, some = problem.kernel, problem.X[:MOST_AGAINST_THEMSELVES]
    kernel.require_within(subject.precision, problem.X, problem.targets)
    for X1, X2 in ((problem.X, problem.targets), (some, some)):
        answer = subject.call(f"{kernel.name}_kernel", X1, X2, kernel.lengthscale, kernel.variance)
        yield kernel_values(answer, kernel, X1, X2)


def _declare(name: str, title: str, formula: str) -> None:
    operation = f"{name}_kernel"
    statement = f"""The {title} kernel follows its formula, between two sets of points and of one set with itself,
        wherever the points lie."""

    @law.numerical(CASES, operation, formula=formula, sharpen=True, name=operation, statement=statement)
    def check(subject: Subject, **case: Any) -> Claims:
        yield from against_formula(subject, Problem.of(kernel=name, **case))


for _name, _definition in DEFINITIONS.items():
    _declare(_name, *_definition)
