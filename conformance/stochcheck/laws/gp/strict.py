"""Extreme parameters, other forms of input, and invalid parameters."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from stochcheck.arrays import Floats
from stochcheck.evidence.precision import Precision
from stochcheck.evidence.tolerance import Comparison
from stochcheck.laws.common.forms import FORMS, in_form, precision_of
from stochcheck.laws.common.operations import require_refusal_of_invalid
from stochcheck.laws.gp.cases import EXTREME
from stochcheck.laws.gp.draws import Process, variances
from stochcheck.laws.gp.kernels import against_formula, kernel_values
from stochcheck.laws.gp.law import KERNEL_OPERATIONS, PARAMETERS, SAMPLERS, law
from stochcheck.laws.gp.oracle import Kernel
from stochcheck.laws.gp.problem import Problem
from stochcheck.laws.gp.properties import SOLVERS
from stochcheck.laws.gp.regression import against_oracle, likelihood, moments
from stochcheck.spec import RNG, Choice, Claims, Experiment, Space, Subject, draws, holds, numbers, parts

NUMERICAL = (*KERNEL_OPERATIONS, *SOLVERS)
POINTS = ("X", "X1", "X2", "Xtr", "Xte")

ARRAYS = (*POINTS, "ytr")

# Each form: the parameters that it applies to, and what it does to them.
ARRAY_FORMS: dict[str, tuple[tuple[str, ...], Callable[[Floats], Any]]] = {
    "1-D points": (POINTS, np.ravel),
    "column of observations": (("ytr",), FORMS["column"]),
    "lists": (ARRAYS, FORMS["list"]),
    **{name: (ARRAYS, FORMS[name]) for name in ("int64", "int32", "float32")},
}

IMPOSSIBLE = 14
"""A normal value lies this many deviations out with probability 2e-44, which no run's false-alarm bound notices."""


@law.numerical(
    EXTREME.but(density=2, operation=Choice(NUMERICAL, declinable=True)), *NUMERICAL, level="strict", may_refuse=True
)
def extreme(subject: Subject, operation: str, **case: Any) -> Claims:
    """At valid but extreme lengthscales, distances, variances and noises, every function is right or refuses."""
    if operation in SOLVERS:
        yield from against_oracle(subject, operation, Problem.of(**case))
    else:
        case["kernel"] = operation.removesuffix("_kernel")
        yield from against_formula(subject, Problem.of(**case))


ENDS_OF_VARIANCE = [
    {"operation": name, "points": 3, "targets": 3, "variance": variance}
    for name in SAMPLERS
    for variance in EXTREME.axes["variance"].landmarks()
]


@law.statistical(
    replace(EXTREME.but(density=0.5, operation=Choice(SAMPLERS, declinable=True)), examples=ENDS_OF_VARIANCE),
    *SAMPLERS,
    level="strict",
    may_refuse=True,
    effort=0.5,
)
def extreme_draws(subject: Subject, operation: str, **case: Any) -> Experiment:
    """At valid but extreme parameters a sampler's variances are right, or it refuses."""
    return variances(Process.of(subject, operation, Problem.of(**case)))


def _whole_numbers(kernel: str, points: int, targets: int) -> Problem:
    """A problem that every form holds exactly. The squares of its distances overflow 32 bits."""
    X = 50_000.0 * np.arange(points)[:, None]
    y = np.resize([30.0, -20, 10, 0, -30], points)
    return Problem(Kernel(kernel, 5e4, 400.0), X, y, X[:targets] + 1000, noise=0.25)


FORM_CASES = Space(
    {},
    examples=[
        {"operation": operation, "form": form, "points": points, "targets": targets, "n": n}
        for operation, parameters in PARAMETERS.items()
        for form, (names, _) in ARRAY_FORMS.items()
        if set(names) & set(parameters)
        # Where sizes are equal, code can broadcast by accident.
        for points, targets, n in ((2, 2, 2), (5, 5, 5), (50, 4, 3))
    ],
    form=lambda case: f"{case['operation']} with {case['form']}",
)


@law.numerical(FORM_CASES, *PARAMETERS, level="strict", may_refuse=True, formula="; ".join(ARRAY_FORMS))
def input_forms(subject: Subject, operation: str, form: str, points: int, targets: int, n: int) -> Claims:
    """Given points on a line as a 1-D array, observations as a column, lists, integers or single precision, every
    operation answers rightly or refuses. Single precision in allows single precision out."""
    kernel = operation.removesuffix("_kernel") if operation in KERNEL_OPERATIONS else "rbf"
    problem, (names, convert) = _whole_numbers(kernel, points, targets), ARRAY_FORMS[form]
    given: dict[str, Any] = problem.arguments() | {"n": n, "rng": RNG}
    answer = subject.call(
        operation, *(convert(given[name]) if name in names else given[name] for name in PARAMETERS[operation])
    )
    if operation in SAMPLERS:
        yield from _plausible_draws(Process.of(subject, operation, problem), _without_column(answer, 3), n)
    else:
        yield from in_form(form, subject, _comparisons(operation, answer, problem, precision_of(form, subject)))


def _comparisons(operation: str, answer: Any, problem: Problem, precision: Precision) -> list[Comparison]:
    if operation == "gp_posterior":
        mean, covariance = parts(answer, "mean", "covariance")
        return moments(_without_column(mean, 2), covariance, problem.posterior(precision))
    if operation in SOLVERS:
        return [likelihood(answer, problem.regression(precision))]
    return [kernel_values(answer, problem.kernel, problem.X, problem.targets)]


def _without_column(answer: Any, axes: int) -> Floats:
    """A column of observations may be answered with a last axis of length 1."""
    array = numbers(answer, None)
    return array[..., 0] if array.ndim == axes and array.shape[-1] == 1 else array


def _plausible_draws(process: Process, answer: Floats, n: int) -> Claims:
    normal = process.normal
    sample = draws(answer, (n, len(normal.mean)))
    # A thousandth of the kernel variance is ample for jitter and for rounding in single precision.
    reach = IMPOSSIBLE * np.sqrt(normal.covariance.diagonal() + 1e-3 * process.prior_variance)
    row, column = np.unravel_index(np.argmax(np.abs(sample - normal.mean) / reach), sample.shape)
    yield holds(
        abs(sample[row, column] - normal.mean[column]) <= reach[column],
        "a drawn value",
        f"within {IMPOSSIBLE} deviations of the mean at its point: {normal.mean[column]:.4g} +- {reach[column]:.3g}",
        f"{sample[row, column]:.4g} at [{row}, {column}]",
    )


require_refusal_of_invalid(
    law,
    {
        "negative lengthscale": {"lengthscale": -1.5},
        "lengthscale that is NaN": {"lengthscale": np.nan},
        "negative variance": {"variance": -2.0},
        "negative noise": {"noise": -0.01},
        "X2 in other dimensions than X1": {"X2": np.array([[0.5, 1.0], [4.0, 2.0]])},
        "more observations than points": {"ytr": np.array([0.5, 1.0, -0.8, 0.3])},
        "one observation for three points": {"ytr": np.array([0.5])},
        "observation that is NaN": {"ytr": np.array([0.5, np.nan, -0.8])},
        "point that is NaN": {"X1": np.array([[0.0], [np.nan], [2.5]])},
    },
)
