import numpy as np
from scipy.special import ndtri

import stochref
from tests.zoo import fault
from tests.zoo.correct import mixture_plain as plain
from tests.zoo.faulty.mixture_functions import reread

RNG = "mixture_rng"
right = stochref.mixture_rng


def drawing(family, draw, model, n, rng):
    """Draws in which `draw(component, n, rng)` serves one family."""
    if all(c["family"] != family for c in model["components"]):
        return right(model, n, rng)
    labels = plain.pick(model, n, rng)
    return plain.fill(model, labels, rng, lambda c, *rest: (draw if c["family"] == family else plain.draw)(c, *rest))


def moving(share, source, target, model, n, rng):
    weights = np.array(model["weights"])
    moved = min(share, weights[source])
    weights[source] -= moved
    weights[target] += moved
    return right(model | {"weights": weights}, n, rng)


@fault(RNG, "mixture.independence")
def draws_grouped_by_component(model, n, rng):
    return plain.fill(model, np.sort(plain.pick(model, n, rng)), rng)


@fault(RNG, "mixture.independence", "mixture.distribution")
def one_draw_reused_for_every_label_of_a_component(model, n, rng):
    return np.array([plain.draw(c, 1, rng)[0] for c in model["components"]], dtype=float)[plain.pick(model, n, rng)]


@fault(RNG, "mixture.small_calls")
def each_component_given_its_rounded_share(model, n, rng):
    labels = np.searchsorted(np.cumsum(model["weights"]), (np.arange(n) + 0.5) / n)
    return plain.fill(model, rng.permutation(labels), rng)


@fault(RNG, "mixture.shape")
def shares_rounded_down_and_draws_lost(model, n, rng):
    return right(model, int(np.floor(n * np.array(model["weights"])).sum()), rng)


@fault(RNG, "mixture.reproducible")
def labels_from_another_generator(model, n, rng):
    return plain.fill(model, plain.pick(model, n, np.random.default_rng()), rng)


@fault(RNG, "mixture.large_calls")
def buffer_of_draws_never_refilled(model, n, rng):
    return np.resize(right(model, min(n, 2**15), rng), n)


@fault(RNG, "mixture.large_calls", profile="default")
def very_large_calls_filled_by_tiling(model, n, rng):
    return np.resize(right(model, min(n, 2**19), rng), n)


@fault(RNG, "mixture.shares", "mixture.distribution")
def labels_by_noisy_argmax_with_the_wrong_noise(model, n, rng):
    with np.errstate(divide="ignore"):
        noisy = np.log(model["weights"]) + rng.standard_normal((n, len(model["weights"])))
    return plain.fill(model, noisy.argmax(axis=1), rng)


@fault(RNG, "mixture.shares")
def zero_weights_raised_to_a_floor(model, n, rng):
    weights = np.maximum(model["weights"], 1e-3)
    return right(model | {"weights": weights / weights.sum()}, n, rng)


@fault(RNG, "mixture.shares", profile="default")
def half_a_percent_moved_from_first_to_last(model, n, rng):
    return moving(0.005, 0, -1, model, n, rng)


@fault(RNG, "mixture.shares", profile="default")
def half_a_percent_moved_from_heavy_to_light(model, n, rng):
    positive = np.where(np.array(model["weights"]) > 0.01, model["weights"], 2)
    return moving(0.005, np.argmax(model["weights"]), positive.argmin(), model, n, rng)


@fault(RNG, "mixture.shares", profile="default")
def half_a_percent_moved_only_with_two_components(model, n, rng):
    return moving(0.005 * (len(model["weights"]) == 2 and min(model["weights"]) > 0.01), -1, 0, model, n, rng)


@fault(RNG, "mixture.shares", profile="default")
def half_a_percent_moved_only_with_five_components(model, n, rng):
    return moving(0.005, 2, 3, model, n, rng) if len(model["weights"]) == 5 else right(model, n, rng)


@fault(RNG, "mixture.families", hint="swapped")
def gamma_shape_and_scale_swapped(model, n, rng):
    return drawing("gamma", lambda c, n, rng: rng.gamma(c["scale"], c["shape"], n), model, n, rng)


@fault(RNG, "mixture.families")
def gamma_below_shape_one_boosted_without_the_power(model, n, rng):
    def boosted(c, n, rng):
        small = c["shape"] < 1
        return rng.gamma(c["shape"] + small, c["scale"], n) * rng.random(n) ** small

    return drawing("gamma", boosted, model, n, rng)


@fault(RNG, "mixture.families")
def gamma_at_small_shape_clamped(model, n, rng):
    return drawing(
        "gamma", lambda c, n, rng: c["scale"] * np.maximum(rng.gamma(c["shape"], 1, n), 1e-16), model, n, rng
    )


@fault(RNG, "mixture.families")
def poisson_biased_for_rates_six_to_ten(model, n, rng):
    return right(reread(model, "poisson", lambda c: {"rate": c["rate"] - 0.15 * (6 <= c["rate"] < 10)}), n, rng)


@fault(RNG, "mixture.families")
def binomial_by_a_rounded_normal_above_thirty(model, n, rng):
    def approximate(c, n, rng):
        mean = c["trials"] * c["p"]
        normal = np.clip(np.floor(rng.normal(mean, np.sqrt(mean * (1 - c["p"])), n)), 0, c["trials"])
        return normal if mean > 30 else plain.draw(c, n, rng)

    return drawing("binomial", approximate, model, n, rng)


@fault(RNG, "mixture.families", hint="from 0")
def geometric_from_zero(model, n, rng):
    return drawing("geometric", lambda c, n, rng: rng.geometric(c["p"], n) - 1, model, n, rng)


@fault(RNG, "mixture.families", profile="default")
def box_muller_on_sixteen_bit_uniforms(model, n, rng):
    def coarse(c, n, rng):
        with np.errstate(divide="ignore"):
            radius = np.sqrt(-2 * np.log(rng.integers(2**16, size=n) / 2**16))
        return c["mean"] + np.sqrt(c["variance"]) * radius * np.cos(2 * np.pi * rng.random(n))

    return drawing("gaussian", coarse, model, n, rng)


@fault(RNG, "mixture.distribution")
def draws_stored_in_single_precision(model, n, rng):
    return right(model, n, rng).astype(np.float32)


@fault(RNG, "mixture.distribution")
def one_uniform_picks_the_component_and_the_value(model, n, rng):
    if any(c["family"] != "gaussian" for c in model["components"]):
        return right(model, n, rng)
    uniform = rng.random(n)
    labels = np.searchsorted(np.cumsum(model["weights"])[:-1], uniform)
    means, variances = np.array([(c["mean"], c["variance"]) for c in model["components"]])[labels].T
    return means + np.sqrt(variances) * ndtri(uniform)


@fault(RNG, "mixture.extreme_draws", level="strict")
def tiny_scales_floored(model, n, rng):
    return right(reread(model, "gaussian", lambda c: {"variance": max(c["variance"], 1e-15)}), n, rng)


@fault(RNG, "mixture.one_family")
def weibulls_picked_evenly(model, n, rng):
    alike = all(c["family"] == "weibull" for c in model["components"]) and len(model["weights"]) > 2
    even = {"weights": np.ones(len(model["weights"])) / len(model["weights"])}
    return right(model | even if alike else model, n, rng)


@fault(RNG, "mixture.independence")
def lognormals_come_sorted(model, n, rng):
    return drawing("lognormal", lambda *arguments: np.sort(plain.draw(*arguments)), model, n, rng)
