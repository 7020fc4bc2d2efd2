"""Judge a sampler against a law declared as the manual shows, without the cost of a process."""

from types import SimpleNamespace

from stochcheck.engine.trials.loop import try_cases
from stochcheck.engine.trials.trial import Context
from stochcheck.laws.catalogue import Catalogue
from stochcheck.plan import Rerun
from stochcheck.spec import Subject
from stochcheck.subjects.in_process import InProcess
from stochcheck.subjects.target import Target


def tried(law, name, sample, case=None, precision="float64", work=200_000):
    """The trial of one case of a check."""
    catalogue = Catalogue([law])
    check, conditions = catalogue.checks[f"{law.name}.{name}"], Rerun(stream="main", work=work)
    sampler = SimpleNamespace(**{check.operations[0]: lambda n, rng: sample(n, rng).astype(precision)})
    subject = Subject(InProcess(sampler, Target(in_process="the sampler", precision=precision), reraise=True))
    return try_cases(Context(check, subject, catalogue, 1, 1e-9, conditions), [case or {}]).trials[0]
