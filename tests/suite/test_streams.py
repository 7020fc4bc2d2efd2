"""The bound needs the check's own random numbers to be independent of any that a subject can derive."""

import numpy as np
import pytest

from stochcheck.engine import seeds
from stochcheck.spec import Subject
from stochcheck.subjects.in_process import InProcess
from stochcheck.subjects.target import Target
from tests.zoo import FOLDER
from tests.zoo.stage import CATALOGUE, connected, results


def descendants(rng, depth):
    yield rng
    for child in rng.spawn(8) if depth else ():
        yield from descendants(child, depth - 1)


def derived(words):
    """The generator that a subject is given, and the streams that it might make of that."""
    yield from descendants(np.random.default_rng(words), depth=3)
    yield from (np.random.Generator(np.random.PCG64(words).jumped(times)) for times in range(1, 9))
    for size in (None, 1, 2, 4):
        yield from (
            np.random.default_rng(np.random.default_rng(words).integers(2**bits, size=size)) for bits in (32, 63)
        )
    yield np.random.default_rng(np.random.SeedSequence(words).generate_state(4))
    yield from (np.random.default_rng([*words, extra]) for extra in range(1, 4))


@pytest.mark.parametrize("name", range(3))
def test_no_stream_that_a_subject_derives_overlaps_the_checks_own_or_another_stage(name):
    subject, words = Subject(InProcess(object(), Target(in_process="nothing"))), seeds.derive(name, "screen")
    subject.seed(words)
    others = [subject.chance, np.random.default_rng(seeds.derive(name, "confirm"))]
    ours = np.concatenate([rng.bit_generator.random_raw(4096) for rng in others])
    theirs = np.concatenate([rng.bit_generator.random_raw(64) for rng in derived(words)])
    assert not np.isin(theirs, ours).any()


@pytest.mark.parametrize("seed", range(50, 60))
def test_a_sampler_that_spawns_streams_passes_where_the_check_draws_too(seed):
    with connected(FOLDER / "correct" / "spawned_streams.py") as connection:
        (result,) = results(connection, [CATALOGUE.checks["crp.seating"]], seed=seed)
    assert result.status == "pass"
