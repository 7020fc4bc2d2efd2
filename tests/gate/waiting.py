"""A small law, exponential waiting times, so that tests of the gate are quick."""

import numpy as np

from stochcheck.spec import RNG, Choice, Experiment, Law, Operation, Partition, Real, Space, View, close, draws

law = Law(
    "wait",
    operations=[
        Operation("wait_mean", {"rate": 2.0, "delay": 1.0, "unit": "s"}, "the mean"),
        Operation("wait_median", {"rate": 2.0, "delay": 1.0}, "the median"),
        Operation("wait_rng", {"rate": 2.0, "n": 5, "rng": RNG}, "n draws"),
    ],
)
RATES = Space({"rate": Real(0.01, 100, plain=1.0)}, derive=lambda case: {"scale": 1 / case["rate"]})
DELAYED = RATES.but(delay=Real(0, 10, plain=0.0, spacing="even"))
UNITS = {"s": 1, "ms": 1000}


@law.numerical(DELAYED.but(unit=Choice(list(UNITS), declinable=True)), "wait_mean")
def mean(subject, rate, delay, unit):
    """The mean is right."""
    yield close("the mean", subject.wait_mean(rate, delay, unit), UNITS[unit] * (delay + 1 / rate))


@law.numerical(DELAYED, "wait_median")
def median(subject, rate, delay):
    """The median is right."""
    yield close("the median", subject.wait_median(rate, delay), delay + np.log(2) / rate)


@law.numerical(DELAYED.but(rate=Real(1e-6, 1e6, plain=1.0)), "wait_median", level="strict")
def extreme(subject, rate, delay):
    """The median is right at extreme rates."""
    yield from median(subject, rate, delay)


def experiment(subject, rate, directions):
    def tails(x):
        return -np.expm1(-rate * x), np.exp(-rate * x)

    cells = Partition.of(tails, np.geomspace(1e-7, 17, 200) / rate, subject.precision, cells=16)
    view = View.of("draws", cells, directions(cells))
    return Experiment(lambda n: draws(subject.wait_rng(rate, n, RNG), (n,), low=0), [view])


@law.statistical(RATES, "wait_rng", effort=0.2)
def location(subject, rate):
    """The draws lie where they should."""
    return experiment(subject, rate, lambda cells: cells.shapes(1, stated=True))


@law.statistical(RATES.but(rate=Real(0.01, 10, plain=1.0)), "wait_rng", effort=0.1)
def tails(subject, rate):
    """The tails hold their share."""
    return experiment(subject, rate, lambda cells: cells.tail_sets())
