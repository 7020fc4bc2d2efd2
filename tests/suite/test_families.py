"""A family's one declaration gives it every generic check. Here the components of mixtures become laws of their own."""

from dataclasses import fields
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats

from stochcheck.engine.runner import Runner
from stochcheck.families.continuous import Exponential, Gamma, Gaussian
from stochcheck.families.counts import Poisson
from stochcheck.laws.catalogue import Catalogue
from stochcheck.laws.common import univariate
from stochcheck.laws.common.functions import Functions
from stochcheck.laws.common.sampler import Sampler, require_of_sampler
from stochcheck.plan import Plan
from stochcheck.spec import RNG, Law, Operation, Real, Space
from stochcheck.subjects.in_process import InProcess
from stochcheck.subjects.target import Target

SCIPY = {
    Gaussian: lambda mean, variance: stats.norm(mean, np.sqrt(variance)),
    Exponential: lambda mean: stats.expon(scale=mean),
    Gamma: lambda shape, scale: stats.gamma(shape, scale=scale),
    Poisson: stats.poisson,
}


def declared(family):
    name, example = family.__name__.lower(), {field.name: 30.0 for field in fields(family)}
    functions = ["logpmf" if family.counts else "logpdf", "cdf", "sf"]
    operations = [Operation(f"{name}_{kind}", {"x": np.array([29.0, 31.0])} | example, "") for kind in functions]
    operations += [Operation(f"{name}_ppf", {"q": np.array([0.2, 0.9])} | example, "")]
    law = Law(name, operations=[*operations, Operation(f"{name}_rng", example | {"n": 5, "rng": RNG}, "")])
    cases = Space({parameter: Real(0.3, 300, plain=30.0) for parameter in example})
    declaration = Functions(law, family)
    univariate.require_right_values(declaration, cases)
    univariate.require_of_calls(declaration, cases, spread=[], long=[])
    univariate.require_identities(declaration, cases)
    univariate.require_strictly(declaration, cases, extreme=cases, whole=cases)

    def sampler(subject, **case):
        return Sampler.of(subject, f"{name}_rng", declaration.member(case))

    require_of_sampler(law, cases, f"{name}_rng", sampler, cheap=example)
    return law


def statuses(family, factor):
    def function(kind):
        return lambda x, first, *rest: getattr(SCIPY[family](first * factor, *rest), kind)(x)

    def draws(first, *rest):
        return SCIPY[family](first * factor**100, *rest[:-2]).rvs(rest[-2], rest[-1])

    law = declared(family)
    operations = {f"{law.name}_{kind}": function(kind) for kind in ("logpdf", "logpmf", "cdf", "sf", "ppf")}
    source = InProcess(SimpleNamespace(**operations, **{f"{law.name}_rng": draws}), Target())
    runner = Runner(Plan(profile="quick", seed=1), Catalogue([law]), source)
    slow = ("small_calls", "large_calls")  # SciPy takes a millisecond to build each law.
    return {check.id.partition(".")[2]: runner.run(check) for check in law.checks if not check.id.endswith(slow)}


@pytest.mark.parametrize("family", SCIPY)
def test_scipy_passes_and_a_slightly_wrong_parameter_fails_each_function(family):
    right, wrong = statuses(family, 1.0), statuses(family, 1.02)
    assert {name: result.findings for name, result in right.items() if result.status != "pass"} == {}
    failed = {name for name, result in wrong.items() if result.status == "fail"}
    density = "logpmf" if family.counts else "logpdf"
    assert failed >= {density, "cdf", "sf", "ppf", "batches", "many_points", "successive_calls", "far_tails"}
