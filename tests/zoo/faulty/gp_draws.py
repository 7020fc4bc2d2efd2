import numpy as np
from scipy.linalg import block_diag

import stochref
from tests.zoo import fault

PRIOR, POSTERIOR = "gp_prior_sample", "gp_posterior_sample"


def root(covariance, variance, jitter=1e-8):
    return np.linalg.cholesky(covariance + jitter * variance * np.eye(len(covariance)))


def in_both(*checks, **options):
    """Declare a wrong way to draw about a mean, `(covariance, kernel variance, n, rng)`, in each sampler."""

    def declare(centred):
        def prior(X, kernel, n, rng):
            return centred(kernel(X, X), kernel.variance, n, rng)

        def posterior(Xtr, ytr, Xte, kernel, n, rng, noise):
            mean, covariance = stochref.gp_posterior(Xtr, ytr, Xte, kernel, noise)
            return mean + centred(covariance, kernel.variance, n, rng)

        for sampler in (prior, posterior):
            kind, sampler.__name__ = sampler.__name__, f"{sampler.__name__}_{centred.__name__}"
            fault(f"gp_{kind}_sample", *(f"gp.{kind}_{check}" for check in checks), **options)(sampler)
        return centred

    return declare


def right(covariance, variance, n, rng):
    return rng.standard_normal((n, len(covariance))) @ root(covariance, variance).T


@in_both("variance", profile="default")
def variance_one_percent_high(covariance, variance, n, rng):
    return np.sqrt(1.01) * right(covariance, variance, n, rng)


@in_both("distribution")
def factor_not_transposed(covariance, variance, n, rng):
    return rng.standard_normal((n, len(covariance))) @ root(covariance, variance)


@in_both("variance", profile="default")
def twice_the_allowed_jitter(covariance, variance, n, rng):
    return rng.standard_normal((n, len(covariance))) @ root(covariance, variance, 2e-6).T


@in_both("variance", profile="default")
def small_eigenvalues_dropped(covariance, variance, n, rng):
    values, vectors = np.linalg.eigh(covariance)
    return rng.standard_normal((n, len(values))) @ (vectors * np.sqrt(values * (values > 1e-4 * variance))).T


@in_both("variance", profile="default")
def blocks_of_a_thousand_points_independent(covariance, variance, n, rng):
    blocks = (covariance[start : start + 1000, start : start + 1000] for start in range(0, len(covariance), 1000))
    return right(block_diag(*blocks), variance, n, rng)


@in_both("distribution", profile="default")
def one_scale_shared_by_a_draw(covariance, variance, n, rng):
    """Student's t with 50 degrees of freedom and the right covariance."""
    return right(covariance, variance, n, rng) * np.sqrt(48 / rng.chisquare(50, (n, 1)))


@in_both("distribution", profile="default")
def normals_clipped_at_four(covariance, variance, n, rng):
    return np.clip(rng.standard_normal((n, len(covariance))), -4, 4) @ root(covariance, variance).T


@in_both("distribution", profile="default")
def one_normal_in_the_middle_used_twice(covariance, variance, n, rng):
    normals = rng.standard_normal((n, len(covariance)))
    normals[:, 8:9] = normals[:, 7:8] if len(covariance) > 8 else 0
    return normals @ root(covariance, variance).T


@in_both("reproducible")
def generator_ignored(covariance, variance, n, rng):
    return right(covariance, variance, n, np.random.default_rng())


@in_both("independence")
def antithetic_pairs(covariance, variance, n, rng):
    half = right(covariance, variance, (n + 1) // 2, rng)
    return np.concatenate([half, -half])[:n]


@in_both("small_calls")
def sample_centred_on_its_own_mean(covariance, variance, n, rng):
    sample = right(covariance, variance, n, rng)
    return sample - sample.mean(axis=0)


@in_both("large_calls")
def every_chunk_seeded_alike(covariance, variance, n, rng):
    return np.resize(right(covariance, variance, min(n, 50_000 // len(covariance)), rng), (n, len(covariance)))


@fault(PRIOR, "gp.prior_shape", hint="transposed")
def a_column_for_each_draw(X, kernel, n, rng):
    return stochref.gp_prior_sample(X, kernel, n, rng).T


@fault(POSTERIOR, "gp.posterior_shape")
def single_draw_squeezed(Xtr, ytr, Xte, kernel, n, rng, noise):
    return stochref.gp_posterior_sample(Xtr, ytr, Xte, kernel, n, rng, noise).squeeze()


@fault(PRIOR, "gp.prior_variance")
def absolute_jitter_lost_at_large_variances(X, kernel, n, rng):
    return rng.standard_normal((n, len(X))) @ root(kernel(X, X), 1.0).T


@fault(PRIOR, "gp.prior_variance", profile="default")
def absolute_jitter_too_large_at_small_variances(X, kernel, n, rng):
    return rng.standard_normal((n, len(X))) @ root(kernel(X, X), max(kernel.variance, 100)).T


@fault(PRIOR, "gp.prior_distribution", "gp.prior_variance", profile="default")
def points_drawn_independently(X, kernel, n, rng):
    return rng.normal(0, np.sqrt(kernel.variance), (n, len(X)))


@fault(PRIOR, "gp.prior_distribution", profile="default")
def normals_as_sums_of_twelve_uniforms(X, kernel, n, rng):
    return (rng.random((n, len(X), 12)).sum(axis=2) - 6) @ root(kernel(X, X), kernel.variance).T


@fault(PRIOR, "gp.prior_variance", profile="default")
def lengthscale_two_percent_long(X, kernel, n, rng):
    return stochref.gp_prior_sample((X - X[0]) / 1.02, kernel, n, rng)


@fault(POSTERIOR, "gp.posterior_variance")
def observation_noise_added_to_the_draws(Xtr, ytr, Xte, kernel, n, rng, noise):
    latent = stochref.gp_posterior_sample(Xtr, ytr, Xte, kernel, n, rng, noise)
    return latent + rng.normal(0, np.sqrt(noise), latent.shape)


@fault(POSTERIOR, "gp.posterior_variance", profile="default")
def pathwise_update_without_its_noise(Xtr, ytr, Xte, kernel, n, rng, noise):
    joint = stochref.gp_prior_sample(np.vstack([Xtr, Xte]), kernel, n, rng)
    weights = np.linalg.solve(kernel(Xtr, Xtr) + noise * np.eye(len(Xtr)), kernel(Xtr, Xte))
    return joint[:, len(Xtr) :] + (ytr - joint[:, : len(Xtr)]) @ weights


@fault(POSTERIOR, "gp.posterior_distribution", profile="default")
def mean_one_percent_low(Xtr, ytr, Xte, kernel, n, rng, noise):
    return stochref.gp_posterior_sample(Xtr, 0.99 * ytr, Xte, kernel, n, rng, noise)


@fault(PRIOR, "gp.extreme_draws", level="strict")
def jitter_with_an_absolute_floor(X, kernel, n, rng):
    return rng.standard_normal((n, len(X))) @ root(kernel(X, X), max(kernel.variance, 1e-4)).T


@fault(PRIOR, "gp.input_forms", level="strict")
def points_on_a_line_read_as_one_point(X, kernel, n, rng):
    return stochref.gp_prior_sample(np.atleast_2d(X), kernel, n, rng)


@fault(POSTERIOR, "gp.input_forms", level="strict")
def column_of_means_broadcast_over_the_draws(Xtr, ytr, Xte, kernel, n, rng, noise):
    mean, covariance = stochref.gp_posterior(Xtr, ytr, Xte, kernel, noise)
    return mean.reshape(-1, *np.shape(ytr)[1:]) + right(covariance, kernel.variance, n, rng)


@fault(PRIOR, "gp.prior_small_calls", profile="default")
def single_draw_capped_at_a_thousand(X, kernel, n, rng):
    draws = stochref.gp_prior_sample(X, kernel, n, rng)
    return draws.clip(-1000, 1000) if n == 1 else draws


@fault(PRIOR, "gp.prior_variance", profile="default")
def second_block_starts_one_late(X, kernel, n, rng):
    return stochref.gp_prior_sample(X, kernel, n, rng) * (np.arange(len(X)) != 512)
