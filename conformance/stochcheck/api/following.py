"""`stochcheck.assert_follows`: the suite's judge, for any sampler and any SciPy distribution."""

import inspect
import re
import reprlib
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np

from stochcheck.api.own_cdf import reduce_cdf
from stochcheck.api.scipy_laws import Reduced, reduce
from stochcheck.arrays import Floats
from stochcheck.engine import seeds
from stochcheck.engine.trials.loop import try_cases
from stochcheck.engine.trials.trial import Context
from stochcheck.errors import UsageError
from stochcheck.evidence.interval import CONFIDENCE
from stochcheck.evidence.precision import BFLOAT16, FLOAT16, FLOAT32, FLOAT64, Precision
from stochcheck.gate.settings import set_up
from stochcheck.laws.catalogue import Catalogue
from stochcheck.laws.common.sampler import Sampler, require_of_sampler
from stochcheck.plan import MOST_WORK, Rerun
from stochcheck.report import wording
from stochcheck.report.record import Estimate, Evidence
from stochcheck.spec import RNG, Case, Experiment, Law, Space, Subject, View, WrongAnswer, numbers
from stochcheck.subjects.in_process import InProcess
from stochcheck.subjects.python_host import results
from stochcheck.subjects.target import Target

FEWEST_DRAWS = 1000
GENERATORS, SIZES = ("rng", "random_state"), ("size",)

TESTS: dict[str, tuple[list[Case], float]] = {
    "distribution": ([{}], 1.0),
    "independence": ([{}], 0.5),
    "small_calls": ([{"n": 1}, {"n": 5}], 0.2),
}
"""Each check's cases, and the work of each case as a share of `draws`."""


@dataclass(frozen=True)
class Assurance:
    """What a pass rules out."""

    draws: int
    seed: int
    alpha: float
    estimates: list[Estimate]
    open_suspects: list[Evidence]
    """Suspected faults that were neither confirmed nor cleared. More draws would settle them."""

    def __str__(self) -> str:
        lines = [f"No fault in {self.draws:,} draws (seed {self.seed}, false-alarm bound {self.alpha:g})."]
        lines += [f"Ruled out, each with {CONFIDENCE:.0%} confidence:"] if self.estimates else []
        for one in self.estimates:
            place = "" if one.view in one.quantity else f" ({one.view})"
            lines.append(f"  {one.quantity}{place}: off by at most {one.rules_out:.2g}")
        return "\n".join(lines + [f"  still open: {wording.strength(suspect)}" for suspect in self.open_suspects])


def assert_follows(
    sampler: Callable[..., Any],
    law: Any,
    *,
    support: tuple[float, float] | None = None,
    draws: int = 1_000_000,
    alpha: float = 1e-9,
    seed: int | None = None,
) -> Assurance:
    """Assert that a sampler gives independent draws from a law, and return what that rules out.

    The law is a SciPy distribution, or a distribution function of one number, which is called only within `support`.
    The sampler is called in this process as `sampler(n, rng)` or `sampler(n)`; parameters called `size`, `rng` or
    `random_state` are filled by name, and one that takes no size is called once for each draw. `draws` is the size
    of the first look, which sets how small a fault is seen. A correct sampler fails with probability at most `alpha`.
    """
    __tracebackhide__ = True
    if not isinstance(draws, int | float) or not FEWEST_DRAWS <= draws <= MOST_WORK:
        raise UsageError(f"draws must be from {FEWEST_DRAWS:,} to {MOST_WORK:.0e} (got {draws!r})")
    plan = set_up(None, alpha=alpha, seed=seed).plan
    sample = _adapted(sampler)
    precision = _precision(sample(2, np.random.default_rng(seeds.derive(plan.seed, "trial call"))))
    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
        if callable(law) and not hasattr(law, "cdf"):
            reduced = reduce_cdf(law, support or (-np.inf, np.inf), precision)
        elif support is None:
            reduced = reduce(law, precision)
        else:
            raise UsageError("a SciPy distribution knows its own support: leave `support` out")
    operations = SimpleNamespace(sampler=partial(_possible_draws, sample, reduced))
    subject = Subject(InProcess(operations, Target(in_process="the sampler"), precision=precision, reraise=True))
    catalogue = Catalogue([_requirements(reduced)])
    batches = []
    for name, (cases, share) in TESTS.items():
        check, conditions = catalogue.checks[f"sampler.{name}"], Rerun(stream="main", work=share * draws)
        context = Context(check, subject, catalogue, plan.seed, plan.alpha / len(TESTS), conditions)
        batches.append(try_cases(context, cases))
        for finding in batches[-1].findings:
            rows = [("required", check.statement), *wording.finding_rows(finding.model_copy(update={"call": ""}))]
            rows.append(("replay", f"assert_follows(..., seed={plan.seed})"))
            lines = ["The sampler does not follow the law.", *(f"  {label:<9}{text}" for label, text in rows)]
            raise AssertionError(wording.printable("\n".join(lines)))
    assurance = Assurance(
        draws=sum(one.draws for one in batches),
        seed=plan.seed,
        alpha=plan.alpha,
        estimates=[estimate for one in batches for estimate in one.estimates],
        open_suspects=[suspect for one in batches for suspect in one.open_suspects],
    )
    for suspect in assurance.open_suspects:
        warnings.warn(f"a suspected fault is still open, so try more draws: {wording.strength(suspect)}", stacklevel=2)
    return assurance


def _requirements(reduced: Reduced) -> Law:
    law, cells = Law("sampler"), reduced.partition

    def sampler(subject: Subject, **_: object) -> Sampler:
        return Sampler(subject, "sampler", lambda n: (n, RNG), lambda: cells, continuous=reduced.smooth)

    @law.statistical(Space({}), "sampler")
    def distribution(subject: Subject) -> Experiment:
        """The draws follow the whole law, far into both tails."""
        directions = cells.shapes(stated=True) + cells.tail_sets()
        if (gaps := cells.probabilities == 0).any():
            directions.append(cells.share("draws where the law has no mass", gaps, stated=False))
        return sampler(subject).experiment(View.of("draws", cells, directions, learn=True))

    require_of_sampler(law, Space({}), "sampler", sampler, cheap={})
    return law


def _possible_draws(
    sample: Callable[[int, np.random.Generator], Any], reduced: Reduced, n: int, rng: np.random.Generator
) -> Floats:
    answer = sample(n, rng)
    if (array := results.numbers(answer)) is None:
        raise WrongAnswer("the draws", "numbers", reprlib.repr(answer))
    # SciPy's own samplers give a bare number for a size of one.
    values = numbers(np.atleast_1d(array) if n == 1 else array, (n,), "the draws")
    unwrapped = reduced.unwrap(values)
    if (wrong := values[reduced.impossible(unwrapped)]).size:
        raise WrongAnswer("a draw", reduced.possible, repr(float(wrong[0])))
    return np.nan_to_num(unwrapped)  # A tail that is heavy enough may overflow.


def _precision(answer: Any) -> Precision:
    """The coarsest format in an answer. Every array library has it in its dtype's name, as in `torch.float32`."""
    if isinstance(answer, list | tuple):
        return max(map(_precision, answer), key=lambda precision: precision.eps, default=FLOAT64)
    dtype = answer.dtype if hasattr(answer, "dtype") else getattr(results.numbers(answer), "dtype", "")
    found = re.search(r"b?float(\d+)", str(getattr(dtype, "name", dtype)).lower())
    if found and int(found[1]) < 16:
        raise UsageError(f"draws of {dtype} are too coarse to be judged")
    return next((one for one in (FLOAT32, FLOAT16, BFLOAT16) if found and found[0] == one.name), FLOAT64)


def _adapted(sampler: Callable[..., Any]) -> Callable[[int, np.random.Generator], Any]:
    """The sampler as a function of (n, rng), whichever of those it takes."""
    if not callable(sampler):
        raise UsageError(f"the sampler must be a function such as `lambda n, rng: ...` (got {sampler!r:.60})")
    if getattr(getattr(sampler, "func", sampler), "__name__", None) == "rvs":
        return lambda n, rng: sampler(size=n, random_state=rng)  # SciPy's own hide their parameters.
    try:
        parameters = inspect.signature(sampler).parameters
    except ValueError:
        return lambda n, rng: sampler(n)
    generator, size = (next((name for name in names if name in parameters), None) for names in (GENERATORS, SIZES))
    places = [
        name
        for name, one in parameters.items()
        if one.kind in (one.POSITIONAL_ONLY, one.POSITIONAL_OR_KEYWORD)
        and (one.default is one.empty or (name == "n" and size is None))
    ]
    unnamed = [name for name in places if name not in (generator, size)]
    if size is None and unnamed:
        size = unnamed.pop(0)
    if generator is None and len(unnamed) == 1 and places[0] == size:
        generator = unnamed.pop(0)
    if unnamed:
        raise UsageError(f"the sampler also needs {', '.join(unnamed)}: wrap it, as in `lambda n, rng: ...`")
    if size is None and any(one.kind is one.VAR_POSITIONAL for one in parameters.values()):
        return lambda n, rng: sampler(n)

    def call(n: int, rng: np.random.Generator) -> Any:
        given = {name: value for name, value in ((size, n), (generator, rng)) if name is not None}
        return sampler(
            *[given.pop(name) for name in places if parameters[name].default is inspect.Parameter.empty], **given
        )

    return call if size is not None else lambda n, rng: [call(1, rng) for _ in range(n)]
