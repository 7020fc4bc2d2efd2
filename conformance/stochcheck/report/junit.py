"""junit.xml: a test case for each check. It is green only if the run exits 0."""

from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from stochcheck.report import summary, wording
from stochcheck.report.record import CheckResult, Report
from stochcheck.report.text import one_line, printable, shortened
from stochcheck.report.verdict import ExitStatus, exit_status

TOTALS = {"tests": ".//testcase", "failures": ".//failure", "errors": ".//error"}


def render(report: Report) -> str:
    suites = {one.law: Element("testsuite") for one in summary.standings(report)} | {"": Element("testsuite")}

    def case(law: str, name: str, seconds: float = 0.0) -> Element:
        return SubElement(
            suites[law], "testcase", classname=_suite_name(law), name=one_line(name), time=f"{seconds:.3f}"
        )

    for check in report.checks:
        _outcome(case(check.law, check.id, max(0.0, sum(spent for _, spent in check.seconds))), check, report)
    for name, reason in report.unfinished.items():
        _note(case(name.partition(".")[0], name), "error", "unfinished", f"did not finish: {reason}")
    for problem in summary.problems(report):
        _note(case("", f"{problem.kind}: {problem.name}"), "failure", problem.kind, problem.message)
    if exit_status(report) in (ExitStatus.INCOMPLETE, ExitStatus.NOTHING_JUDGED):
        _note(case("", "verdict"), "error", "incomplete", wording.conclusion(report))
    elif report.plan.shard:
        SubElement(case("", f"verdict of shard {report.plan.shard}"), "skipped", message="the merged report has it")

    root = Element("testsuites", name="stochcheck", time=f"{report.seconds:.3f}")
    root.extend(_finished(suite, law, report) for law, suite in suites.items() if len(suite))
    root.attrib |= _totals(root)
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, encoding="unicode")}\n'


def _outcome(case: Element, check: CheckResult, report: Report) -> None:
    details = wording.bug_report(check, wording.replay_command(Path("report.json"), check, report.plan))
    first = check.findings[0] if check.findings else None
    if check.status in ("fail", "error"):
        tag = "failure" if check.status == "fail" else "error"
        _note(case, tag, first.kind if first else check.status, wording.headline(first) if first else "").text = details
    elif check.status == "waived":
        # JUnit has no word for a waiver, and it must not read as a pass.
        message = "waived: " + "; ".join(map(wording.terms, check.waivers))
        SubElement(case, "skipped", message=one_line(message)).text = details
    elif check.status == "unsupported":
        SubElement(case, "skipped", message=one_line("unsupported: " + "; ".join(check.not_judged)))
    elif check.starved:
        SubElement(case, "skipped", message=one_line(wording.shrinking(check)))
    elif check.shrunk:
        SubElement(case, "system-out").text = one_line(wording.shrinking(check))


def _note(case: Element, tag: str, kind: str, message: str) -> Element:
    note = SubElement(case, tag, type=kind, message=one_line(message))
    note.text = printable(shortened(message)).replace("\n", "\n| ")
    return note


def _finished(suite: Element, law: str, report: Report) -> Element:
    seconds = sum(float(case.attrib["time"]) for case in suite)
    suite.attrib = {"name": _suite_name(law), **_totals(suite), "skipped": str(len(suite.findall(".//skipped")))}
    suite.attrib |= {"time": f"{seconds:.3f}", "timestamp": f"{report.started:%Y-%m-%dT%H:%M:%S}"}
    plan, properties = report.plan, Element("properties")
    facts = {"subject": report.subject.name, "level": plan.level, "profile": plan.profile, "seed": str(report.seed)}
    properties.extend(Element("property", name=name, value=one_line(value)) for name, value in facts.items())
    suite.insert(0, properties)
    return suite


def _suite_name(law: str) -> str:
    return one_line(f"stochcheck.{law or 'run'}")


def _totals(element: Element) -> dict[str, str]:
    return {name: str(len(element.findall(path))) for name, path in TOTALS.items()}
