import numpy as np
from scipy import optimize, special

import stochref
from tests.zoo import fault
from tests.zoo.correct import mixture_plain as plain
from tests.zoo.faulty.mixture_functions import reread

STEP = "mixture_em_step"
right = stochref.mixture_em_step


def shares(model, x, weights):
    return stochref.mixture_posterior(model, x) * weights[:, None]


def refitting(family, parameters, model, x, weights):
    """A step in which `parameters(component, rows, their shares summing to 1)` fits one family."""
    after = right(model, x, weights)
    for k, (c, r) in enumerate(zip(model["components"], shares(model, x, weights).T, strict=True)):
        if c["family"] == family and r.any():
            after["components"][k] |= parameters(c, x[r > 0], r[r > 0] / r.sum())
    return after


@fault(STEP, "mixture.em_step", "mixture.equivariance")
def variance_from_raw_moments(model, x, weights):
    return refitting("gaussian", lambda c, x, r: {"variance": r @ x**2 - (r @ x) ** 2}, model, x, weights)


@fault(STEP, "mixture.em_step")
def variance_about_the_old_mean(model, x, weights):
    return refitting("gaussian", lambda c, x, r: {"variance": r @ (x - c["mean"]) ** 2}, model, x, weights)


@fault(STEP, "mixture.em_step", "mixture.repeated_rows")
def variance_with_bessels_correction(model, x, weights):
    return refitting("gaussian", lambda c, x, r: {"variance": float(np.cov(x, aweights=r))}, model, x, weights)


@fault(STEP, "mixture.em_step", "mixture.equivariance")
def absolute_variance_floor(model, x, weights):
    return reread(right(model, x, weights), "gaussian", lambda c: {"variance": c["variance"] + 1e-6})


@fault(STEP, "mixture.em_step", "mixture.repeated_rows")
def sample_weights_unused(model, x, weights):
    return right(model, x, np.ones(len(x)))


@fault(STEP, "mixture.em_step")
def sample_weights_reach_only_the_mixing_weights(model, x, weights):
    return right(model, x, np.ones(len(x))) | {"weights": right(model, x, weights)["weights"]}


@fault(STEP, "mixture.em_step")
def mixing_weights_never_updated(model, x, weights):
    return right(model, x, weights) | {"weights": model["weights"]}


@fault(STEP, "mixture.em_step")
def two_steps_for_one(model, x, weights):
    return right(right(model, x, weights), x, weights)


@fault(STEP, "mixture.em_step", "mixture.monotone")
def rows_given_whole_to_the_likeliest_component(model, x, weights):
    posterior = stochref.mixture_posterior(model, x)
    return plain.maximise(model, x, (posterior == posterior.max(axis=1, keepdims=True)) * weights[:, None])


@fault(STEP, "mixture.em_step")
def gamma_shape_from_the_first_guess_alone(model, x, weights):
    def guess(c, x, r):
        gap = np.log(r @ x) - r @ np.log(x)
        shape = (3 - gap + np.sqrt((gap - 3) ** 2 + 24 * gap)) / (12 * gap)
        return {"shape": shape, "scale": r @ x / shape}

    return refitting("gamma", guess, model, x, weights)


@fault(STEP, "mixture.em_step", "mixture.monotone")
def weibull_by_matching_moments(model, x, weights):
    def matched(c, x, r):
        ratio = np.log(r @ x**2 / (r @ x) ** 2)
        power = optimize.brentq(lambda t: special.gammaln(1 + 2 * t) - 2 * special.gammaln(1 + t) - ratio, 1e-6, 50)
        return {"shape": 1 / power, "scale": r @ x / special.gamma(1 + power)}

    return refitting("weibull", matched, model, x, weights)


@fault(STEP, "mixture.em_step", "mixture.monotone")
def tweedie_dispersion_from_pearson_residuals(model, x, weights):
    return refitting("tweedie", lambda c, x, r: {"phi": r @ (x - r @ x) ** 2 / (r @ x) ** c["p"]}, model, x, weights)


@fault(STEP, "mixture.em_step")
def binomial_trials_taken_from_the_data(model, x, weights):
    return refitting("binomial", lambda c, x, r: {"trials": x.max(), "p": r @ x / x.max()}, model, x, weights)


@fault(STEP, "mixture.em_step")
def categorical_smoothed_unasked(model, x, weights):
    def smoothed(c):
        return {"probabilities": np.add(c["probabilities"], 1e-5) / (1 + 1e-5 * len(c["probabilities"]))}

    return reread(right(model, x, weights), "categorical", smoothed)


@fault(STEP, "mixture.em_step")
def outlying_rows_dropped_when_they_underflow(model, x, weights):
    return right(model, x, weights * (np.exp(stochref.mixture_log_density(model, x)) > 0))


@fault(STEP, "mixture.em_step", hint="exponential mean")
def exponential_mean_used_as_rate(model, x, weights):
    def inverted(model):
        return reread(model, "exponential", lambda c: {"mean": 1 / c["mean"]})

    return inverted(plain.mixture_em_step(inverted(model), x, weights))


@fault(STEP, "mixture.em_step", "mixture.order")
def components_returned_in_order_of_weight(model, x, weights):
    after = right(model, x, weights)
    return {name: [values[k] for k in np.argsort(after["weights"])] for name, values in after.items()}


@fault(STEP, "mixture.em_step")
def components_without_mass_removed(model, x, weights):
    after = right(model, x, weights)
    return {name: [values[k] for k in np.flatnonzero(after["weights"])] for name, values in after.items()}


@fault(STEP, "mixture.many_rows")
def blocks_merged_without_the_spread_of_their_means(model, x, weights):
    def within_blocks(c, x, r):
        blocks = [(x[i : i + 8192], r[i : i + 8192]) for i in range(0, len(x), 8192)]
        return {"variance": sum(r @ (x - np.average(x, weights=r)) ** 2 for x, r in blocks)}

    return refitting("gaussian", within_blocks, model, x, weights)


@fault(STEP, "mixture.many_rows")
def large_data_subsampled(model, x, weights):
    stride = 1 + len(x) // 50_000
    return right(model, x[::stride], weights[::stride])


@fault(STEP, "mixture.arguments_unchanged")
def sample_weights_normalised_in_place(model, x, weights):
    weights /= weights.sum()
    return right(model, x, weights)


@fault(STEP, "mixture.em_step_accuracy", level="strict")
def gamma_shape_solved_to_seven_digits(model, x, weights):
    return reread(right(model, x, weights), "gamma", lambda c: {"shape": float(f"{c['shape']:.7e}")})


@fault(STEP, "mixture.em_gains")
def tweedie_dispersion_never_estimated(model, x, weights):
    new = stochref.mixture_em_step(model, x, weights)
    pairs = zip(model["components"], new["components"], strict=True)
    return new | {"components": [one | {"phi": old["phi"]} if "phi" in old else one for old, one in pairs]}


@fault(STEP, "mixture.em_gains")
def weibull_shape_never_estimated(model, x, weights):
    def fit(c, x, r):
        if c["family"] != "weibull":
            return plain.fit(c, x, r)
        return c | {"scale": (r @ x ** c["shape"] / r.sum()) ** (1 / c["shape"])}

    return plain.maximise(model, x, plain.mixture_posterior(model, x) * weights[:, None], fit)


@fault(STEP, "mixture.em_gains")
def only_the_first_weibull_is_fitted(model, x, weights):
    new = right(model, x, weights)
    for k in [k for k, c in enumerate(model["components"]) if c["family"] == "weibull"][1:]:
        new["components"][k] = model["components"][k]
    return new


@fault(STEP, "mixture.em_step")
def a_rate_of_zero_is_started_afresh(model, x, weights):
    return reread(right(model, x, weights), "poisson", lambda c: {"rate": c["rate"] or 1.0})
