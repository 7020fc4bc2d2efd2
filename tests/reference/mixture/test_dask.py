"""Fits on a cluster of worker processes on this machine."""

import os

import numpy as np
import psutil
import pytest
from numpy.testing import assert_allclose

import stochref as ref
from stochref import fit, mixture_object

from . import laws
from .laws import draws, mix, numbers

dask = pytest.importorskip("dask")
da = pytest.importorskip("dask.array")
distributed = pytest.importorskip("distributed")

MODEL = mix(laws.GAUSSIAN, laws.GAMMA, laws.WEIBULL)
OPTIONS = {"restarts": 0, "max_steps": 4}


@pytest.fixture(scope="module")
def client():
    with (
        # Stealing copies a shard or not by the timing of the moment, which would blur what `fit` itself moves.
        dask.config.set({"distributed.scheduler.work-stealing": False}),
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, processes=True, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        yield client


def assert_same(observed, expected):
    assert_allclose(observed.trace, expected.trace, rtol=1e-12)
    assert_allclose(numbers(observed.model), numbers(expected.model), rtol=1e-10)


@pytest.mark.parametrize("model", [MODEL, laws.DISCRETE])
def test_the_cluster_fit_equals_the_one_process_fit(client, model):
    x, weights = draws(model, 30_000), np.random.default_rng(0).exponential(size=30_000)
    estimator = mixture_object(model).estimator()
    shards = da.from_array(x, chunks=((11_000, 0, 1, 18_999),))
    observed = fit(shards, estimator, weights=da.from_array(weights, chunks=7000), **OPTIONS)
    assert_same(observed, fit(x, estimator, weights=weights, **OPTIONS))


def test_the_whole_search_is_the_same_on_any_chunks(client):
    model = mix(*(laws.law("gaussian", mean=1.5 * k, variance=1.0) for k in range(4)))
    x, estimator = draws(model, 20_000), mixture_object(model).estimator()
    assert_same(fit(da.from_array(x, chunks=7001), estimator), fit(x, estimator))


def bytes_moved(dask_worker):
    return dask_worker.transfer_outgoing_bytes_total


def test_the_rows_stay_on_the_workers(client):
    x = da.random.default_rng(0).gamma(3.0, 1.5, size=1_000_000, chunks=250_000)
    before = sum(client.run(bytes_moved).values())
    with distributed.get_task_stream(client) as tasks:
        fit(x, mixture_object(MODEL).estimator(), **OPTIONS)
    assert sum(client.run(bytes_moved).values()) - before < x.nbytes / 4  # less than one chunk
    assert len({task["worker"] for task in tasks.data}) == 2


@pytest.mark.parametrize(("value", "message"), [(np.nan, "row 70 of the data is NaN"), (-1, "row 70 has positive")])
def test_errors_count_rows_over_all_shards(client, value, message):
    x = np.linspace(1, 2, 100)
    x[70] = value
    with pytest.raises(ValueError, match=message):
        fit(da.from_array(x, chunks=30), mixture_object(mix(laws.GAMMA)).estimator())


def test_chunks_of_unknown_size(client):
    x, estimator = draws(MODEL, 500), mixture_object(MODEL).estimator()
    lazy = da.from_array(x, chunks=200)
    assert_same(fit(lazy[lazy > 2], estimator, **OPTIONS), fit(x[x > 2], estimator, **OPTIONS))


class Saboteur(ref.HeterogeneousMixtureEstimator):
    """Kills one worker between the second step and the third."""

    steps, victim = 0, None

    def maximise(self, value, previous):
        self.steps += previous is not None
        if self.steps == 2:
            psutil.Process(self.victim).kill()
        return super().maximise(value, previous)


def test_the_fit_survives_the_death_of_a_worker(client):
    x, estimator = draws(MODEL, 30_000), mixture_object(MODEL).estimator()
    saboteur = Saboteur(estimator.estimators)
    saboteur.victim = min(client.run(os.getpid).values())
    options = OPTIONS | {"start": mixture_object(MODEL)}
    observed = fit(da.from_array(x, chunks=5000), saboteur, **options)
    assert saboteur.victim not in client.run(os.getpid).values()
    assert_same(observed, fit(x, estimator, **options))
