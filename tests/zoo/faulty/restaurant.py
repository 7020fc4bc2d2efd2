import numpy as np
from scipy.special import digamma, gammaln

import stochref
from tests.zoo import fault

CRP = "crp_rng"


def seated(opens, copies):
    """Each customer opens a table, or joins that of the earlier customer whom they copy."""
    labels, tables = [], 0
    for new, earlier in zip(opens.tolist(), copies.tolist(), strict=True):
        labels.append(tables if new else labels[earlier])
        tables += new
    return np.array(labels), np.bincount(labels)


def openings(alpha, n, rng):
    return rng.random(n) * (alpha + np.arange(n)) <= alpha


def anyone_earlier(n, rng):
    return (rng.random(n) * np.arange(n)).astype(int)


@fault(CRP, "crp.labels", hint="start at 1")
def labels_from_one(alpha, n, rng):
    labels, sizes = stochref.crp_rng(alpha, n, rng)
    return labels + 1, sizes


@fault(CRP, "crp.labels")
def sizes_sorted(alpha, n, rng):
    labels, sizes = stochref.crp_rng(alpha, n, rng)
    return labels, np.sort(sizes)[::-1]


@fault(CRP, "crp.labels")
def labels_in_one_byte(alpha, n, rng):
    labels, sizes = stochref.crp_rng(alpha, n, rng)
    return labels.astype(np.uint8), sizes


@fault(CRP, "crp.reproducible")
def seats_from_a_fresh_generator(alpha, n, rng):
    return stochref.crp_rng(alpha, n, np.random.default_rng())


@fault(CRP, "crp.mean_tables", "crp.concentration", "crp.ewens")
def newcomer_counted_among_the_seated(alpha, n, rng):
    opens = rng.random(n) * (alpha + np.arange(1, n + 1)) <= alpha
    opens[0] = True
    return seated(opens, anyone_earlier(n, rng))


@fault(CRP, "crp.table_count")
def one_uniform_decides_every_opening(alpha, n, rng):
    return seated(rng.random() * (alpha + np.arange(n)) <= alpha, anyone_earlier(n, rng))


@fault(CRP, "crp.exchangeability", "crp.seating")
def previous_customer_never_copied(alpha, n, rng):
    copies = (rng.random(n) * np.maximum(np.arange(n) - 1, 0)).astype(int)
    return seated(openings(alpha, n, rng), copies)


@fault(CRP, "crp.seating")
def tables_chosen_evenly(alpha, n, rng):
    opens = openings(alpha, n, rng)
    founders = np.flatnonzero(opens)
    return seated(opens, founders[(rng.random(n) * np.cumsum(opens)).astype(int)])


@fault(CRP, "crp.seating", profile="default")
def remembers_only_the_last_1024_customers(alpha, n, rng):
    back = (rng.random(n) * np.minimum(np.arange(n), 1024)).astype(int)
    return seated(openings(alpha, n, rng), np.arange(n) - 1 - back)


@fault(CRP, "crp.independence")
def seats_from_a_fixed_seed(alpha, n, rng):
    return stochref.crp_rng(alpha, n, np.random.default_rng(0))


@fault(CRP, "crp.extreme_draws", level="strict")
def alpha_clipped(alpha, n, rng):
    return stochref.crp_rng(np.clip(alpha, 0.01, 1000), n, rng)


def _ewens(labels, alpha):
    sizes = np.bincount(labels)
    return len(sizes) * np.log(alpha) + gammaln(sizes).sum() + gammaln(alpha) - gammaln(alpha + len(labels))


@fault("crp_logpmf", "crp.logpmf")
def factorial_of_the_size(labels, alpha):
    return stochref.crp_logpmf(labels, alpha) + np.log(np.bincount(labels)).sum()


@fault("crp_logpmf", "crp.logpmf")
def product_underflows_before_the_logarithm(labels, alpha):
    with np.errstate(divide="ignore"):
        return np.log(np.exp(stochref.crp_logpmf(labels, alpha)))


@fault("crp_logpmf", "crp.logpmf_accuracy", level="strict")
def log_probability_in_single_precision(labels, alpha):
    return np.float32(stochref.crp_logpmf(labels, alpha))


@fault("crp_logpmf", "crp.extreme_logpmf", "crp.invalid", level="strict")
def log_gammas_cancel_at_large_alpha(labels, alpha):
    return _ewens(labels, abs(alpha))


@fault("crp_logpmf", "crp.input_forms", level="strict")
def unused_labels_counted_as_tables(labels, alpha):
    return stochref.crp_logpmf(labels, alpha) + (np.max(labels) + 1 - len(set(labels))) * np.log(alpha)


@fault("crp_logpmf", "crp.arguments_unchanged")
def sorts_the_labels_in_place(labels, alpha):
    labels.sort()
    return stochref.crp_logpmf(labels, alpha)


@fault("dp_expected_clusters", "crp.expected_tables")
def logarithm_for_the_sum(alpha, n):
    return alpha * np.log1p(n / alpha)


@fault("dp_expected_clusters", "crp.expected_tables", hint="too few")
def sum_stops_one_short(alpha, n):
    return np.sum(alpha / (alpha + np.arange(n - 1)))


@fault("dp_expected_clusters", "crp.expected_tables_accuracy", level="strict")
def expected_tables_in_single_precision(alpha, n):
    return np.float32(stochref.dp_expected_clusters(alpha, n))


@fault("dp_expected_clusters", "crp.extreme_expected_tables", level="strict")
def digammas_cancel_at_large_alpha(alpha, n):
    return alpha * (digamma(alpha + n) - digamma(alpha))


@fault("dp_expected_clusters", "crp.extreme_expected_tables", level="strict")
def tiny_alpha_lost_in_the_sum(alpha, n):
    return np.sum(alpha / (alpha + np.arange(1, n + 1) - 1))


@fault(CRP, "crp.seating", profile="default")
def long_runs_at_low_alpha_follow_the_previous_customer(alpha, n, rng):
    copies = np.arange(n) - 1 if alpha < 0.3 and n > 500 else anyone_earlier(n, rng)
    return seated(openings(alpha, n, rng), copies)


@fault(CRP, "crp.table_count", profile="default")
def no_table_opens_past_an_int16(alpha, n, rng):
    return seated(openings(alpha, n, rng) & (np.arange(n) < 2**15), anyone_earlier(n, rng))
