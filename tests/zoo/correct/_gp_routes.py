"""A GP library in one precision throughout. Each problem takes one of several usual routes, picked by its sizes."""

from functools import partial

import numpy as np
from scipy import linalg

SMOOTHNESS = {"matern12": 1, "matern32": 3, "matern52": 5}


def covariances(real, name, X1, X2, lengthscale, variance):
    """It scales before it subtracts, and adds one dimension at a time."""
    squares = np.zeros((len(X1), len(X2)), real)
    for a, b in zip(real(X1).T / real(lengthscale), real(X2).T / real(lengthscale), strict=True):
        squares += (a[:, None] - b) ** 2
    if name == "rbf":
        return np.exp(np.log(real(variance)) - squares / 2)
    s = np.sqrt(SMOOTHNESS[name] * squares)
    return real(variance) * np.exp(-s) * (1 + (name != "matern12") * s + (name == "matern52") * s * s / 3)


def growing_jitter(matrix, variance):
    for share in (0, *10.0 ** np.arange(-10, 0)):
        jitter = float(share * variance) * np.eye(len(matrix), dtype=matrix.dtype)
        factor, failed = linalg.get_lapack_funcs("potrf", [matrix])(matrix + jitter, lower=1)
        if not failed:
            return factor
    raise ValueError("no jitter helps")


def eigenvalues_cut_off(matrix, variance):
    values, vectors = linalg.eigh(matrix, driver="evd")
    return vectors * np.sqrt(values * (values > len(matrix) * np.finfo(matrix.dtype).eps * abs(values[-1])))


def singular_values(matrix, variance):
    """As NumPy's sampler does, which turns a negative eigenvalue into a positive one."""
    _, values, rows = linalg.svd(matrix, lapack_driver="gesvd" if len(matrix) < 200 else "gesdd")
    return rows.T * np.sqrt(values)


def pivoted(matrix, variance):
    """It stops where the spec allows, or where LAPACK would by default for a matrix of the kernel's size."""
    limit = variance * max(1e-6, len(matrix) * np.finfo(matrix.dtype).eps / 2)
    factor, pivots, rank, _ = linalg.get_lapack_funcs("pstrf", [matrix])(matrix, tol=limit, lower=1)
    return np.tril(factor)[np.argsort(pivots), :rank]


def by_cholesky(A):
    factor = linalg.cho_factor(A)
    return partial(linalg.cho_solve, factor), 2 * np.log(factor[0].diagonal()).sum()


def by_eigenvalues(A):
    values, vectors = linalg.eigh(A, driver="evd")
    return lambda right: (vectors / values) @ (vectors.T @ right), np.log(values).sum()


def by_qr(A):
    Q, R = linalg.qr(A)
    return lambda right: linalg.solve_triangular(R, Q.T @ right), np.log(np.abs(R.diagonal())).sum()


ROOTS = [growing_jitter, eigenvalues_cut_off, singular_values, pivoted]
SOLVERS = [by_cholesky, by_eigenvalues, by_qr]


def operations(real, roots=ROOTS, solvers=SOLVERS, joint=(False, True)):
    def own(kernel, X1, X2):
        return covariances(real, kernel.name, X1, X2, kernel.lengthscale, kernel.variance)

    def factorised(X, kernel, noise):
        return solvers[len(X) % len(solvers)](own(kernel, X, X) + real(noise) * np.eye(len(X), dtype=real))

    def centred(matrix, kernel, n, rng):
        root = roots[len(matrix) % len(roots)](matrix, kernel.variance)
        return rng.standard_normal((n, root.shape[1]), dtype=real) @ root.T

    def gp_posterior(Xtr, ytr, Xte, kernel, noise):
        solve, cross = factorised(Xtr, kernel, noise)[0], own(kernel, Xtr, Xte)
        return solve(real(ytr)) @ cross, own(kernel, Xte, Xte) - cross.T @ solve(cross)

    def gp_log_marginal_likelihood(Xtr, ytr, kernel, noise):
        solve, log_determinant = factorised(Xtr, kernel, noise)
        return -(real(ytr) @ solve(real(ytr)) + log_determinant + real(len(ytr) * np.log(2 * np.pi))) / 2

    def gp_prior_sample(X, kernel, n, rng):
        return centred(own(kernel, X, X), kernel, n, rng)

    def gp_posterior_sample(Xtr, ytr, Xte, kernel, n, rng, noise):
        if not joint[len(Xtr) % len(joint)]:
            mean, covariance = gp_posterior(Xtr, ytr, Xte, kernel, noise)
            return mean + centred((covariance + covariance.T) / 2, kernel, n, rng)
        at_data, at_targets = np.hsplit(gp_prior_sample(np.vstack([Xtr, Xte]), kernel, n, rng), [len(Xtr)])
        observed = at_data + np.sqrt(real(noise)) * rng.standard_normal(at_data.shape, dtype=real)
        return at_targets + (real(ytr) - observed) @ factorised(Xtr, kernel, noise)[0](own(kernel, Xtr, Xte))

    kernels = {f"{name}_kernel": partial(covariances, real, name) for name in ("rbf", *SMOOTHNESS)}
    others = (gp_posterior, gp_log_marginal_likelihood, gp_prior_sample, gp_posterior_sample)
    return kernels | {function.__name__: function for function in others}
