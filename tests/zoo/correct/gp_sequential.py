"""Slow and plain: one observation at a time, and a pivoted square root that stops as early as it may."""

import math

import numpy as np


def rbf_kernel(X1, X2, lengthscale, variance):
    return [[variance * math.exp(-((math.dist(a, b) / lengthscale) ** 2) / 2) for b in X2] for a in X1]


def _filtered(Xtr, ytr, Xte, kernel, noise):
    """The mean and covariance at the targets, and the log-density of the observations."""
    points = np.vstack([Xtr, Xte])
    prior, mean, gains, total = kernel(points, points), np.zeros(len(points)), np.zeros((len(Xtr), len(points))), 0.0
    for i, y in enumerate(ytr):
        column = prior[i] - gains[:i, i] @ gains[:i]
        deviation = math.sqrt(column[i] + noise)
        surprise, gains[i] = (y - mean[i]) / deviation, column / deviation
        mean += surprise * gains[i]
        total -= surprise**2 / 2 + math.log(deviation * math.sqrt(2 * math.pi))
    rest = slice(len(Xtr), None)
    return mean[rest], prior[rest, rest] - gains[:, rest].T @ gains[:, rest], total


def _draws(covariance, variance, n, rng):
    left, rows = covariance.diagonal().copy(), np.zeros((0, len(covariance)))
    while left.sum() > 1e-6 * variance:
        pivot = left.argmax()
        rows = np.vstack([rows, (covariance[pivot] - rows[:, pivot] @ rows) / math.sqrt(left[pivot])])
        left -= rows[-1] ** 2
    return rng.standard_normal((n, len(rows))) @ rows


def gp_posterior(Xtr, ytr, Xte, kernel, noise):
    return _filtered(Xtr, ytr, Xte, kernel, noise)[:2]


def gp_log_marginal_likelihood(Xtr, ytr, kernel, noise):
    return _filtered(Xtr, ytr, Xtr[:0], kernel, noise)[2]


def gp_prior_sample(X, kernel, n, rng):
    return _draws(kernel(X, X), kernel.variance, n, rng)


def gp_posterior_sample(Xtr, ytr, Xte, kernel, n, rng, noise):
    mean, covariance = gp_posterior(Xtr, ytr, Xte, kernel, noise)
    return mean + _draws(covariance, kernel.variance, n, rng)
