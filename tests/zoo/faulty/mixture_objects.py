"""Each fault is one method of the plain class API, written wrongly."""

import numpy as np

from tests.zoo import fault
from tests.zoo.correct import mixture_plain as plain
from tests.zoo.correct.mixture_plain import Accumulator, Distribution, Estimator, Sampler
from tests.zoo.faulty.mixture_functions import reread


def method(base, name, *caught_by, **options):
    """Declare `mixture_object` with this function as that method of the class."""

    def declare(function):
        parts = {one: one for one in (Accumulator, Distribution, Estimator, Sampler)}
        parts[base] = type(base.__name__, (base,), {name: function})

        class WithEstimator(parts[Estimator]):
            accumulator = parts[Accumulator]

        class Faulty(parts[Distribution]):
            sampler_class, estimator_class = parts[Sampler], WithEstimator

        Faulty.__name__ = function.__name__
        return fault("mixture_object", *(f"mixture.object_{check}" for check in caught_by), **options)(Faulty)

    return declare


@method(Distribution, "seq_component_log_density", "scores")
def component_of_zero_weight_not_scored(self, x):
    return np.where(np.array(self.model["weights"]) > 0, plain.component_scores(self.model, x), -np.inf)


@method(Distribution, "component_log_density", "scores")
def scalar_component_scores_include_the_weights(self, x):
    return plain.terms(self.model, [x])[0]


@method(Distribution, "log_density", "scores_accuracy", level="strict")
def scalar_log_density_rounded(self, x):
    return np.round(plain.mixture_log_density(self.model, [x])[0], 8)


@method(Distribution, "backend_seq_log_density", "engine")
def engine_path_forgets_the_weights(self, x, engine):
    return engine.logaddexp.reduce(self.seq_component_log_density(x), axis=1)


@method(Accumulator, "seq_update_engine", "engine")
def engine_update_forgets_the_row_weights(self, x, weights, estimate, engine):
    self.seq_update(x, engine.ones(len(x)), estimate)


@method(Sampler, "sample", "batches")
def one_stream_for_labels_and_values(self, size=None, *, batched=True):
    if size is not None and not batched:
        return [self.sample() for _ in range(size)]
    return self.block(1)[0] if size is None else self.block(size)


@method(Sampler, "sample", "batches")
def tweedie_batches_take_another_route(self, size=None, *, batched=True):
    tweedie = any(c["family"] == "tweedie" for c in self.model["components"])
    return self.block(size) if size and batched and tweedie else Sampler.sample(self, size)


@method(Sampler, "block", "draws")
def sampler_picks_components_evenly(self, size):
    return plain.fill(self.model, self.rng.integers(len(self.model["weights"]), size=size), self.rng).tolist()


@method(Distribution, "enumerator", "enumerator")
def shared_values_enumerated_once_for_each_family(self):
    families = {c["family"] for c in self.model["components"]}
    return (pair for pair in Distribution.enumerator(self) for _ in families)


@method(Distribution, "enumerator", "enumerator")
def enumerated_by_the_likeliest_component(self):
    pairs = list(Distribution.enumerator(self))
    best = plain.terms(self.model, [value for value, _ in pairs]).max(axis=1)
    return iter([pairs[i] for i in np.argsort(-best, stable=True)])


@method(Distribution, "enumerator", "enumerator")
def enumeration_stops_at_nearly_all_the_mass(self):
    return (pair for pair in Distribution.enumerator(self) if pair[1] > np.log(1e-6))


@method(Accumulator, "update", "update")
def scalar_update_refuses_what_one_component_cannot_support(self, x, weight, estimate):
    if not np.isfinite(estimate.component_log_density(x)).all():
        raise ValueError("x is outside a component's support")
    Accumulator.update(self, x, weight, estimate)


@method(Accumulator, "add", "combine")
def components_get_the_rows_whole_weight(self, x, shares):
    whole = shares.sum(axis=1, keepdims=True) * (shares > 0)
    self.combine((shares.sum(axis=0), [list(zip(x, r, strict=True)) for r in whole.T]))


@method(Accumulator, "value", "combine")
def value_shares_its_counts(self):
    return self.counts, tuple(map(list, self.rows))


@method(Accumulator, "from_value", "combine")
def from_value_keeps_the_statistics_it_is_given(self, x):
    self.counts, self.rows = x[0].copy(), list(x[1])
    return self


@method(Accumulator, "key_merge", "keys")
def last_mixture_with_a_key_wins(self, stats_dict):
    stats_dict.update(dict.fromkeys(filter(None, self.keys), self.value()))


@method(Accumulator, "key_replace", "keys")
def either_key_ties_everything(self, stats_dict):
    self.from_value(stats_dict[self.keys[0] or self.keys[1]])


@method(Estimator, "estimate", "keys")
def pooled_counts_held_against_nobs(self, nobs, suff_stat):
    if nobs is not None and not np.isclose(nobs, suff_stat[0].sum()):
        raise ValueError("the counts do not add up to nobs")
    return Estimator.estimate(self, nobs, suff_stat)


@method(Estimator, "weights", "weights")
def whole_pseudo_count_added_to_each_component(self, counts):
    extra = self.pseudo_count * (1 - 1 / len(counts)) if self.pseudo_count and self.suff_stat is None else 0
    return Estimator.weights(self, counts + extra)


@method(Estimator, "weights", "weights")
def pseudo_count_overrides_fixed_weights(self, counts):
    self.fixed_weights = None if self.pseudo_count else self.fixed_weights
    return Estimator.weights(self, counts)


@method(Accumulator, "odds", "initialize")
def start_ignores_the_supports(self, x, rng):
    return rng.dirichlet(np.ones(len(self.counts)), len(x))


@method(Accumulator, "odds", "initialize")
def start_splits_evenly(self, x, rng):
    return 1.0 * (Accumulator.odds(self, x, rng) > 0)


@method(Accumulator, "initialize", "initialize")
def scalar_start_reseeds_for_every_row(self, x, weight, rng):
    self.seq_initialize([x], np.array([weight]), np.random.RandomState(rng.randint(2**31)))


def _refitted(estimator, suff_stat, family, rewrite):
    """The estimate, with `rewrite(the old component, the new one)` applied to one family."""
    model = Estimator.estimate(estimator, None, suff_stat).model
    pairs = zip(estimator.estimators, model["components"], strict=True)
    fitted = Distribution(
        model | {"components": [new | rewrite(old, new) if old["family"] == family else new for old, new in pairs]}
    )
    fitted.estimator_class = type(estimator)  # or the next step would be right
    return fitted


@method(Estimator, "estimate", "estimate")
def deviation_estimated_for_the_variance(self, nobs, suff_stat):
    return _refitted(self, suff_stat, "gaussian", lambda old, new: {"variance": new["variance"] ** 0.5})


@method(Estimator, "estimate", "gains")
def weibull_never_estimated(self, nobs, suff_stat):
    return _refitted(self, suff_stat, "weibull", lambda old, new: old)


@method(Sampler, "block", "draws")
def sampler_takes_a_rate_of_zero_for_none(self, size):
    return plain.mixture_rng(
        reread(self.model, "poisson", lambda c: {"rate": c["rate"] or 1.0}), size, self.rng
    ).tolist()
