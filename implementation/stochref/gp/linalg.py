"""The dense linear algebra of a Gaussian process, in place on LAPACK and BLAS.

A symmetric C-ordered matrix is its own transpose in Fortran order, so LAPACK takes it without a copy.
"""

import functools
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from stochref.arguments import Floats
from stochref.numerics.compiled import compiled

_EPSILON = 2.0**-52
# Eigenvalues further below zero than this share of the variance are not rounding.
_MOST_NEGATIVE = 1e-6
_TILE = 32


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

    @contextmanager
    def held_to_one(self) -> Iterator[None]:
        """The setting is process-wide: the first caller in changes it, and the last out restores it."""
        with self._lock:
            if not self._holders:
                counts = [(library, library.num_threads) for library in self._libraries]
                self._changed = [(library, count) for library, count in counts if count != 1]
                for library, _ in self._changed:
                    _set_threads(library, 1)
            self._holders += 1
        try:
            yield
        finally:
            with self._lock:
                self._holders -= 1
                if not self._holders:
                    for library, count in self._changed:
                        _set_threads(library, count)


one_blas_thread = _BlasThreads().held_to_one


@compiled
def add_to_diagonal(matrix: Floats, amount: float) -> None:
    for i in range(len(matrix)):
        matrix[i, i] += amount


def noisy_cholesky(covariance: Floats, noise: float) -> Floats:
    """The lower Cholesky factor of covariance + noise I, which overwrites `covariance`."""
    lapack = _scipy().lapack
    # The trace bounds the norm, so ordinary noise rules out a singular matrix at no cost.
    doubtful = noise <= 64 * _EPSILON * covariance.trace()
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


def correlate(normals: Floats, covariance: Floats, variance: float) -> Floats:
    """Give independent rows of `normals` this covariance. `variance` is the scale of its rounding."""
    linalg = _scipy()
    factor, failed = linalg.lapack.dpotrf(covariance.T, lower=True, clean=False)
    if not failed:
        return np.asarray(linalg.blas.dtrmm(1.0, factor, normals.T, lower=True, overwrite_b=True).T)
    # Singular to rounding, as with jitter=0 and repeated inputs. The eigenvectors still give a square root.
    values, vectors = linalg.eigh(covariance)
    if values[0] < -_MOST_NEGATIVE * variance:
        raise ValueError(f"kernel must be positive semidefinite, but gave an eigenvalue of {values[0]:g}")
    return np.asarray(normals @ (vectors * np.sqrt(np.maximum(values, 0))).T)
