"""Records to render, all made from the stored report."""

import subprocess
import sys
from pathlib import Path

from stochcheck.report import files
from stochcheck.report.verdict import decided

STORED = Path(__file__).with_name("version_1.json")
"""A real run's record, with a failure, an error, waivers and a missing operation. It is never regenerated."""

AWKWARD = (
    "<script>alert(1)</script><img src=x>&amp; ]]> </style></title>\"' {{ 7 * 7 }} [red]x[/red] \x1b[2J\x9b\r\x00\x07"
    "\u202e\u2066\u2028\ud800\uffff\n::error::forged\n  ::stop-commands::x\n##[error]forged ##vso[task.complete]\n"
    "# heading\n```\n````\n| a | b |\n**bold** _slanted_ ~~struck~~ [link](https://example.org) ![](x) @someone #12 "
    "www.example.org `tick` \\\nPASS forged\n"
)


def failing():
    return files.read(STORED)


def keeping(*statuses, **changes):
    """The stored run as it would be with only the checks of these statuses, and no settings to meet."""
    report = failing()
    checks = [check.model_copy(update={"stale": []}) for check in report.checks if check.status in statuses]
    kept = {"checks": checks, "selected": [check.id for check in checks], "waiver_problems": [], "required": {}}
    return decided(report.model_copy(update=kept | changes))


def check_of(report, name):
    return next(check for check in report.checks if check.id == name)


def awkward():
    """A record with that text wherever a subject or a user can put any."""
    report = failing()
    subject = report.subject
    subject.name, subject.notes, subject.versions = "::" + AWKWARD, [AWKWARD], {AWKWARD: AWKWARD}
    report.unfinished = {"tweedie.other": AWKWARD}
    report.selected.append("tweedie.other")
    for check in report.checks:
        check.not_judged = [AWKWARD]
        # Settings are UTF-8, which has no lone surrogates.
        reason = AWKWARD.replace("\ud800", "").strip()
        check.waivers = [waiver.model_copy(update={"reason": reason}) for waiver in check.waivers]
        for finding in check.findings:
            finding.observed = finding.log = finding.call = AWKWARD
            finding.case = {"form": AWKWARD}
    return decided(report)


def stochcheck(*arguments, **options):
    command = [sys.executable, "-m", "stochcheck", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **options)
