"""Mixture faults written from the operations' descriptions alone, without sight of the checks."""

import numpy as np

import stochref
from tests.zoo import fault

_memory = {}


def _with(model, change):
    return {**model, "components": [{**part, **change(k, part)} for k, part in enumerate(model["components"])]}


def _object(kind, model):
    right = stochref.mixture_object(model)
    return kind(right.components, right.w)


@fault("mixture_log_density", profile="default")
def weibull_of_unit_shape_reads_scale_as_rate(model, x):
    def change(k, part):
        return {"scale": 1 / part["scale"]} if part["family"] == "weibull" and part["shape"] == 1 else {}

    return stochref.mixture_log_density(_with(model, change), x)


@fault("mixture_log_density", profile="default")
def binomials_share_the_first_ones_trials(model, x):
    trials = [part["trials"] for part in model["components"] if part["family"] == "binomial"]
    return stochref.mixture_log_density(_with(model, lambda k, c: {"trials": trials[0]} if "trials" in c else {}), x)


@fault("mixture_log_density", "mixture.successive_calls")
def model_cached_without_its_weights(model, x):
    if _memory.get("components") != (key := repr(model["components"])):
        _memory.update(components=key, weights=list(model["weights"]))
    return stochref.mixture_log_density({**model, "weights": _memory["weights"]}, x)


@fault("mixture_posterior", profile="default")
def identical_components_are_merged(model, x):
    posterior = np.array(stochref.mixture_posterior(model, x))
    for k, part in enumerate(model["components"]):
        if (first := model["components"].index(part)) != k:
            posterior[:, first] += posterior[:, k]
            posterior[:, k] = 0
    return posterior


@fault("mixture_rng", profile="default")
def shares_are_fixed_then_shuffled(model, n, rng):
    """Systematic allocation: every draw has the right law, but the counts hardly vary."""
    edges = np.cumsum(model["weights"])
    picks = np.searchsorted(edges / edges[-1], (rng.permutation(n) + rng.random()) / max(n, 1), side="right")
    draws = np.empty(n)
    for k, part in enumerate(model["components"]):
        if count := np.count_nonzero(chosen := picks == k):
            draws[chosen] = stochref.mixture_rng({"weights": [1.0], "components": [part]}, count, rng)
    return draws


@fault("mixture_rng", profile="default")
def poisson_by_rounded_normal_at_high_rates(model, n, rng):
    picks = rng.choice(len(model["weights"]), n, p=model["weights"])
    draws = np.empty(n)
    for k, part in enumerate(model["components"]):
        count = np.count_nonzero(chosen := picks == k)
        if part.get("rate", 0) > 30:
            draws[chosen] = np.abs(rng.normal(part["rate"], np.sqrt(part["rate"]), count).round())
        elif count:
            draws[chosen] = stochref.mixture_rng({"weights": [1.0], "components": [part]}, count, rng)
    return draws


@fault("mixture_em_step", profile="default")
def repeated_rows_keep_only_their_last_weight(model, x, weights):
    if weights is None or any(part["family"] != "gaussian" for part in model["components"]):
        return stochref.mixture_em_step(model, x, weights)
    values, places, repeats = np.unique(x, return_inverse=True, return_counts=True)
    last = np.empty(len(values))
    last[places] = weights
    return stochref.mixture_em_step(model, values, last * repeats)


@fault("mixture_em_step", "mixture.em_step")
def small_total_weight_is_floored(model, x, weights):
    """A guard against dividing by zero, max(mass, 1), spoils weights that were normalised to sum to 1."""
    stepped = stochref.mixture_em_step(model, x, weights)
    mass = np.array(stepped["weights"]) * np.sum(weights)
    return _with(stepped, lambda k, c: {"rate": c["rate"] * mass[k]} if "rate" in c and 0.01 < mass[k] < 1 else {})


@fault("mixture_em_step", profile="default")
def long_data_is_subsampled(model, x, weights):
    return stochref.mixture_em_step(model, x[:10_000], weights[:10_000])


@fault("mixture_em_step", profile="default")
def gamma_shape_is_capped(model, x, weights):
    def change(k, part):
        if part["family"] != "gamma" or part["shape"] <= 1000:
            return {}
        return {"shape": 1000.0, "scale": part["shape"] * part["scale"] / 1000}

    return _with(stochref.mixture_em_step(model, x, weights), change)


class _Forgetful(stochref.HeterogeneousMixtureDistribution):
    def sampler(self, seed=None):
        return super().sampler(seed or None)


@fault("mixture_object", profile="default")
def seed_zero_means_no_seed(model):
    return _object(_Forgetful, model)


class _OneSampler(stochref.HeterogeneousMixtureDistribution):
    def sampler(self, seed=None):
        made = vars(self).setdefault("samplers", {})
        return made.setdefault(seed, super().sampler(seed))


@fault("mixture_object", profile="default")
def samplers_are_cached_by_seed(model):
    return _object(_OneSampler, model)


class _OneEnumerator(stochref.HeterogeneousMixtureDistribution):
    def enumerator(self):
        return vars(self).setdefault("started", super().enumerator())


@fault("mixture_object", profile="default")
def second_enumeration_resumes_the_first(model):
    return _object(_OneEnumerator, model)


class _OneForNone(stochref.HeterogeneousMixtureDistribution):
    def sampler(self, seed=None):
        sampler = super().sampler(seed)
        sample = sampler.sample
        sampler.sample = lambda size=None, *, batched=True: sample(None if size == 1 else size, batched=batched)
        return sampler


@fault("mixture_object", profile="default")
def sample_of_one_is_a_scalar(model):
    return _object(_OneForNone, model)


@fault("mixture_posterior", "mixture.own_answers")
def posterior_returned_in_a_reused_buffer(model, x):
    posterior = stochref.mixture_posterior(model, x)
    out = _memory.setdefault(posterior.shape, np.empty(posterior.shape))
    out[:] = posterior
    return out


@fault("mixture_log_density", "mixture.log_density")
def rare_successes_are_taken_as_poisson(model, x):
    def change(part):
        rare = part["family"] == "binomial" and part["trials"] > 1000 and part["p"] < 0.01
        return {"family": "poisson", "rate": part["trials"] * part["p"]} if rare else part

    return stochref.mixture_log_density({**model, "components": list(map(change, model["components"]))}, x)


@fault("mixture_log_density", "mixture.log_density")
def weights_close_to_zero_are_pruned(model, x):
    weights = np.where(np.isclose(model["weights"], 0), 0, model["weights"])
    return stochref.mixture_log_density({**model, "weights": weights.tolist()}, x)


@fault("mixture_posterior", "mixture.posterior")
def components_are_looked_up_by_value(model, x):
    parts = model["components"]
    return stochref.mixture_posterior(model, x)[:, [parts.index(part) for part in parts]]


@fault("mixture_em_step", "mixture.em_step")
def geometric_chance_has_a_floor(model, x, weights):
    after = stochref.mixture_em_step(model, x, weights)
    return _with(after, lambda k, part: {"p": max(part["p"], 1e-4)} if part["family"] == "geometric" else {})
