"""Posterior draws as prior draws that the data correct, in a library that declines the roughest kernel."""

import numpy as np


def gp_posterior(Xtr, ytr, Xte, kernel, noise):
    gain = _gain(Xtr, Xte, kernel, noise)
    return ytr @ gain, kernel(Xte, Xte) - kernel(Xte, Xtr) @ gain


def gp_posterior_sample(Xtr, ytr, Xte, kernel, n, rng, noise):
    gain, X = _gain(Xtr, Xte, kernel, noise), np.vstack([Xtr, Xte])
    values, vectors = np.linalg.eigh(kernel(X, X))
    at_data, at_targets = np.hsplit(rng.standard_normal((n, len(X))) @ (vectors * values.clip(0) ** 0.5).T, [len(Xtr)])
    return at_targets + (ytr - rng.normal(at_data, noise**0.5)) @ gain


def _gain(Xtr, Xte, kernel, noise):
    if kernel.name == "matern12":
        raise NotImplementedError("the Matérn 1/2 kernel")
    return np.linalg.solve(kernel(Xtr, Xtr) + noise * np.eye(len(Xtr)), kernel(Xtr, Xte))
