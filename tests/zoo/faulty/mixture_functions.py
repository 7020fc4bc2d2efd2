import json

import numpy as np
from scipy.special import logsumexp

import stochref
from tests.zoo import fault
from tests.zoo.correct import mixture_plain as plain

DENSITY, POSTERIOR = "mixture_log_density", "mixture_posterior"


def reread(model, family, rewrite):
    """The model as it is understood by code that misreads one family."""
    return model | {"components": [c | rewrite(c) if c["family"] == family else c for c in model["components"]]}


@fault(DENSITY, "mixture.log_density")
def densities_summed_before_the_logarithm(model, x):
    return np.log(np.exp(plain.terms(model, x)).sum(axis=1))


@fault(POSTERIOR, "mixture.posterior")
def responsibilities_without_the_maximum_taken_off(model, x):
    terms = np.exp(plain.terms(model, x))
    return terms / terms.sum(axis=1, keepdims=True)


@fault(DENSITY, "mixture.log_density")
def nan_below_the_support_of_a_gamma(model, x):
    gamma = any(c["family"] == "gamma" for c in model["components"])
    return stochref.mixture_log_density(model, x) + (0 * np.log(x) if gamma else 0)


@fault(DENSITY, "mixture.log_density")
def zero_weight_nudged_to_allow_a_logarithm(model, x):
    return logsumexp(plain.component_scores(model, x) + np.log(np.add(model["weights"], 1e-100)), axis=1)


@fault(DENSITY, "mixture.log_density", "mixture.order")
def components_past_the_second_dropped(model, x):
    return logsumexp(plain.terms(model, x)[:, :2], axis=1)


@fault(DENSITY, "mixture.log_density", hint="used as a rate")
def gamma_scale_used_as_rate(model, x):
    return stochref.mixture_log_density(reread(model, "gamma", lambda c: {"scale": 1 / c["scale"]}), x)


@fault(POSTERIOR, "mixture.posterior", hint="standard deviation")
def variance_read_as_deviation(model, x):
    return stochref.mixture_posterior(reread(model, "gaussian", lambda c: {"variance": c["variance"] ** 2}), x)


@fault(DENSITY, "mixture.log_density", hint="from 0")
def geometric_counts_failures(model, x):
    return stochref.mixture_log_density(model, x + all(c["family"] == "geometric" for c in model["components"]))


@fault(DENSITY, "mixture.log_density")
def lognormal_without_its_jacobian(model, x):
    lognormal = np.array([c["family"] == "lognormal" for c in model["components"]])
    return logsumexp(plain.terms(model, x) + np.where(lognormal & (x[:, None] > 0), np.log(x[:, None]), 0), axis=1)


@fault(DENSITY, "mixture.log_density", "mixture.equivariance")
def gaussian_square_expanded(model, x):
    terms = plain.terms(model, x)
    for k, c in enumerate(model["components"]):
        if c["family"] == "gaussian":
            expanded = x * x - 2 * x * c["mean"] + c["mean"] ** 2
            terms[:, k] += ((x - c["mean"]) ** 2 - expanded) / (2 * c["variance"])
    return logsumexp(terms, axis=1)


@fault(POSTERIOR, "mixture.posterior")
def one_maximum_for_the_whole_batch(model, x):
    terms = plain.terms(model, x)
    terms = np.exp(terms - terms.max()) + 1e-300
    return terms / terms.sum(axis=1, keepdims=True)


@fault(POSTERIOR, "mixture.posterior", "mixture.order")
def columns_grouped_by_family(model, x):
    return stochref.mixture_posterior(model, x)[:, np.argsort([c["family"] for c in model["components"]], stable=True)]


@fault(POSTERIOR, "mixture.posterior")
def single_row_squeezed(model, x):
    posterior = stochref.mixture_posterior(model, x)
    return posterior[0] if len(x) == 1 else posterior


@fault(DENSITY, "mixture.many_rows")
def last_partial_block_left_at_zero(model, x):
    result = stochref.mixture_log_density(model, x)
    result[len(x) // 65536 * 65536 or len(x) :] = 0
    return result


@fault(DENSITY, "mixture.arguments_unchanged")
def weights_replaced_by_their_logarithms(model, x):
    result = stochref.mixture_log_density(model, x)
    model["weights"] = np.log(model["weights"]).tolist()
    return result


@fault(DENSITY, "mixture.log_density_accuracy", level="strict")
def normaliser_typed_to_eight_digits(model, x):
    gaussian = np.array([c["family"] == "gaussian" for c in model["components"]])
    return logsumexp(plain.terms(model, x) + gaussian * (np.log(2 * np.pi) / 2 - 0.91893853), axis=1)


@fault(POSTERIOR, "mixture.posterior_accuracy", level="strict")
def posterior_stored_in_single_precision(model, x):
    return stochref.mixture_posterior(model, x).astype(np.float32)


@fault(DENSITY, "mixture.extreme", level="strict")
def tiny_variances_floored(model, x):
    return stochref.mixture_log_density(reread(model, "gaussian", lambda c: {"variance": c["variance"] + 1e-18}), x)


@fault(DENSITY, "mixture.input_forms", level="strict")
def result_takes_the_type_of_the_input(model, x):
    return stochref.mixture_log_density(model, x).astype(np.asarray(x).dtype)


@fault(DENSITY, "mixture.edge_of_support")
def zero_times_log_zero_at_the_edge(model, x):
    exponential = any(one["family"] == "gamma" and one["shape"] == 1 for one in model["components"])
    return np.where((x == 0) & exponential, np.nan, stochref.mixture_log_density(model, x))


@fault(DENSITY, "mixture.log_density")
def failures_times_log_zero(model, x):
    certain = any(one["family"] in ("binomial", "geometric") and one["p"] == 1 for one in model["components"])
    return stochref.mixture_log_density(model, x) + (np.nan if certain else 0)


@fault(DENSITY, "mixture.unsupported_rows", level="strict")
def fractions_truncated_to_counts(model, x):
    return stochref.mixture_log_density(model, np.trunc(x) if model["components"][0]["family"] in plain.COUNTS else x)


@fault(DENSITY, "mixture.invalid", level="strict")
def weights_and_components_zipped_to_the_shorter(model, x):
    size = min(len(model["weights"]), len(model["components"]))
    return plain.mixture_log_density({name: values[:size] for name, values in model.items()}, x)


@fault(POSTERIOR, "mixture.edge_of_support")
def posterior_takes_the_logarithm_of_zero(model, x):
    gamma = any(one["family"] == "gamma" for one in model["components"])
    return np.where((x[:, None] == 0) & gamma, np.nan, stochref.mixture_posterior(model, x))


@fault(DENSITY, "mixture.log_density", profile="default")
def lognormal_blocks_all_read_the_first(model, x):
    lognormal = any(one["family"] == "lognormal" for one in model["components"])
    return stochref.mixture_log_density(model, np.resize(x[:1024], len(x)) if lognormal else x)


@fault(DENSITY, "mixture.log_density", profile="default")
def categories_held_in_a_signed_byte(model, x):
    categorical = all(one["family"] == "categorical" for one in model["components"])
    return stochref.mixture_log_density(model, x.astype(int).astype(np.int8) if categorical else x)


_models = {}


@fault(DENSITY, "mixture.successive_calls")
def model_cached_to_nine_decimals(model, x):
    key = repr(json.loads(json.dumps(model), parse_float=lambda text: round(float(text), 9)))
    return stochref.mixture_log_density(_models.setdefault(key, model), x)
