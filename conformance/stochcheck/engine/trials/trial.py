"""What it is to try a check on some cases, whichever kind the check is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from stochcheck.engine import seeds
from stochcheck.engine.trials.allowed import STRAYS, Allowed, failure_name
from stochcheck.engine.trials.calls import render_call
from stochcheck.engine.trials.timer import Timer
from stochcheck.laws.catalogue import Catalogue
from stochcheck.report.record import JUDGED, Estimate, Evidence, Finding, Outcome, Rerun
from stochcheck.spec import Abstain, Case, Check, Sample, Subject
from stochcheck.subjects.faults import Declined, Raised, SubjectFault, TooSlow, WrongAnswer
from stochcheck.subjects.strays import COUNTED, NothingButStrays, Strays

SCREEN = "screen"


@dataclass
class Trial:
    """One case, and how it went."""

    case: Case
    outcome: Outcome = "unreached"
    note: str = ""
    finding: Finding | None = None
    selective: bool = False
    """Whether the subject declined this case, but answers an ordinary call of the same form."""
    relative_error: float | None = None
    nearness: float = 0.0
    """The largest error, as a share of its tolerance."""
    residual: float | None = None
    work_to_show: float = 0.0
    """For a statistical finding, the work at which this case alone should show it."""
    excused: Finding | None = None
    """The first thing that a waiver let through. All of them are in the next three."""
    errors: dict[str, float] = field(default_factory=dict)
    failures: set[str] = field(default_factory=set)
    strays: Strays = field(default_factory=Strays)

    def excuse(self, finding: Finding) -> None:
        self.outcome, self.excused = "waived", self.excused or finding


@dataclass
class Batch:
    trials: list[Trial]
    draws: int = 0
    shared_draws: int = 0
    estimates: list[Estimate] = field(default_factory=list)
    open_suspects: list[Evidence] = field(default_factory=list)
    judge_seconds: float = 0.0

    @property
    def findings(self) -> list[Finding]:
        return [trial.finding for trial in self.trials if trial.finding is not None]

    @property
    def judged(self) -> int:
        return sum(trial.outcome in JUDGED for trial in self.trials)


@dataclass(frozen=True)
class Context:
    """A check, a subject, and the conditions that fix every draw."""

    check: Check
    subject: Subject
    catalogue: Catalogue
    seed: int
    alpha: float
    conditions: Rerun
    allowed: Allowed = field(default_factory=Allowed)
    case_timer: Timer = field(default_factory=Timer)
    step_timer: Timer = field(default_factory=Timer)
    """For confirming a suspect and explaining a failure."""

    @property
    def why_loose(self) -> str:
        return f"rounding in {self.subject.precision.name} could hide a small error"

    @property
    def sample(self) -> Sample | None:
        return self.check.sample if self.conditions.sweep else None

    def start_stream(self, case: Case, *stage: object) -> None:
        """Only a screen is shared. Evidence needs draws that nothing else has seen."""
        owner = self.check.sample_name if self.sample and stage == (SCREEN,) else self.check.id
        self.subject.seed(seeds.derive(self.seed, owner, self.conditions.stream, case, *stage))

    def has_time_for(self, trial: Trial) -> bool:
        if not self.case_timer.allows_another():
            trial.outcome = "skipped"
        return trial.outcome != "skipped"

    def attempt(self, trial: Trial, action: Callable[[], None]) -> bool:
        """Do something with the subject for one case, and note in the trial whatever stops it."""
        if self.allowed.skips(trial.case):
            return False
        self.subject.last_call, finished = None, False
        counting = COUNTED.set(trial.strays if self.allowed.counts_strays(trial.case) else None)
        try:
            action()
            finished = True
        except Abstain as reason:
            trial.outcome, trial.note = "abstained", str(reason)
        except TooSlow as operation:
            trial.outcome, trial.note = "skipped", f"{operation} would take too long over so large a call"
        except NothingButStrays:
            pass
        except SubjectFault as fault:
            self._note_fault(trial, fault)
        finally:
            COUNTED.reset(counting)
        if trial.strays.counts and trial.finding is None:
            self._weigh_strays(trial)
        return finished and trial.finding is None

    def fail(self, trial: Trial, finding: Finding) -> None:
        """Fail the trial for something that has no size, unless a waiver allows it."""
        if self.allowed.failure(trial.case, name := failure_name(finding)):
            self.allowed.note(name)
            trial.failures.add(name)
            trial.excuse(finding)
        else:
            trial.outcome, trial.finding = "failed", finding

    def _note_fault(self, trial: Trial, fault: SubjectFault) -> None:
        if isinstance(fault, Declined):
            # A survey must tell a form that is declined whole from a part of one, and so sees these as they are.
            if not self.allowed.everything and self.allowed.failure(trial.case, fault.kind):
                self.fail(trial, self._finding(trial.case, fault))
            else:
                trial.outcome, trial.note = "declined", str(fault)
                trial.selective = self.check.must_answer(trial.case) and self._answers_its_like()
        elif isinstance(fault, Raised) and (self.check.may_refuse or self.check.space.is_beyond(trial.case)):
            trial.outcome, trial.note = "refused", str(fault)
        else:
            self.fail(trial, self._finding(trial.case, fault))

    def _weigh_strays(self, trial: Trial) -> None:
        strays, excess = trial.strays, self.allowed.excess_of(trial.strays, trial.case, self.alpha)
        kind = excess or strays.counts.most_common(1)[0][0]
        share = self.allowed.sizes(trial.case, STRAYS).get(kind)
        expected, observed = (
            f"none (a waiver allows {share:.3g})" if share else "none",
            strays.counts[kind] / strays.values,
        )
        finding = self._finding(
            trial.case, WrongAnswer(f"the share of draws that are {kind}", expected, f"{observed:.3g}")
        )
        if excess:
            trial.outcome, trial.finding = "failed", finding
        else:
            trial.excuse(finding)

    def last_call(self) -> str:
        call = self.subject.last_call
        return "" if call is None else render_call(call, self.catalogue.operations.get(call.operation))

    def _answers_its_like(self) -> bool:
        """A check of special values may have no ordinary case to show that the values were declined, not the form."""
        call = self.subject.last_call
        if call is None or call.driver is not None:
            return False
        operation = self.catalogue.operations.get(call.operation)
        forms = next(
            (law.forms for law in self.catalogue.laws if any(one is operation for one in law.operations)), None
        )
        if operation is None or forms is None:
            return False
        pairs = zip(operation.example.items(), call.arguments, strict=False)
        try:
            self.subject.call(call.operation, *(given if name in forms else usual for (name, usual), given in pairs))
        except (SubjectFault, TooSlow):
            return False
        return True

    def _finding(self, case: Case, fault: SubjectFault) -> Finding:
        if isinstance(fault, WrongAnswer):
            quantity, expected, observed = fault.quantity, fault.expected, fault.observed
        else:
            quantity = self.subject.last_call.operation if self.subject.last_call else "the subject"
            verb = {"raised": "raised ", "declined": "declined: ", "memory": "ran out of memory: "}.get(fault.kind, "")
            expected, observed = "", f"{quantity} {verb}{fault}"
        return Finding(
            kind=fault.kind,
            quantity=quantity,
            case=case,
            call=self.last_call(),
            expected=expected,
            observed=observed,
            log=fault.log,
            rerun=self.conditions,
        )


def trials_of(cases: Sequence[Case]) -> list[Trial]:
    return [Trial(case) for case in cases]
