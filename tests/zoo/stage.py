"""Run checks on a subject of the zoo, in this process."""

import os
from contextlib import contextmanager

from stochcheck.engine.runner import Runner
from stochcheck.laws import catalogue
from stochcheck.plan import Plan
from stochcheck.spec import Subject
from stochcheck.subjects.connection import Connection
from stochcheck.subjects.target import Target
from stochcheck.subjects.time_limits import TimeLimits
from tests.zoo import FOLDER

ACTOR = FOLDER / "actor.py"
CATALOGUE = catalogue.load()

# Fixed, so that CI is repeatable. Any other must do as well: set ZOO_SEED to try one.
SEED = int(os.environ.get("ZOO_SEED", "1"))


@contextmanager
def connected(path, timeout=60.0):
    with Connection(Target(subject=str(path)), TimeLimits(timeout), memory_gib=4) as connection:
        yield connection


def results(connection, checks, *, fault=None, profile="quick", seed=SEED):
    """Each check's result in turn. `fault` is for the actor to take on."""
    runner = Runner(Plan(profile=profile, seed=seed), CATALOGUE, connection)
    for check in checks:
        if fault is not None:
            Subject(connection).become(fault.name)
        yield runner.run(check)


def checks_of(operation, level):
    return [check for check in CATALOGUE.select((), level) if operation in check.operations]
