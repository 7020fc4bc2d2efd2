"""The law, its operations, and the mistakes that people make with them."""

from collections.abc import Callable
from typing import Any

import numpy as np

from stochcheck.arrays import Floats
from stochcheck.laws.gp.oracle import KERNELS, Kernel, Posterior, Regression
from stochcheck.laws.gp.problem import Problem
from stochcheck.spec import RNG, Law, Mixup, Operation

KERNEL_OPERATIONS = tuple(f"{name}_kernel" for name in KERNELS)
SAMPLERS = ("gp_prior_sample", "gp_posterior_sample")
WITH_NOISE = ("gp_posterior", "gp_posterior_sample", "gp_log_marginal_likelihood")

_POINTS, _TARGETS = np.array([[0.0], [1.0], [2.5]]), np.array([[0.5], [4.0]])
_PAIRS = {"X1": _POINTS, "X2": _TARGETS, "lengthscale": 1.5, "variance": 2.0}
_DATA = {"Xtr": _POINTS, "ytr": np.array([0.5, 1.0, -0.8])}
_KERNEL = {"kernel": Kernel("rbf", 1.5, 2.0).argument}
_DRAWS = {"n": 5, "rng": RNG}
_NOISE = {"noise": 0.1}


def _lengthscale(hint: str, undo: Callable[[float], float], *operations: str) -> Mixup:
    return Mixup(hint, operations or KERNEL_OPERATIONS, before=lambda X1, X2, scale, v: (X1, X2, undo(scale), v))


def _noise(hint: str, undo: Callable[[float], float]) -> Mixup:
    return Mixup(hint, WITH_NOISE, before=lambda *arguments: (*arguments[:-1], undo(arguments[-1])))


def _diagonal_only(hint: str, power: int) -> Mixup:
    def completed(result: Any, Xtr: Floats, ytr: Floats, Xte: Floats, kernel: dict[str, Any], noise: float) -> Any:
        right = Kernel(kernel["name"], kernel["lengthscale"], kernel["variance"])
        covariance = Posterior(Regression(right, Xtr, ytr, noise), Xte).covariance
        np.fill_diagonal(covariance, np.reshape(result[1], len(Xte)) ** power)
        return [result[0], covariance]

    return Mixup(hint, ["gp_posterior"], after=completed)


law = Law(
    "gp",
    title="Gaussian process",
    summary="""The values of a Gaussian process at any points are jointly normal, with mean 0 and the kernel as their
        covariance. Observations add independent noise. In a case, neighbouring points lie about `spacing` lengthscales
        apart around `offset`, and r is a distance in lengthscales. The lengthscale is `reach`, or 10,000 times that
        for timestamps. Half the points lie a `gap` of so many lengthscales from the others. A sampler may add a jitter
        of up to 1e-6 times the kernel variance, and its square root may leave out as much of each entry.""",
    source="Rasmussen and Williams (2006), Gaussian Processes for Machine Learning",
    forms=("kernel",),
    arguments=lambda case: (
        Problem.of(**dict(case, kernel=case.get("kernel", "rbf"))).arguments() if "layout" in case else {}
    ),
    operations=[
        *(Operation(name, _PAIRS, "the covariances, of shape (len(X1), len(X2))") for name in KERNEL_OPERATIONS),
        Operation("gp_prior_sample", {"X": _POINTS} | _KERNEL | _DRAWS, "n draws, of shape (n, len(X))", ["n"]),
        Operation(
            "gp_posterior",
            _DATA | {"Xte": _TARGETS} | _KERNEL | _NOISE,
            "the mean and the covariance of the latent function at Xte; noise is a variance",
        ),
        Operation(
            "gp_posterior_sample",
            _DATA | {"Xte": _TARGETS} | _KERNEL | _DRAWS | _NOISE,
            "n draws of the latent function, of shape (n, len(Xte))",
            ["n"],
        ),
        Operation("gp_log_marginal_likelihood", _DATA | _KERNEL | _NOISE, "the log-density of ytr"),
    ],
    mixups=[
        Mixup(
            "variance is read as a standard deviation; it multiplies the kernel as it is.",
            KERNEL_OPERATIONS,
            before=lambda X1, X2, lengthscale, variance: (X1, X2, lengthscale, variance**0.5),
        ),
        _lengthscale("lengthscale is read as its square; distances are divided by it.", lambda scale: scale**2),
        _lengthscale("lengthscale is squared once too often; distances are divided by it.", lambda scale: scale**0.5),
        _lengthscale("lengthscale is read as its inverse; distances are divided by it.", lambda scale: 1 / scale),
        _lengthscale("The exponent lacks its half: it is -r^2 / 2.", lambda scale: scale * 2**0.5, "rbf_kernel"),
        _lengthscale("The distance lacks its factor sqrt(3).", lambda scale: scale / 3**0.5, "matern32_kernel"),
        _lengthscale("The distance lacks its factor sqrt(5).", lambda scale: scale / 5**0.5, "matern52_kernel"),
        Mixup(
            "The result is transposed: it should have a row for each point of X1.",
            KERNEL_OPERATIONS,
            after=lambda result, *_: np.transpose(result),
        ),
        _noise("noise is read as a standard deviation; it is a variance.", lambda noise: noise**0.5),
        _noise("The square root of noise is added to the diagonal; noise is a variance.", lambda noise: noise**2),
        Mixup(
            "The noise is included in the covariance; it should be that of the latent function.",
            ["gp_posterior"],
            after=lambda result, Xtr, ytr, Xte, kernel, noise: [result[0], result[1] - noise * np.eye(len(Xte))],
        ),
        _diagonal_only("Only the variances are returned; the whole covariance matrix is needed.", 1),
        _diagonal_only("Standard deviations are returned; the whole covariance matrix is needed.", 2),
        Mixup("The mean and the covariance are in the wrong order.", ["gp_posterior"], after=lambda r, *_: r[::-1]),
        Mixup(
            "The draws are transposed: there should be a row for each draw.",
            SAMPLERS,
            after=lambda result, *_: np.transpose(result),
        ),
        Mixup(
            "The result is the negative log-likelihood.",
            ["gp_log_marginal_likelihood"],
            after=lambda result, *_: -result,
        ),
        Mixup(
            "The constant -n log(2 pi) / 2 is left out.",
            ["gp_log_marginal_likelihood"],
            after=lambda result, Xtr, *_: result - len(Xtr) * np.log(2 * np.pi) / 2,
        ),
    ],
)

PARAMETERS = {operation.name: list(operation.example) for operation in law.operations}
