"""Partition probabilities and the expected number of tables."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from stochcheck.arrays import Ints
from stochcheck.evidence.tolerance import ROUNDINGS
from stochcheck.laws.common.forms import FORMS
from stochcheck.laws.common.operations import (
    NUDGE,
    require_own_answers,
    require_refusal_of_invalid,
    require_unchanged_arguments,
)
from stochcheck.laws.crp import oracle
from stochcheck.laws.crp.law import CORE, EXTREME_ALPHA, UNIT, law
from stochcheck.spec import Choice, Claims, Integer, Layout, Real, Subject, close

# These functions cost little, so they also meet whole blocks of customers, and every size at alpha = 1.
CUSTOMERS = Integer(1, 10_000, switches=(256, 1024, 4096), beyond=[100_000])
SIZES = replace(
    CORE.but(
        alpha=Real(0.05, 100, plain=2.0, beyond=[1000.0]),
        customers=CUSTOMERS,
    ),
    examples=[*CORE.examples, *(UNIT | {"customers": customers} for customers in (2, 30, 10_000))],
)
SEATINGS = SIZES.but(density=0.5, seating=Choice(("alone", "together", "typical", "typical", "even")), layout=Layout())
FUNCTIONS = ("crp_logpmf", "dp_expected_clusters")
LABEL_FORMS: dict[str, Callable[[Ints], Any]] = {
    **{name: FORMS[name] for name in ("list", "int32")},
    "float64": lambda labels: labels.astype(float),
    "labels in reverse": lambda labels: labels.max() - labels,
    "labels with gaps": lambda labels: 2 * labels,
}


def seat(alpha: float, customers: int, seating: str, layout: int) -> Ints:
    """Labels of a partition. The typical one is drawn by sticks, and is not likely under every alpha."""
    if seating in ("alone", "together"):
        return np.arange(customers) * (seating == "alone")
    rng = np.random.default_rng(layout)
    if seating == "even":
        return np.arange(customers) % (1 + int(rng.random() * math.sqrt(customers)))
    ends = np.cumsum(rng.exponential(1 / min(max(alpha, 0.5), 100), size=2000))
    _, first, tables = np.unique(
        ends.searchsorted(rng.exponential(size=customers)), return_index=True, return_inverse=True
    )
    labels: Ints = np.argsort(np.argsort(first))[tables]
    return labels


def partition_probability(
    subject: Subject, labels: Ints, alpha: float, send: Callable[[Ints], Any] = np.asarray
) -> Claims:
    right = oracle.log_probability(labels, alpha)
    # The formula's terms cancel: a logarithm for each customer, and log Gamma(alpha) over the core range.
    logarithms, log_alpha = len(labels) + min(alpha, 1000), abs(math.log(alpha))
    terms = logarithms * (log_alpha + 2 * math.log(1 + alpha + len(labels)))
    # A running sum takes up to two steps for each customer. Its terms repeat or change slowly, so each step may round
    # the same way, by half an ulp of the sum so far. That is at most the sum of all the terms of one sign.
    terms += len(labels) * logarithms * (log_alpha + math.log(1 + alpha + len(labels))) / ROUNDINGS
    answer = subject.crp_logpmf(send(labels), alpha)
    yield close("the log-probability", answer, right, scale=max(1, abs(right)), conditioning=terms)


@law.numerical(
    SEATINGS,
    "crp_logpmf",
    formula="P = alpha^K Gamma(alpha) / Gamma(alpha + n) (n_1 - 1)! ... (n_K - 1)!",
    source="Ewens (1972), The sampling theory of selectively neutral alleles",
    sharpen=True,
)
def logpmf(subject: Subject, alpha: float, customers: int, seating: str, layout: int) -> Claims:
    """The log-probability of a partition is given by Ewens's formula."""
    yield from partition_probability(subject, seat(alpha, customers, seating, layout), alpha)


@law.numerical(
    replace(SIZES, axes={**SIZES.axes, "customers": replace(CUSTOMERS, beyond=[0, 100_000])}, density=0.5),
    "dp_expected_clusters",
    formula="E K = sum for i = 1..n of alpha / (alpha + i - 1)",
    sharpen=True,
)
def expected_tables(subject: Subject, alpha: float, customers: int) -> Claims:
    """The expected number of tables is the exact sum, not its approximation by alpha log n."""
    right = float(oracle.opening_chances(alpha, 0, customers).sum())
    # Over the core range the sum may be taken as alpha times a difference of two digamma values.
    terms = min(alpha, 1000) * 2 * math.log(1 + alpha + customers) + right
    # Or as a running sum. Its terms change slowly, so each step may round the same way, by half an ulp.
    terms += right * customers / (2 * ROUNDINGS)
    answer = subject.dp_expected_clusters(alpha, customers)
    yield close("the expected number of tables", answer, right, scale=max(1, right), conditioning=terms)


A_FEW = SEATINGS.but(
    0.05,
    alpha=Real(0.05, 50, plain=2.0),
    customers=Integer(3, 10_000),
    seating=Choice(["typical"]),
    operation=Choice(FUNCTIONS, declinable=True),
)


@law.numerical(replace(A_FEW, examples=[{"operation": name, "customers": 100} for name in FUNCTIONS]), *FUNCTIONS)
def successive_calls(subject: Subject, operation: str, alpha: float, customers: int, layout: int) -> Claims:
    """An answer is right just after a call that differs only in alpha, however slightly, or only in the labels."""
    labels, others = (seat(alpha, customers, seating, layout) for seating in ("typical", "even"))
    for seating, factor in ((labels, 1), (labels, NUDGE), (labels, 2), (others, 2)):
        if operation == "crp_logpmf":
            yield from partition_probability(subject, seating, alpha * factor)
        else:
            yield from expected_tables(subject, alpha * factor, customers)


require_own_answers(law)
require_unchanged_arguments(
    law,
    SEATINGS,
    lambda alpha, customers, seating, layout, **_: {"labels": seat(alpha, customers, seating, layout), "alpha": alpha},
)


@law.numerical(SEATINGS.but(alpha=EXTREME_ALPHA), "crp_logpmf", level="strict", may_refuse=True)
def extreme_logpmf(subject: Subject, alpha: float, customers: int, seating: str, layout: int) -> Claims:
    """At very small or very large alpha the log-probability is right or refused."""
    yield from logpmf(subject, alpha, customers, seating, layout)


@law.numerical(
    CORE.but(0.5, alpha=EXTREME_ALPHA, customers=Integer(1, 10**6)),
    "dp_expected_clusters",
    level="strict",
    may_refuse=True,
)
def extreme_expected_tables(subject: Subject, alpha: float, customers: int) -> Claims:
    """At very small or very large alpha the expected number of tables is right or refused."""
    yield from expected_tables(subject, alpha, customers)


@law.numerical(
    replace(
        SEATINGS.but(0.25, customers=Integer(2, 300), form=Choice(list(LABEL_FORMS))),
        examples=[{"form": form, "alpha": 3.0, "customers": 30, "seating": "typical"} for form in LABEL_FORMS],
    ),
    "crp_logpmf",
    level="strict",
    may_refuse=True,
)
def input_forms(subject: Subject, alpha: float, customers: int, seating: str, layout: int, form: str) -> Claims:
    """Given the same partition as a list, in another dtype or under other labels, the log-probability is the same,
    or is refused."""
    yield from partition_probability(subject, seat(alpha, customers, seating, layout), alpha, LABEL_FORMS[form])


require_refusal_of_invalid(law, {"negative alpha": {"alpha": -0.5}, "negative n": {"n": -3}})
