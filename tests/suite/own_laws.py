"""Judge a sampler against a law declared as the manual shows, without the cost of a process."""

from types import SimpleNamespace

import numpy as np

from stochcheck.engine.trials.loop import try_cases
from stochcheck.engine.trials.trial import Context
from stochcheck.laws.catalogue import Catalogue
from stochcheck.plan import Rerun
from stochcheck.spec import Subject


class Link:
    def __init__(self, sample, precision):
        self.sample, self.greeting = sample, SimpleNamespace(precision=precision)

    def request(self, request, **_):
        if "seed" in request:
            self.rng = np.random.default_rng(request["seed"])
        n, times = request["arguments"][0], request.get("repeat", 1)
        values = self.sample(n * times, self.rng).astype(self.greeting.precision)
        return {"parts": [{"values": values, "lengths": [n] * times}]} if "repeat" in request else {"result": values}


def tried(law, name, sample, case=None, precision="float64", work=200_000):
    """The trial of one case of a check."""
    catalogue, subject = Catalogue([law]), Subject(Link(sample, precision))
    check, conditions = catalogue.checks[f"{law.name}.{name}"], Rerun(stream="main", work=work)
    return try_cases(Context(check, subject, catalogue, 1, 1e-9, conditions), [case or {}]).trials[0]
