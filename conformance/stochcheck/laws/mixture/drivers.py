"""Exercise the class API in the subject's own process, and return plain data.

Each driver takes the subject's `mixture_object` as `make`. This file is loaded there on its own, so it imports only
NumPy and suits Python 3.8. It uses only documented members, and never looks inside a component's statistic, whose
layout is the subject's own: statistics are compared through the mixture that they estimate.
"""

from __future__ import annotations

import itertools
from typing import Any

import numpy as np


class Rows:
    """A distribution with weighted rows, given as a user would give them: in a list, with counts as integers."""

    def __init__(self, make: Any, model: Any, x: Any, weights: Any = None) -> None:
        self.dist = make(model)
        self.x = x.tolist()
        self.weights = weights
        self.estimator = self.dist.estimator()

    def encoded(self, part: slice = slice(None), dist: Any = None) -> Any:
        return (self.dist if dist is None else dist).dist_to_encoder().seq_encode(self.x[part])

    def empty(self) -> Any:
        return self.estimator.accumulator_factory().make()

    def gathered(self, part: slice = slice(None), accumulator: Any = None) -> Any:
        accumulator = self.empty() if accumulator is None else accumulator
        accumulator.seq_update(self.encoded(part), self.weights[part], self.dist)
        return accumulator

    def with_options(self, **options: Any) -> Any:
        return type(self.estimator)(self.dist.estimator().estimators, **options)

    def outcome(self, value: Any, estimator: Any = None, nobs: float | None = None) -> dict[str, Any]:
        """A statistic's counts, and the weights and the components of the mixture that it estimates."""
        counts = np.array(value[0], dtype=float)
        fitted = (self.estimator if estimator is None else estimator).estimate(nobs, value)
        encoded = self.encoded(dist=fitted)
        components = np.asarray(fitted.seq_component_log_density(encoded), dtype=float)
        posterior = np.asarray(fitted.seq_posterior(encoded), dtype=float)
        # No attribute is documented to hold the weights, but Bayes' rule gives each at the row that suits it best.
        rows, columns = posterior.argmax(axis=0), np.arange(posterior.shape[1])
        with np.errstate(all="ignore"):
            ratios = np.exp(np.asarray(fitted.seq_log_density(encoded))[rows] - components[rows, columns])
            weights = np.where(posterior[rows, columns] == 0, 0.0, posterior[rows, columns] * ratios)
        return {"counts": counts, "weights": weights, "components": components}


def scalar_scores(make: Any, model: Any, x: Any) -> dict[str, Any]:
    dist = make(model)
    names = ("log_density", "density", "component_log_density", "posterior")
    return {name: np.array([getattr(dist, name)(value) for value in x.tolist()]) for name in names}


def seq_scores(make: Any, model: Any, x: Any) -> dict[str, Any]:
    """One encoding serves every method, so none may spoil it."""
    rows = Rows(make, model, x)
    encoded = rows.encoded()
    names = ("seq_posterior", "seq_log_density", "seq_component_log_density")
    return {name: np.array(getattr(rows.dist, name)(encoded)) for name in names}


def on_engine(make: Any, model: Any, x: Any, weights: Any) -> dict[str, Any] | None:
    """What an engine is, is the subject's own affair. It may name one as `mixture_object.engine`; if it does not,
    NumPy itself is offered, and the answer is None if that is refused."""
    rows, engine = Rows(make, model, x, weights), getattr(make, "engine", np)
    encoded, accumulator = rows.encoded(), rows.empty()
    names = ("backend_seq_log_density", "backend_seq_component_log_density")
    try:
        found: dict[str, Any] = {name: np.array(getattr(rows.dist, name)(encoded, engine)) for name in names}
        accumulator.seq_update_engine(encoded, weights, rows.dist, engine)
    except Exception:
        if hasattr(make, "engine"):
            raise
        return None
    found["seq_update_engine"] = rows.outcome(accumulator.value())
    found["seq_update"] = rows.outcome(rows.gathered().value())
    return found


def batches(make: Any, model: Any, seed: int, n: int) -> dict[str, Any]:
    """The first n draws of one seed, by each route."""
    dist = make(model)
    singly, in_ones, split = (dist.sampler(seed) for _ in range(3))
    return {
        "sample(n)": dist.sampler(seed).sample(n),
        "sample(n) again": dist.sampler(seed).sample(n),
        "sample(n, batched=False)": dist.sampler(seed).sample(n, batched=False),
        "n calls of sample()": [singly.sample() for _ in range(n)],
        "n calls of sample(1)": [value for _ in range(n) for value in in_ones.sample(1)],
        "two calls of sample": [*split.sample(n - n // 2), *split.sample(n // 2)],
    }


def draws(make: Any, model: Any, rng: np.random.Generator, n: int) -> Any:
    return make(model).sampler(int(rng.integers(2**32))).sample(n)


def updates(make: Any, model: Any, x: Any, weights: Any) -> dict[str, Any]:
    rows = Rows(make, model, x, weights)
    at_once = rows.outcome(rows.gathered().value())
    singly, own = rows.empty(), rows.empty()
    for value, weight in zip(rows.x, weights.tolist()):
        singly.update(value, weight, rows.dist)
    own.seq_update(own.acc_to_encoder().seq_encode(rows.x), weights, rows.dist)
    return {
        "seq_update": at_once,
        "update, row by row": rows.outcome(singly.value()),
        "seq_update on acc_to_encoder's encoding": rows.outcome(own.value()),
    }


def estimated(make: Any, model: Any, x: Any, weights: Any, steps: int) -> dict[str, Any]:
    """The outcome of some EM steps."""
    rows = Rows(make, model, x, weights)
    for _ in range(steps - 1):
        rows.dist = rows.estimator.estimate(None, rows.gathered().value())
        rows.estimator = rows.dist.estimator()
    return rows.outcome(rows.gathered().value())


def combinations(make: Any, model: Any, x: Any, weights: Any) -> dict[str, Any]:
    rows = Rows(make, model, x, weights)
    parts = slice(len(x) // 5), slice(len(x) // 5, len(x) // 2), slice(len(x) // 2, None)
    # The same three values serve every route, so a route that alters or keeps one spoils those after it.
    a, b, c = (rows.gathered(part).value() for part in parts)

    def total(*values: Any) -> Any:
        accumulator = rows.empty()
        for value in values:
            accumulator = accumulator.combine(value)
        return accumulator.value()

    going_on = rows.gathered(parts[0])
    early = going_on.value()
    rows.gathered(parts[2], rows.gathered(parts[1], going_on))
    found = {
        "seq_update": rows.gathered().value(),
        "seq_update, part after part": going_on.value(),
        "combine, as (a + b) + c": total(a, b, c),
        "combine, as a + (b + c)": total(a, total(b, c)),
        "combine, as c + b + a + nothing": total(c, b, a, rows.empty().value()),
        "a value taken before further updates": total(early, b, c),
        "from_value, then seq_update": rows.gathered(parts[2], rows.gathered().from_value(total(a, b))).value(),
    }
    rows.gathered(parts[1], rows.empty().from_value(a))
    found["a value that was given to from_value"] = total(a, b, c)
    found["the split by component"] = _split_by_component(make, model, rows)
    return {route: rows.outcome(value) for route, value in found.items()}


def _split_by_component(make: Any, model: Any, rows: Rows) -> Any:
    """What `decomposition` describes: each component gathers its own statistic, from shared responsibilities."""
    rows.dist.decomposition()
    shares = np.asarray(rows.dist.seq_posterior(rows.encoded())) * rows.weights[:, None]
    values = []
    for component, share in zip(model["components"], shares.T):
        alone = {"weights": [1.0], "components": [component]}
        values.append(Rows(make, alone, np.array(rows.x)[share > 0], share[share > 0]).gathered().value())
    return np.concatenate([counts for counts, _ in values]), tuple(statistics[0] for _, statistics in values)


def tied(make: Any, models: Any, xs: Any, weights: Any, keys: Any) -> dict[str, Any]:
    """Mixtures with these keys, after pooling; and their statistics alone, and with the first two combined."""
    members = [Rows(make, *given) for given in zip(models, xs, weights)]
    estimators = [rows.with_options(keys=tuple(pair)) for rows, pair in zip(members, keys)]
    accumulators = [rows.gathered(accumulator=e.accumulator_factory().make()) for rows, e in zip(members, estimators)]
    pool: dict[str, Any] = {}
    for accumulator in accumulators:
        accumulator.key_merge(pool)
    for accumulator in accumulators:
        accumulator.key_replace(pool)
    first, alone = members[0], [rows.gathered().value() for rows in members]
    return {
        # As in an EM step, each estimator is told the weight of its own rows, which it is documented not to use.
        "tied": [
            first.outcome(accumulator.value(), estimator, float(rows.weights.sum()))
            for rows, estimator, accumulator in zip(members, estimators, accumulators)
        ],
        "alone": [first.outcome(value) for value in alone],
        "combined": first.outcome(first.empty().combine(alone[0]).combine(alone[1]).value()),
    }


def weight_rules(make: Any, model: Any, x: Any, weights: Any, rules: Any, pseudo_count: float) -> list[Any]:
    """The estimated weights under each set of the estimator's options, then under `estimator(pseudo_count)`."""
    rows = Rows(make, model, x, weights)
    estimators = [
        *(rows.with_options(**options) for options in rules),
        rows.dist.estimator(pseudo_count),
    ]
    return [
        rows.outcome(rows.gathered(accumulator=estimator.accumulator_factory().make()).value(), estimator)["weights"]
        for estimator in estimators
    ]


def seq_starts(make: Any, model: Any, x: Any, weights: Any, seeds: Any) -> list[Any]:
    """The counts after `seq_initialize`, for each seed."""
    rows, counts = Rows(make, model, x), []
    for seed in seeds:
        accumulator = rows.empty()
        accumulator.seq_initialize(rows.encoded(), weights, np.random.RandomState(seed))
        counts.append(accumulator.value()[0])
    return counts


def scalar_start(make: Any, model: Any, x: Any, weights: Any, seed: int) -> Any:
    """The counts after `initialize` of each row."""
    accumulator, rng = Rows(make, model, x).empty(), np.random.RandomState(seed)
    for value, weight in zip(x.tolist(), weights.tolist()):
        accumulator.initialize(value, weight, rng)
    return accumulator.value()[0]


def enumerated(make: Any, model: Any, most: int) -> Any:
    """A row of (value, log-probability) for each of the first values, from the second enumerator that is started."""
    dist = make(model)
    next(iter(dist.enumerator()), None)
    return np.array(list(itertools.islice(dist.enumerator(), most)), dtype=float).reshape(-1, 2)


def refuses_to_enumerate(make: Any, model: Any) -> bool:
    enumerator = make(model).enumerator
    try:
        next(iter(enumerator()))
    except StopIteration:
        return False
    except Exception:
        return True
    return False
