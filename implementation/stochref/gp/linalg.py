"""The dense linear algebra of a Gaussian process, in place on LAPACK and BLAS.

A symmetric C-ordered matrix is its own transpose in Fortran order, so LAPACK takes it without a copy.
"""

import functools
import os
import threading
from typing import Any

import numpy as np

from stochref.arguments import Floats, Integers
from stochref.numerics.compiled import compiled

_EPSILON = 2.0**-52
# Eigenvalues further below zero than this share of the variance are not rounding.
_MOST_NEGATIVE = 1e-6
_TILE = 32
# Jitters to try, in units of `rounding`, and the largest share of a point's variance that one may be.
_JITTERS = (1, 4, 16)
_MOST_JITTER = 1e-4


@functools.cache
def _scipy() -> Any:
    """Loaded on first use, since it takes longer to import than all of this package."""
    import scipy.linalg

    return scipy.linalg


def _set_threads(library: Any, count: int) -> None:
    library.set_num_threads(count)
    # Newer threadpoolctl reserves the setting for the thread that last changed it, until that thread lets go.
    if hasattr(library, "clear_controlling_thread"):
        library.clear_controlling_thread()


class _BlasThreads:
    """BLAS rounds differently on different numbers of threads, so samplers hold it to one while they run."""

    def __init__(self) -> None:
        self._forget_holders()
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._forget_holders)

    def _forget_holders(self) -> None:
        self._lock, self._holders = threading.Lock(), 0

    @functools.cached_property
    def _libraries(self) -> list[Any]:
        from threadpoolctl import ThreadpoolController

        _scipy()
        return list(ThreadpoolController().select(user_api="blas").lib_controllers)

    def __enter__(self) -> None:
        """The setting is process-wide: the first caller in changes it, and the last out restores it."""
        with self._lock:
            if not self._holders:
                counts = [(library, library.num_threads) for library in self._libraries]
                self._changed = [(library, count) for library, count in counts if count != 1]
                for library, _ in self._changed:
                    _set_threads(library, 1)
            self._holders += 1

    def __exit__(self, *_exception: object) -> None:
        with self._lock:
            self._holders -= 1
            if not self._holders:
                for library, count in self._changed:
                    _set_threads(library, count)


one_blas_thread = _BlasThreads()


def rounding(size: int) -> float:
    """How far a factorisation moves an entry, relative to the diagonal. With close points the errors add up."""
    return _EPSILON * (1 + size / 4)


def largest(vector: Floats) -> float:
    """Quicker than `vector.max()` on a few points."""
    return float(vector[vector.argmax()])


@compiled
def add_to_diagonal(matrix: Floats, amount: float) -> None:
    for i in range(len(matrix)):
        matrix[i, i] += amount


def noisy_cholesky(covariance: Floats, variances: Floats, noise: float) -> Floats:
    """The lower Cholesky factor of covariance + noise I, which overwrites `covariance`. `variances` is its diagonal."""
    lapack = _scipy().lapack
    # The diagonal bounds the norm, so ordinary noise rules out a singular matrix at no cost.
    doubtful = noise <= 64 * _EPSILON * len(variances) * largest(variances)
    add_to_diagonal(covariance, noise)
    norm = lapack.dlange("1", covariance.T) if doubtful else None
    factor, failed = lapack.dpotrf(covariance.T, lower=True, clean=False, overwrite_a=True)
    if failed or (doubtful and lapack.dpocon(factor, norm, uplo="L")[0] < _EPSILON / 2):
        raise ValueError(
            f"noise = {noise:g} leaves the covariance of Xtr singular to working precision: "
            "raise noise, or check that kernel is positive definite"
        )
    return np.asarray(factor)


def whiten(factor: Floats, rows: Floats) -> Floats:
    """Apply the inverse of `factor` to each row, overwriting `rows`."""
    whitened: Floats = _scipy().blas.dtrsm(1.0, factor, rows.T, lower=True, overwrite_b=True).T
    return whitened


def finish_solving(factor: Floats, white_rows: Floats) -> Floats:
    """Apply the inverse of the transpose of `factor` to each row, overwriting `white_rows`."""
    solved: Floats = _scipy().blas.dtrsm(1.0, factor, white_rows.T, lower=True, trans_a=True, overwrite_b=True).T
    return solved


def inverse(factor: Floats) -> Floats:
    """The inverse of the matrix that has this Cholesky factor."""
    matrix: Floats = _scipy().lapack.dpotri(factor, lower=True)[0].T
    _finish_covariance(matrix)
    return matrix


def dot_rows(rows: Floats, vector: Floats) -> Floats:
    """rows @ vector on SciPy's BLAS. NumPy has its own, whose threads would go on spinning beside these."""
    products: Floats = _scipy().blas.dgemv(1.0, rows.T, vector, trans=True)
    return products


@compiled
def _finish_covariance(matrix: Floats) -> None:
    """Copy the upper triangle to the lower, in cache-sized tiles, and lift variances rounded below 0."""
    size = len(matrix)
    for top in range(0, size, _TILE):
        for left in range(0, top + 1, _TILE):
            for i in range(top, min(top + _TILE, size)):
                for j in range(left, min(left + _TILE, i)):
                    matrix[i, j] = matrix[j, i]
    for i in range(size):
        matrix[i, i] = max(matrix[i, i], 0.0)


def minus_gram(covariance: Floats, rows: Floats) -> Floats:
    """covariance - rows rows^T, exactly symmetric, overwriting `covariance`."""
    syrk = _scipy().blas.dsyrk
    rest: Floats = syrk(-1.0, rows.T, beta=1.0, c=covariance.T, trans=True, lower=True, overwrite_c=True).T
    _finish_covariance(rest)
    return rest


def replace_rows(covariance: Floats, which: Integers, rows: Floats) -> None:
    """Set these rows and the same columns, keeping the matrix exactly symmetric."""
    covariance[which], covariance[:, which] = rows, rows.T
    _finish_covariance(covariance)


def correlate(normals: Floats, covariance: Floats, scales: Floats, may_jitter: bool) -> Floats:
    """Give independent rows of `normals` this covariance, which was rounded on the scale of the variances `scales`."""
    linalg = _scipy()
    factor, failed = linalg.lapack.dpotrf(covariance.T, lower=True, clean=False)
    for multiple in _JITTERS if failed and may_jitter else ():
        if not _copy_with_jitter(covariance, scales, multiple * rounding(len(scales)), factor.T):
            break
        factor, failed = linalg.lapack.dpotrf(factor, lower=True, clean=False, overwrite_a=True)
        if not failed:
            break
    if failed:
        return np.asarray(normals @ _root_by_eigenvectors(covariance, scales).T)
    return np.asarray(linalg.blas.dtrmm(1.0, factor, normals.T, lower=True, overwrite_b=True).T)


@compiled
def _copy_with_jitter(covariance: Floats, scales: Floats, share: float, out: Floats) -> bool:
    """Copy the triangle that LAPACK reads. False if the jitter would show in some point's variance."""
    for i in range(len(out)):
        if share * scales[i] > _MOST_JITTER * covariance[i, i]:
            return False
        source, target = covariance[i, i:], out[i, i:]
        for j in range(target.size):
            target[j] = source[j]
        target[0] += share * scales[i]
    return True


def _root_by_eigenvectors(covariance: Floats, scales: Floats) -> Floats:
    """A square root of a matrix that is singular to rounding."""
    # On each point's own scale, a small variance is not lost beside a large one.
    units = np.sqrt(np.where(scales > 0, scales, np.abs(scales).max() or 1.0))
    values, vectors = _scipy().eigh(covariance / units / units[:, None])
    if values[0] < -_MOST_NEGATIVE:
        raise ValueError(
            f"kernel must be positive semidefinite, but its correlations have an eigenvalue of {values[0]:g}"
        )
    root = vectors * np.sqrt(np.maximum(values, 0))
    # Leaving out the negative eigenvalues has raised the variances a little.
    lengths = np.linalg.norm(root, axis=1)
    return np.asarray(root * (np.sqrt(covariance.diagonal().clip(0)) / np.where(lengths > 0, lengths, 1))[:, None])
