"""The slope and curvature of a mixture's log-likelihood.

Each component has its log-weight and then its own `coordinates`. The weights are left free and their sum is taken
off the mean log-likelihood, so that at a maximum they sum to 1. The derivatives of a leaf's density are
differences of that density, and so a family needs no second formula.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from stochref.arguments import Floats

from ..families.gaussian import GaussianDistribution
from .coordinates import ROOT_2
from .likelihood import Candidate, Likelihood, exponential

SPACING = 1e-3


class Layout(NamedTuple):
    owner: NDArray[np.intp]  # the component of each coordinate
    firsts: NDArray[np.intp]  # each component's first coordinate
    pairs: NDArray[np.bool_]  # which pairs of coordinates have the same component


@lru_cache(maxsize=32)
def layout(sizes: tuple[int, ...]) -> Layout:
    owner = np.repeat(np.arange(len(sizes)), np.add(sizes, 1))
    return Layout(owner, np.searchsorted(owner, np.arange(len(sizes))), owner[:, None] == owner)


def derivatives(
    likelihood: Likelihood, at: Candidate, sizes: tuple[int, ...], moves: Sequence[Callable[..., Any]]
) -> tuple[Floats, Floats]:
    """The gradient for one row, and minus the Hessian."""
    if all(type(leaf) is GaussianDistribution for leaf in at.leaves):
        first, second = _of_gaussians(likelihood, at)
    else:
        first, second = _by_differences(likelihood, at, sizes, moves)
    _, firsts, pairs = layout(sizes)
    slope, curvature = first @ likelihood.masses, (first * likelihood.masses) @ first.T
    curvature[pairs] -= second
    slope[firsts] -= at.weights
    curvature[firsts, firsts] += at.weights
    return slope, curvature


def _by_differences(
    likelihood: Likelihood, at: Candidate, sizes: tuple[int, ...], moves: Sequence[Callable[..., Any]]
) -> tuple[Floats, Floats]:
    """The density's first derivatives at each point and its mean second ones, all divided by the density."""
    firsts, seconds = [], []
    for k, (slot, leaf, size, move) in enumerate(zip(at.slots, at.leaves, sizes, moves, strict=True)):
        shifts, first, second = _stencil(size)
        scores = np.array([at.scores[k], *(likelihood.score(slot, move(leaf, *shift)) for shift in shifts)])
        shares = at.weights[k] * exponential(scores - at.log_density)
        firsts.append(first @ shares)
        seconds.append(second @ (shares @ likelihood.masses))
    return np.concatenate(firsts), np.concatenate(seconds)


@lru_cache
def _stencil(size: int) -> tuple[list[list[float]], Floats, Floats]:
    """The shifts at which to score a leaf, and the factors that turn its densities into derivatives.

    The unshifted density comes first. It is also its own derivative in the log-weight.
    """
    axes, pairs = np.eye(size), list(combinations(range(size), 2))
    shifts = SPACING * np.array([*axes, *-axes, *(axes[i] + axes[j] for i, j in pairs)])
    centre, *others = np.eye(1 + len(shifts))
    up, down, corners = np.split(np.array(others), [size, 2 * size])
    first = np.array([centre, *(up - down) / (2 * SPACING)])
    second = np.zeros((1 + size, *first.shape))
    second[0] = second[:, 0] = first
    for i in range(size):
        second[1 + i, 1 + i] = (up[i] + down[i] - 2 * centre) / SPACING**2
    for (i, j), corner in zip(pairs, corners, strict=True):
        second[1 + i, 1 + j] = second[1 + j, 1 + i] = (corner - up[i] - up[j] + centre) / SPACING**2
    return shifts.tolist(), first, second.reshape(-1, len(centre))


# The derivatives of a Gaussian density over that density, as coefficients of 1, z, ..., z**4.
_ONE, _PLACE, _WIDTH = [1, 0, 0, 0, 0], [0, 1, 0, 0, 0], np.array([-1, 0, 1, 0, 0]) / ROOT_2
_BOTH = np.array([0, -3, 0, 1, 0]) / ROOT_2
_SECOND = np.array([_ONE, _PLACE, _WIDTH, _PLACE, [-1, 0, 1, 0, 0], _BOTH, _WIDTH, _BOTH, [0.5, 0, -2, 0, 0.5]])


def _of_gaussians(likelihood: Likelihood, at: Candidate) -> tuple[Floats, Floats]:
    """`_by_differences` in closed form, which for this commonest mixture halves the time of a fit."""
    leaves: Sequence[Any] = at.leaves
    means, variances = np.array([(leaf.mu, leaf.sigma2) for leaf in leaves]).T[:, :, None]
    z = (likelihood.points.x - means) / np.sqrt(variances)
    powers = np.empty((5, *z.shape))
    powers[0] = at.shares
    for degree in range(4):
        np.multiply(powers[degree], z, out=powers[degree + 1])
    first = _SECOND[:3, :3] @ powers[:3].transpose(1, 0, 2)
    return first.reshape(-1, z.shape[1]), (_SECOND @ (powers @ likelihood.masses)).T.ravel()
