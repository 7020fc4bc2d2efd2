"""What must hold of a call, whatever came before it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from stochcheck.laws.common.operations import distract, nudge, require_own_answers
from stochcheck.laws.gp.cases import AIRY, ORDINARY, TIMESTAMPS, at_every_scale, is_costly
from stochcheck.laws.gp.kernels import kernel_values
from stochcheck.laws.gp.law import KERNEL_OPERATIONS, PARAMETERS, law
from stochcheck.laws.gp.oracle import KERNELS
from stochcheck.laws.gp.problem import Problem
from stochcheck.laws.gp.properties import SOLVERS
from stochcheck.laws.gp.regression import against_oracle
from stochcheck.spec import Case, Choice, Claims, Subject

SCALES: list[Case] = [
    {},
    {"reach": 1e-3, "variance": 0.01},
    {"reach": 1e3, "variance": 1e10},
    {"offset": TIMESTAMPS},
]
"""A key that is rounded, or held in single precision, confuses calls only at some scales."""

CASES = replace(
    at_every_scale(ORDINARY).but(offset=Choice((0.0, TIMESTAMPS))),
    form=lambda case: f"{case['operation']}, kernel {case['kernel']}",
).only(
    [
        {"operation": operation, "kernel": kernel, "points": 5, "targets": 5, "dimensions": 1, "layout": 1} | scale
        for kernel in KERNELS
        for operation in (f"{kernel}_kernel", *SOLVERS)
        # Code may keep only what is costly. Ten times the range shows that, at a third of the largest size's cost.
        for scale in SCALES + [AIRY | {"points": 640}] * (kernel == "rbf")
    ],
    costly=lambda case: is_costly(case) or (case["operation"] in SOLVERS and case["kernel"] != "rbf"),
)


@law.numerical(CASES, *KERNEL_OPERATIONS, *SOLVERS)
def successive_calls(subject: Subject, operation: str, **case: Any) -> Claims:
    """An answer is right just after a call that differs in only one argument, however slightly."""
    first = Problem.of(**case)
    first.kernel.require_within(subject.precision, first.X)
    for other in first.with_other_kernels() if operation in SOLVERS else ():
        distract(subject, operation, [other.arguments()[name] for name in PARAMETERS[operation]])
    for problem in _walk(first, nudge(subject.precision)):
        if operation in SOLVERS:
            yield from against_oracle(subject, operation, problem)
        else:
            kernel, X1, X2 = problem.kernel, problem.X, problem.targets
            answer = subject.call(operation, X1, X2, kernel.lengthscale, kernel.variance)
            yield kernel_values(answer, kernel, X1, X2)


def _walk(problem: Problem, factor: float) -> Iterator[Problem]:
    """Problems of the same sizes, each one change from the last."""
    yield problem
    for name in ("lengthscale", "variance"):
        problem = problem.but(kernel=replace(problem.kernel, **{name: getattr(problem.kernel, name) * factor}))
        yield problem
    # The noise is a twentieth of the variance, so it needs a larger step to show.
    yield (problem := problem.but(noise=problem.noise * factor**20))
    for name, unit in {
        "y": problem.deviation,
        "X": problem.kernel.lengthscale,
        "targets": problem.kernel.lengthscale,
    }.items():
        # The ends stay, since a key may hold no more of a long array than is printed.
        values = getattr(problem, name).copy()
        values[len(values) // 3 : len(values) - len(values) // 3] += 2 * unit * (factor - 1)
        yield (problem := problem.but(**{name: values}))


require_own_answers(law)
