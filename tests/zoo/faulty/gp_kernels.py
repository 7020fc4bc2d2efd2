import numpy as np
from scipy.spatial.distance import cdist

import stochref
from tests.zoo import fault

RBF, MATERN12, MATERN32, MATERN52 = (f"{name}_kernel" for name in ("rbf", "matern12", "matern32", "matern52"))


def expanded_distances(X1, X2):
    squares = np.sum(X1**2, axis=1)[:, None] + np.sum(X2**2, axis=1) - 2 * X1 @ X2.T
    return np.sqrt(np.maximum(squares, 0))


@fault(RBF, "gp.rbf_kernel")
def squares_expanded(X1, X2, lengthscale, variance):
    return variance * np.exp(-((expanded_distances(X1, X2) / lengthscale) ** 2) / 2)


@fault(MATERN32, "gp.matern32_kernel")
def inputs_cast_to_single_precision(X1, X2, lengthscale, variance):
    return stochref.matern32_kernel(X1.astype(np.float32), X2.astype(np.float32), lengthscale, variance)


@fault(MATERN52, "gp.matern52_kernel")
def quadratic_term_left_out(X1, X2, lengthscale, variance):
    s = np.sqrt(5) * cdist(X1, X2) / lengthscale
    return variance * (1 + s) * np.exp(-s)


@fault(MATERN12, "gp.matern12_kernel")
def product_over_dimensions(X1, X2, lengthscale, variance):
    return variance * np.exp(-cdist(X1, X2, "cityblock") / lengthscale)


@fault(RBF, "gp.rbf_kernel", hint="standard deviation")
def variance_squared(X1, X2, lengthscale, variance):
    return stochref.rbf_kernel(X1, X2, lengthscale, variance**2)


@fault(RBF, "gp.rbf_kernel", hint="lacks its half")
def half_left_out(X1, X2, lengthscale, variance):
    return variance * np.exp(-cdist(X1, X2, "sqeuclidean") / lengthscale**2)


@fault(RBF, "gp.rbf_kernel", hint="read as its square")
def lengthscale_not_squared(X1, X2, lengthscale, variance):
    return variance * np.exp(-cdist(X1, X2, "sqeuclidean") / (2 * lengthscale))


@fault(MATERN12, "gp.matern12_kernel", hint="inverse")
def lengthscale_read_as_a_rate(X1, X2, lengthscale, variance):
    return variance * np.exp(-cdist(X1, X2) * lengthscale)


@fault(MATERN32, "gp.matern32_kernel")
def dimensions_past_the_third_dropped(X1, X2, lengthscale, variance):
    return stochref.matern32_kernel(X1[:, :3], X2[:, :3], lengthscale, variance)


@fault(MATERN52, "gp.matern52_kernel")
def square_matrices_taken_for_symmetric(X1, X2, lengthscale, variance):
    K = stochref.matern52_kernel(X1, X2, lengthscale, variance)
    return np.triu(K) + np.triu(K, 1).T if len(X1) == len(X2) else K


@fault(RBF, "gp.rbf_kernel", profile="default")
def last_partial_block_left_empty(X1, X2, lengthscale, variance):
    K = stochref.rbf_kernel(X1, X2, lengthscale, variance)
    K[max(len(K) // 512, 1) * 512 :] = 0
    return K


@fault(RBF, "gp.rbf_kernel", profile="default")
def cut_off_at_four_lengthscales(X1, X2, lengthscale, variance):
    return stochref.rbf_kernel(X1, X2, lengthscale, variance) * (cdist(X1, X2) < 4 * lengthscale)


@fault(RBF, "gp.arguments_unchanged")
def inputs_scaled_in_place(X1, X2, lengthscale, variance):
    X1 /= lengthscale
    X2 /= lengthscale
    return stochref.rbf_kernel(X1, X2, 1.0, variance)


@fault(RBF, "gp.rbf_kernel_accuracy", level="strict")
def result_stored_in_single_precision(X1, X2, lengthscale, variance):
    return stochref.rbf_kernel(X1, X2, lengthscale, variance).astype(np.float32)


@fault(MATERN12, "gp.matern12_kernel_accuracy", level="strict")
def root_guarded_for_its_gradient(X1, X2, lengthscale, variance):
    return variance * np.exp(-np.sqrt(cdist(X1, X2, "sqeuclidean") / lengthscale**2 + 1e-14))


@fault(MATERN32, "gp.matern32_kernel_accuracy", level="strict")
def root_of_three_to_seven_digits(X1, X2, lengthscale, variance):
    s = 1.732051 * cdist(X1, X2) / lengthscale
    return variance * (1 + s) * np.exp(-s)


@fault(MATERN52, "gp.matern52_kernel_accuracy", level="strict")
def a_third_to_seven_digits(X1, X2, lengthscale, variance):
    s = np.sqrt(5) * cdist(X1, X2) / lengthscale
    return variance * (1 + s + 0.3333333 * s**2) * np.exp(-s)


@fault(RBF, "gp.input_forms", level="strict")
def integers_squared_as_integers(X1, X2, lengthscale, variance):
    return variance * np.exp(-np.sum((X1[:, None] - X2) ** 2, axis=2) / (2 * lengthscale**2))


@fault(MATERN12, "gp.extreme", level="strict")
def parameters_held_within_bounds(X1, X2, lengthscale, variance):
    return stochref.matern12_kernel(X1, X2, np.clip(lengthscale, 1e-5, 1e8), np.clip(variance, 1e-5, 1e12))


@fault(RBF, "gp.invalid", level="strict")
def parameters_never_examined(X1, X2, lengthscale, variance):
    return variance * np.exp(-cdist(X1, X2, "sqeuclidean") / (2 * lengthscale**2))
