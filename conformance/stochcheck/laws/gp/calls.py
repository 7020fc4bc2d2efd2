"""What must hold of a call, whatever came before it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from stochcheck.laws.common.operations import NUDGE, distract, require_own_answers
from stochcheck.laws.gp.cases import ORDINARY
from stochcheck.laws.gp.kernels import kernel_values
from stochcheck.laws.gp.law import KERNEL_OPERATIONS, PARAMETERS, law
from stochcheck.laws.gp.oracle import KERNELS
from stochcheck.laws.gp.problem import Problem
from stochcheck.laws.gp.properties import SOLVERS
from stochcheck.laws.gp.regression import against_oracle
from stochcheck.spec import Claims, Subject

CASES = replace(ORDINARY, form=lambda case: f"{case['operation']}, kernel {case['kernel']}").only(
    [
        {"operation": operation, "kernel": kernel, "points": 5, "targets": 5, "dimensions": 1, "layout": 1}
        for kernel in KERNELS
        for operation in (f"{kernel}_kernel", *SOLVERS)
    ],
    costly=lambda case: case["operation"] in SOLVERS and case["kernel"] != "rbf",
)


@law.numerical(CASES, *KERNEL_OPERATIONS, *SOLVERS)
def successive_calls(subject: Subject, operation: str, **case: Any) -> Claims:
    """An answer is right just after a call that differs in only one argument, however slightly."""
    first = Problem.of(**case)
    for other in first.with_other_kernels() if operation in SOLVERS else ():
        distract(subject, operation, [other.arguments()[name] for name in PARAMETERS[operation]])
    for problem in _walk(first):
        if operation in SOLVERS:
            yield from against_oracle(subject, operation, problem)
        else:
            kernel, X1, X2 = problem.kernel, problem.X, problem.targets
            answer = subject.call(operation, X1, X2, kernel.lengthscale, kernel.variance)
            yield kernel_values(answer, kernel, X1, X2)


def _walk(problem: Problem) -> Iterator[Problem]:
    """Problems of the same sizes, each one change from the last."""
    yield problem
    for name in ("lengthscale", "variance"):
        problem = problem.but(kernel=replace(problem.kernel, **{name: getattr(problem.kernel, name) * NUDGE}))
        yield problem
    # The noise is a twentieth of the variance, so it needs a larger step to show.
    for name, factor in {"y": NUDGE, "X": NUDGE, "targets": NUDGE, "noise": NUDGE**20}.items():
        problem = problem.but(**{name: getattr(problem, name) * factor})
        yield problem


require_own_answers(law)
