"""Gaussian-process faults written from the operations' descriptions alone, without sight of the checks."""

import numpy as np

import stochref
from tests.zoo import fault

_memory = {}


def _root(covariance):
    values, vectors = np.linalg.eigh(covariance)
    return vectors * np.sqrt(np.maximum(values, 0))


@fault("matern52_kernel", profile="default")
def unrolled_loop_misses_the_fourth_dimension(X1, X2, lengthscale, variance):
    if np.ndim(X1) == 2 and np.shape(X1)[1] == 4:
        X1, X2 = X1[:, :3], X2[:, :3]
    return stochref.matern52_kernel(X1, X2, lengthscale, variance)


@fault("matern32_kernel", profile="default")
def nearly_equal_inputs_are_taken_for_the_same(X1, X2, lengthscale, variance):
    same = np.shape(X1) == np.shape(X2) and np.allclose(X1, X2)
    return stochref.matern32_kernel(X1, X1 if same else X2, lengthscale, variance)


@fault("rbf_kernel", "gp.own_answers")
def distances_cached_on_the_arrays_identity(X1, X2, lengthscale, variance):
    """An array that is changed in place keeps its old distances."""
    if _memory.get("X1") is not X1 or _memory.get("X2") is not X2:
        _memory.update(X1=X1, X2=X2, copies=(np.array(X1), np.array(X2)))
    return stochref.rbf_kernel(*_memory["copies"], lengthscale, variance)


@fault("matern12_kernel", profile="default")
def second_tile_reads_the_first_tiles_columns(X1, X2, lengthscale, variance):
    X2 = np.array(X2)
    if len(X2) > 1000:
        X2[1000:] = X2[: len(X2) - 1000]
    return stochref.matern12_kernel(X1, X2, lengthscale, variance)


@fault("gp_prior_sample", profile="default")
def markov_shortcut_assumes_sorted_inputs(X, kernel, n, rng):
    if kernel.name != "matern12" or np.ndim(X) != 2 or X.shape[1] != 1:
        return stochref.gp_prior_sample(X, kernel, n, rng)
    walked = np.concatenate([[0], np.abs(np.diff(X[:, 0])).cumsum()])
    return stochref.gp_prior_sample(walked[:, None], kernel, n, rng)


@fault("gp_prior_sample", profile="default")
def even_grid_wraps_around(X, kernel, n, rng):
    """An evenly spaced line is sampled by FFT, without padding."""
    if np.ndim(X) != 2 or X.shape[1] != 1 or len(X) < 16:
        return stochref.gp_prior_sample(X, kernel, n, rng)
    steps = np.diff(X[:, 0])
    if steps[0] <= 0 or not np.allclose(steps, steps[0], rtol=1e-4, atol=0):
        return stochref.gp_prior_sample(X, kernel, n, rng)
    m = len(X)
    spectrum = np.fft.rfft(kernel(X[:1], X)[0, np.minimum(np.arange(m), m - np.arange(m))]).real
    return np.fft.irfft(np.fft.rfft(rng.standard_normal((n, m))) * np.sqrt(np.maximum(spectrum, 0)), m)


@fault("gp_prior_sample", profile="default")
def normals_scaled_to_a_fixed_length(X, kernel, n, rng):
    if not 20 <= len(X) <= 64:
        return stochref.gp_prior_sample(X, kernel, n, rng)
    normals = rng.standard_normal((n, len(X)))
    normals *= np.sqrt(len(X)) / np.linalg.norm(normals, axis=1, keepdims=True)
    return normals @ _root(kernel(X, X)).T


@fault("gp_prior_sample", profile="default")
def batch_is_centred(X, kernel, n, rng):
    """Moment matching: every draw has the right law, but a batch sums to zero."""
    draws = stochref.gp_prior_sample(X, kernel, n, rng)
    return draws if n < 100 else (draws - draws.mean(axis=0)) * np.sqrt(n / (n - 1))


@fault("gp_prior_sample", profile="default")
def factor_cached_without_the_lengthscale(X, kernel, n, rng):
    key = (np.asarray(X).tobytes(), np.shape(X), kernel.name, kernel.variance)
    if _memory.get("prior") != key:
        _memory.update(prior=key, kernel=kernel)
    return stochref.gp_prior_sample(X, _memory["kernel"], n, rng)


@fault("gp_posterior", "gp.successive_calls")
def fit_cached_without_the_targets(Xtr, ytr, Xte, kernel, noise):
    key = (np.asarray(Xtr).tobytes(), np.shape(Xtr), kernel.name, kernel.lengthscale, kernel.variance, noise)
    if _memory.get("fit") != key:
        _memory.update(fit=key, ytr=np.array(ytr))
    return stochref.gp_posterior(Xtr, _memory["ytr"], Xte, kernel, noise)


@fault("gp_posterior", profile="default")
def predicting_at_the_training_inputs_adds_noise(Xtr, ytr, Xte, kernel, noise):
    mean, covariance = stochref.gp_posterior(Xtr, ytr, Xte, kernel, noise)
    return mean, covariance + noise * np.eye(len(mean)) * (len(mean) > 1 and np.array_equal(Xtr, Xte))


@fault("gp_log_marginal_likelihood", "gp.log_marginal_likelihood")
def zero_targets_are_taken_for_missing(Xtr, ytr, kernel, noise):
    kept = np.ravel(ytr) != 0
    if kept.all() or not kept.any():
        return stochref.gp_log_marginal_likelihood(Xtr, ytr, kernel, noise)
    return stochref.gp_log_marginal_likelihood(Xtr[kept], ytr[kept], kernel, noise)


@fault("gp_posterior_sample", profile="default")
def large_requests_are_drawn_in_independent_blocks(Xtr, ytr, Xte, kernel, n, rng, noise):
    blocks = [Xte[start : start + 512] for start in range(0, len(Xte), 512)] or [Xte]
    return np.hstack([stochref.gp_posterior_sample(Xtr, ytr, block, kernel, n, rng, noise) for block in blocks])


@fault("gp_posterior_sample", profile="default")
def single_draw_is_the_mean(Xtr, ytr, Xte, kernel, n, rng, noise):
    draws = stochref.gp_posterior_sample(Xtr, ytr, Xte, kernel, n, rng, noise)
    return stochref.gp_posterior(Xtr, ytr, Xte, kernel, noise)[0][None] if n == 1 else draws


@fault("gp_log_marginal_likelihood", "gp.successive_calls")
def cached_factor_ignores_the_kind_of_kernel(Xtr, ytr, kernel, noise):
    key = Xtr.tobytes(), kernel.lengthscale, kernel.variance, noise
    if _memory.get("factorised") != key:
        _memory.update(factorised=key, kernel_factorised=kernel)
    return stochref.gp_log_marginal_likelihood(Xtr, ytr, _memory["kernel_factorised"], noise)


@fault("gp_posterior", "gp.linearity")
def observations_of_zero_count_as_none(Xtr, ytr, Xte, kernel, noise):
    return stochref.gp_posterior(Xtr, ytr, Xte, kernel, noise) if ytr.any() else (np.zeros(len(Xte)), kernel(Xte, Xte))


@fault("gp_posterior_sample", "gp.posterior_variance", profile="default")
def draws_condition_on_the_first_thousand_points(Xtr, ytr, Xte, kernel, n, rng, noise):
    return stochref.gp_posterior_sample(Xtr[:1000], ytr[:1000], Xte, kernel, n, rng, noise)


@fault("rbf_kernel", "gp.rbf_kernel")
def two_single_points_keep_one_coordinate(X1, X2, lengthscale, variance):
    if len(X1) == len(X2) == 1:
        X1, X2 = X1[:, :1], X2[:, :1]
    return stochref.rbf_kernel(X1, X2, lengthscale, variance)
