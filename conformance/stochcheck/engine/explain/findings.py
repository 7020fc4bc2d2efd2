"""Turn failed trials into findings that read well: each kind of failure once, shrunk and diagnosed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from stochcheck.engine.cases.generation import distinct
from stochcheck.engine.explain import diagnose
from stochcheck.engine.explain.shrink import conditions_to_show, shrink, signature
from stochcheck.engine.trials.trial import Context, Trial
from stochcheck.report.record import Finding
from stochcheck.spec import Case

MOST_FINDINGS = 5


@dataclass(frozen=True)
class Explainer:
    context: Context
    budget: float
    """The work that the search for a smaller case may take."""
    admits: Callable[[Case], bool]
    """Whether a case belongs to the same split, so that a failure never shrinks into a waiver or out of one."""

    def findings(self, trials: Sequence[Trial], known: Sequence[Finding] = ()) -> list[Finding]:
        """The kinds of failure that are not known yet."""
        seen = {signature(finding) for finding in known}
        kinds: dict[tuple[str, ...], list[Trial]] = {}
        for trial in trials:
            if trial.finding is not None and signature(trial.finding) not in seen:
                kinds.setdefault(signature(trial.finding), []).append(trial)
        return [self._explain(alike) for alike in list(kinds.values())[: max(0, MOST_FINDINGS - len(known))]]

    def _explain(self, trials: Sequence[Trial]) -> Finding:
        context = replace(self.context, case_timer=self.context.step_timer)
        # The grossest error is the likeliest to survive shrinking, and the plainest to read.
        trial = max(trials, key=lambda trial: min(trial.relative_error or 0.0, 0.1))
        assert trial.finding is not None
        hurried = replace(context, subject=context.subject.for_explaining())
        finding = shrink(context, hurried, trial, trial.finding, self.budget, self.admits)
        conditions = conditions_to_show(context, trial, trial.finding)
        if finding.kind in ("wrong", "raised") and 8 * conditions.work <= self.budget:
            failed = distinct([finding.case, *(other.case for other in (trial, *trials[-2:]))])
            # The repair must cure everything about these cases, not only the symptom that was seen first.
            unfocused = conditions.model_copy(update={"view": None, "direction": None})
            for mixup in diagnose.candidates(context.check, context.catalogue, finding):
                subject = context.subject.for_explaining(mixup)
                if diagnose.cures(replace(context, subject=subject, conditions=unfocused), failed):
                    finding.hints.append(mixup.hint)
        return finding
