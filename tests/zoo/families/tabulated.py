"""The oracle's own answers, as nearly correctly rounded as any. They try the tolerances alone, at both levels.

The tables are held against mpmath in tests/suite/test_family_oracle.py.
"""

import numpy as np

from stochcheck.families.formula import Formula
from stochcheck.laws.univariate.law import laws
from tests.zoo.families._laws import least_double


def _operations(family, name):
    def member(x, parameters):
        return np.asarray(x, dtype=float), family(*(np.asarray(value).item() for value in parameters))

    def of_values(function):
        def operation(x, *parameters):
            x, right = member(x, parameters)
            return function(right, x.ravel()).reshape(x.shape)

        return operation

    def quantiles(right, q):
        def reached(x):
            below, above = right.tails(x)
            return np.where(q < 0.5, below >= q, above <= 1 - q)

        low, high = right.support
        return np.where(q == 0, low, np.where(q == 1, high, least_double(reached, low + 0 * q, high + 0 * q)))

    kind = "pmf" if family.counts else "pdf"
    return {
        f"{name}_log{kind}": of_values(family.logpdf),
        f"{name}_{kind}": of_values(lambda right, x: np.exp(right.logpdf(x))),
        f"{name}_cdf": of_values(lambda right, x: right.tails(x)[0]),
        f"{name}_sf": of_values(lambda right, x: right.tails(x)[1]),
        f"{name}_ppf": of_values(quantiles),
    }


_FAMILIES = {family.__module__.rpartition(".")[2]: family for family in Formula.__subclasses__()}
OPERATIONS = {name: one for law in laws for name, one in _operations(_FAMILIES[law.name], law.name).items()}
globals().update(OPERATIONS)
