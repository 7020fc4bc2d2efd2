"""Run the suite on the libraries, confirm their faults, and write reports/. It needs `.ci/install-peers`.

The exit status is 1 if a failure has no confirmed fault to explain it, or a listed fault was not found.
"""

import argparse
import json
import sys

import pytest

import stochcheck
from stochcheck.report import files
from stochcheck.subjects.bundled import ADAPTERS
from tests.published import pages
from tests.published.fault import confirm
from tests.published.libraries import LIBRARIES
from tests.subjects import peers

SEED = 1
WHOLE_REPORTS = pages.REPORTS / "latest" / "published"


def summary(report):
    """What the pages need of a report, which is itself too large to keep."""
    checks = [check for check in report.checks if check.status != "unsupported"]
    ids = {check.id for check in checks}
    # An error cuts a check short, so its digits would be those of the easy cases alone.
    measured = [check for check in checks if check.digits is not None and check.status != "error"]
    laws = {}
    for check in checks:
        counts = laws.setdefault(check.law, {}).setdefault(check.level, {"passed": 0, "judged": 0})
        counts["passed"] += check.status == "pass"
        counts["judged"] += 1
    return {
        "versions": report.subject.versions,
        "profile": report.plan.profile,
        "seed": report.seed,
        "timeout": report.plan.timeout,
        "laws": laws,
        # The checks that have a sharper twin are those that compare with the oracle.
        "digits": {one.id: one.digits for one in measured if f"{one.id}_accuracy" in ids},
        "failed": [check.id for check in checks if check.status != "pass"],
        "timed_out": [check.id for check in checks if {finding.kind for finding in check.findings} == {"hung"}],
    }


def run(target, out, options, **plan):
    if options.reuse:
        report = files.read(out / files.RECORD)
    else:
        plan |= {"level": "strict", "python": target.python, "seed": SEED, "minutes": 600, "workers": options.workers}
        report = stochcheck.run(target.subject, config=False, out=str(out), **plan)
    if report.verdict == "incomplete" or report.unfinished:
        sys.exit(f"{target.name}: the run did not finish; see {out}")
    print(f"{target.name}: {report.verdict} in {report.seconds:.0f} s; the whole report is in {out}", flush=True)
    return report


def examine(name, options):
    library, out = LIBRARIES[name], WHOLE_REPORTS / name
    with peers.library(name) as target:
        report = run(target, out, options, profile=options.profile or library.profile, timeout=library.timeout)
        if library.closer:
            closer = run(target, out / "closer", options, only=library.closer, timeout=library.timeout)
            report.checks = list({check.id: check for check in [*report.checks, *closer.checks]}.values())
        return summary(report) | {"faults": confirm(library, ADAPTERS[name].suffix, target.python)}


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.published", description=__doc__)
    parser.add_argument("libraries", nargs="*", metavar="LIBRARY", help=f"of {', '.join(LIBRARIES)} (default: all)")
    parser.add_argument("--profile", choices=["quick", "default", "certify"], help="in place of each library's own")
    parser.add_argument("--reuse", action="store_true", help="take the last runs, and only confirm the faults again")
    parser.add_argument("-n", "--workers", type=int)
    options = parser.parse_args()
    if unknown := set(options.libraries) - LIBRARIES.keys():
        parser.error(f"there is no library called {unknown.pop()}")
    problems = []
    for name in options.libraries or LIBRARIES:
        try:
            examined = examine(name, options)
        except pytest.skip.Exception as missing:
            sys.exit(missing.msg)
        results = pages.read_results() | {name: examined}
        written = {pages.RESULTS: json.dumps(results, indent=1, sort_keys=True) + "\n", **pages.render(results)}
        for path, text in written.items():
            files.write_atomically(path, text)
        problems += [f"{name}: no confirmed fault explains {check}" for check in pages.unexplained(name, examined)]
        shown = pages.shown(name, examined)
        problems += [f"{name}: not shown: {fault.title}" for fault in LIBRARIES[name].faults if fault not in shown]
    sys.exit("\n".join(problems) or None)


if __name__ == "__main__":
    main()
