import numpy as np
from scipy.linalg import block_diag, toeplitz

import stochref
from tests.zoo import fault
from tests.zoo.faulty.gp_kernels import expanded_distances

POSTERIOR, LIKELIHOOD = "gp_posterior", "gp_log_marginal_likelihood"
right, right_likelihood = stochref.gp_posterior, stochref.gp_log_marginal_likelihood


def conditioned(A, ytr, cross, prior):
    weights = np.linalg.solve(A, cross)
    return weights.T @ ytr, prior - cross.T @ weights


def noisy(Xtr, kernel, noise):
    return kernel(Xtr, Xtr) + noise * np.eye(len(Xtr))


@fault(POSTERIOR, "gp.posterior", hint="noise is read as a standard deviation")
def noise_squared(Xtr, ytr, Xte, kernel, noise):
    return right(Xtr, ytr, Xte, kernel, noise**2)


@fault(POSTERIOR, "gp.posterior", "gp.shrinks_and_reverts", hint="noise is included")
def noise_included_in_the_covariance(Xtr, ytr, Xte, kernel, noise):
    mean, covariance = right(Xtr, ytr, Xte, kernel, noise)
    return mean, covariance + noise * np.eye(len(Xte))


@fault(POSTERIOR, "gp.posterior", hint="Standard deviations are returned")
def deviations_returned(Xtr, ytr, Xte, kernel, noise):
    mean, covariance = right(Xtr, ytr, Xte, kernel, noise)
    return mean, np.sqrt(np.abs(covariance.diagonal()))


@fault(POSTERIOR, "gp.posterior")
def noise_added_off_the_diagonal_too(Xtr, ytr, Xte, kernel, noise):
    return conditioned(noisy(Xtr, kernel, 1e-6 * kernel.variance) + noise, ytr, kernel(Xtr, Xte), kernel(Xte, Xte))


@fault(POSTERIOR, "gp.valid_covariance")
def wrong_triangle_solved(Xtr, ytr, Xte, kernel, noise):
    V = np.linalg.solve(np.linalg.cholesky(noisy(Xtr, kernel, noise)).T, kernel(Xtr, Xte))
    return right(Xtr, ytr, Xte, kernel, noise)[0], kernel(Xte, Xte) - V.T @ V


@fault(POSTERIOR, "gp.valid_covariance")
def only_one_triangle_updated(Xtr, ytr, Xte, kernel, noise):
    mean, covariance = right(Xtr, ytr, Xte, kernel, noise)
    return mean, np.tril(covariance) + np.triu(kernel(Xte, Xte), 1)


@fault(POSTERIOR, "gp.shrinks_and_reverts")
def observations_centred(Xtr, ytr, Xte, kernel, noise):
    mean, covariance = right(Xtr, ytr - ytr.mean(), Xte, kernel, noise)
    return mean + ytr.mean(), covariance


@fault(POSTERIOR, "gp.linearity")
def observations_scaled_to_unit_size(Xtr, ytr, Xte, kernel, noise):
    size = np.sqrt(np.mean(ytr**2))
    mean, covariance = right(Xtr, ytr / size, Xte, kernel, noise)
    return mean * size, covariance * size**2


@fault(POSTERIOR, "gp.order")
def points_sorted_without_their_observations(Xtr, ytr, Xte, kernel, noise):
    return right(Xtr[np.argsort(Xtr[:, 0])], ytr, Xte, kernel, noise)


@fault(POSTERIOR, "gp.shift")
def own_kernel_with_expanded_squares(Xtr, ytr, Xte, kernel, noise):
    def own(X1, X2):
        distances = expanded_distances(X1, X2)
        return kernel(distances.reshape(-1, 1), np.zeros((1, 1))).reshape(distances.shape)

    return conditioned(noisy(Xtr, own, noise), ytr, own(Xtr, Xte), own(Xte, Xte))


@fault(POSTERIOR, "gp.posterior")
def repeated_points_dropped(Xtr, ytr, Xte, kernel, noise):
    distinct, first = np.unique(Xtr, axis=0, return_index=True)
    return right(distinct, ytr[first], Xte, kernel, noise)


@fault(POSTERIOR, "gp.posterior")
def points_on_a_line_taken_for_a_grid(Xtr, ytr, Xte, kernel, noise):
    A = noisy(Xtr, kernel, noise)
    return conditioned(toeplitz(A[0]) if Xtr.shape[1] == 1 else A, ytr, kernel(Xtr, Xte), kernel(Xte, Xte))


@fault(POSTERIOR, "gp.posterior", profile="default")
def at_most_a_thousand_observations_used(Xtr, ytr, Xte, kernel, noise):
    return right(Xtr[:1000], ytr[:1000], Xte, kernel, noise)


@fault(POSTERIOR, "gp.posterior", profile="default")
def targets_predicted_in_independent_batches(Xtr, ytr, Xte, kernel, noise):
    batches = [right(Xtr, ytr, Xte[start : start + 1024], kernel, noise) for start in range(0, len(Xte), 1024)]
    return np.concatenate([mean for mean, _ in batches]), block_diag(*(covariance for _, covariance in batches))


@fault(POSTERIOR, "gp.posterior", profile="default")
def large_problems_declined(Xtr, ytr, Xte, kernel, noise):
    if len(Xtr) > 1000:
        raise NotImplementedError("too many points")
    return right(Xtr, ytr, Xte, kernel, noise)


@fault(POSTERIOR, "gp.posterior", profile="default")
def noise_given_an_absolute_floor(Xtr, ytr, Xte, kernel, noise):
    return right(Xtr, ytr, Xte, kernel, max(noise, 1e-6))


@fault(POSTERIOR, "gp.posterior_accuracy", level="strict")
def explicit_inverse(Xtr, ytr, Xte, kernel, noise):
    inverse, cross = np.linalg.inv(noisy(Xtr, kernel, noise)), kernel(Xtr, Xte)
    return cross.T @ inverse @ ytr, kernel(Xte, Xte) - cross.T @ (inverse @ cross)


@fault(LIKELIHOOD, "gp.log_marginal_likelihood", hint="constant")
def constant_left_out(Xtr, ytr, kernel, noise):
    return right_likelihood(Xtr, ytr, kernel, noise) + len(ytr) * np.log(2 * np.pi) / 2


@fault(LIKELIHOOD, "gp.log_marginal_likelihood")
def determinant_formed_before_its_logarithm(Xtr, ytr, kernel, noise):
    A = noisy(Xtr, kernel, noise)
    return -(ytr @ np.linalg.solve(A, ytr) + np.log(np.linalg.det(A)) + len(ytr) * np.log(2 * np.pi)) / 2


@fault(LIKELIHOOD, "gp.log_marginal_likelihood")
def log_determinant_halved_twice(Xtr, ytr, kernel, noise):
    return right_likelihood(Xtr, ytr, kernel, noise) + np.linalg.slogdet(noisy(Xtr, kernel, noise))[1] / 4


@fault(LIKELIHOOD, "gp.log_marginal_likelihood_accuracy", level="strict")
def pi_to_seven_digits(Xtr, ytr, kernel, noise):
    return right_likelihood(Xtr, ytr, kernel, noise) + len(ytr) * np.log(np.pi / 3.141593) / 2


_points = {}


@fault(POSTERIOR, "gp.successive_calls")
def points_cached_in_single_precision(Xtr, ytr, Xte, kernel, noise):
    key = (Xtr.shape, Xtr.astype(np.float32).tobytes())
    return right(_points.setdefault(key, Xtr), ytr, Xte, kernel, noise)
