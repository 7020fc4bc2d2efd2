"""Run one check from its cases to its result. The command, the Python API and users' own tests all come here."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

from threadpoolctl import ThreadpoolController

from stochcheck.engine import cases, diagnose, results, seeds
from stochcheck.engine.examination import Examination, Examiner, Trial
from stochcheck.engine.examine import examine
from stochcheck.engine.shrink import conditions_to_show, shrink, signature
from stochcheck.laws.catalogue import Catalogue
from stochcheck.plan import PROFILES, Plan
from stochcheck.report.record import CheckResult, Finding, Rerun, Seconds, Throughput
from stochcheck.spec import Case, Check, Subject
from stochcheck.subjects.connection import Connection

MOST_FINDINGS = 5
EXPLAINING_SCREENS = 2
"""Explaining a statistical failure may cost about this many times the check's own screen."""


@dataclass
class Runner:
    plan: Plan
    catalogue: Catalogue
    connection: Connection

    def __post_init__(self) -> None:
        self._threads = ThreadpoolController()

    def run(self, check: Check) -> CheckResult:
        offered = self.connection.greeting.operations
        missing = [operation for operation in check.operations if operation not in offered]
        if missing and (not check.visits_operations or len(missing) == len(check.operations)):
            return results.unjudged(check, f"the subject has no {', '.join(missing)}")
        self.connection.patience.catch_up()
        self.connection.usage.clear()
        started, waited = time.perf_counter(), self.connection.waited
        # With one thread the oracle rounds alike however many workers there are.
        with self._threads.limit(limits=1):
            planned = self.cases(check)
            examiner = self.examiner(check, Rerun(stream="main", work=self._work(check) / len(planned)))
            examination = examine(examiner, [case for case in planned if case.get("operation") not in missing])
            result = results.summarise(check, examination, self.explain(examiner, examination))
        subject, judge = self.connection.waited - waited, examination.judge_seconds
        oracle = time.perf_counter() - started - subject - judge
        result.seconds = Seconds(subject=round(subject, 3), oracle=round(oracle, 3), judge=round(judge, 3))
        result.throughput = {
            operation: Throughput(requests=usage.calls, values=usage.values, seconds=round(usage.seconds, 6))
            for operation, usage in self.connection.usage.items()
        }
        return result

    def replay(self, check: Check, findings: Sequence[Finding]) -> CheckResult:
        """Repeat recorded findings with their very draws."""
        reruns = [(finding.case, finding.rerun) for finding in findings if finding.rerun is not None]
        offered = any(operation in self.connection.greeting.operations for operation in check.operations)
        if len(reruns) < len(findings) or not offered:
            return self.run(check)
        with self._threads.limit(limits=1):
            again = Examination([examine(self.examiner(check, rerun), [case]).trials[0] for case, rerun in reruns])
        return results.summarise(check, again, again.findings)

    def cases(self, check: Check) -> list[Case]:
        profile = PROFILES[self.plan.profile]
        count = profile.numerical_cases if check.kind == "numerical" else profile.statistical_cases
        return cases.generate(check.space, count, seeds.derive(self.plan.seed, check.id, "cases"))

    def examiner(self, check: Check, conditions: Rerun) -> Examiner:
        alpha = self.catalogue.share_of(self.plan.alpha)
        return Examiner(check, Subject(self.connection), self.catalogue, self.plan.seed, alpha, conditions)

    def explain(self, examiner: Examiner, examination: Examination) -> list[Finding]:
        """Each kind of failure once, shrunk and diagnosed."""
        kinds: dict[tuple[str, ...], list[Trial]] = {}
        for trial in examination.trials:
            if trial.finding is not None:
                kinds.setdefault(signature(trial.finding), []).append(trial)
        explained = [self._explain(examiner, trials) for trials in list(kinds.values())[:MOST_FINDINGS]]
        return explained + results.partly_declined(examiner.check, examination.trials)

    def _explain(self, examiner: Examiner, trials: Sequence[Trial]) -> Finding:
        # The grossest error is the likeliest to survive shrinking, and the plainest to read.
        trial = max(trials, key=lambda trial: min(trial.relative_error or 0.0, 0.1))
        assert trial.finding is not None
        budget = EXPLAINING_SCREENS * self._work(examiner.check)
        hurried = replace(examiner, subject=Subject(self.connection, hurried=True))
        finding = shrink(examiner, hurried, trial, trial.finding, budget)
        conditions = conditions_to_show(examiner, trial, trial.finding)
        if finding.kind in ("wrong", "raised") and 8 * conditions.work <= budget:
            failed = [finding.case, *(other.case for other in (trial, *trials[-2:]))]
            # The repair must cure everything about these cases, not only the symptom that was seen first.
            unfocused = conditions.model_copy(update={"view": None, "direction": None})
            for mixup in diagnose.candidates(examiner.check, self.catalogue, finding.call.partition("(")[0]):
                subject = Subject(self.connection, hurried=True, repair=mixup)
                if diagnose.cures(replace(examiner, subject=subject, conditions=unfocused), cases.distinct(failed)):
                    finding.hints.append(mixup.hint)
        return finding

    def _work(self, check: Check) -> float:
        return check.effort * PROFILES[self.plan.profile].work
