"""Every format tells the same story, and none tells it better than it is."""

import io
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from rich.console import Console

from stochcheck.plan import Shard
from stochcheck.report import html, junit, markdown, summary, terminal, text, wording
from stochcheck.report.verdict import decided
from tests.reports.records import check_of, failing, keeping


def on_terminal(report):
    screen = io.StringIO()
    terminal.show(report, Path("out/report.json"), Console(file=screen))
    return screen.getvalue()


def on_page(report):
    body = html.render(report).partition("<body>")[2]
    return " ".join(re.sub("<[^>]*>", " ", body).split())


def in_markdown(report):
    return markdown.render(report).replace("`", "")


def with_open_suspect(profile):
    report = keeping("pass")
    check_of(report, "tweedie.mean").open_suspects = [check_of(failing(), "tweedie.distribution").findings[0].evidence]
    return decided(report.model_copy(update={"plan": report.plan.model_copy(update={"profile": profile})}))


for_people = pytest.mark.parametrize("shown", [on_terminal, on_page, in_markdown])


@for_people
def test_a_failure_reads_as_a_bug_report(shown):
    report = failing()
    check = check_of(report, "tweedie.distribution")
    finding, output = check.findings[0], shown(report)
    for part in (check.statement, finding.call, finding.expected, finding.observed, finding.gap, "e-value 10^11.2"):
        assert part in output
    assert "report.json --only tweedie.distribution" in output
    assert "claims.py does not conform at the core level" in output


@for_people
def test_the_gates_own_failures_are_named(shown):
    output = shown(failing())
    assert "expired on 2020-01-31" in output
    assert "The settings require it, but the subject has no tweedie_cdf" in output


@for_people
def test_what_was_not_covered_is_said(shown):
    output = shown(keeping("pass", "unsupported"))
    gaps = ("Not selected: GEM", "Unsupported: 35 checks", "the subject declined their cases", "declined 10 cases")
    for gap in (*gaps, "strict level was not run"):
        assert gap in output
    assert "pass, in part" in output


@for_people
def test_a_pass_says_what_it_rules_out(shown):
    report = keeping("pass")
    (estimate,) = check_of(report, "tweedie.mean").estimates
    stated = float(re.search(r"mean within ([\d.]+)%", shown(report))[1]) / 100
    assert estimate.rules_out <= stated <= 1.1 * estimate.rules_out


@for_people
def test_waived_is_never_passed(shown):
    report = keeping("waived")
    output = shown(report)
    assert report.verdict == "pass"
    assert "waived in 1 check" in output
    assert "Large means lose a hundredth of the atom" in output
    assert "conforms" not in output
    assert not re.search(r"\d passed", output)


@for_people
@pytest.mark.parametrize(
    ("report", "words"),
    [
        (with_open_suspect("quick"), "neither confirmed nor cleared in tweedie.mean"),
        (keeping("pass", stopped="the run was interrupted"), "no verdict on claims.py: the run was interrupted"),
        (keeping("pass", unfinished={"gp.posterior": "its worker died"}), "its worker died"),
        (keeping("unsupported"), "Nothing could be judged"),
        (keeping("pass", subject=failing().subject.model_copy(update={"precision": "float32"})), "in single precision"),
        (keeping("pass", plan=failing().plan.model_copy(update={"shard": Shard(index=2, count=3)})), "shard 2/3"),
    ],
    ids=["suspect", "interrupted", "unfinished", "nothing", "float32", "shard"],
)
def test_whatever_qualifies_the_verdict_is_said(shown, report, words):
    assert words in shown(report)


def test_the_page_has_every_requirement_and_the_subjects_speed():
    report = failing()
    page = on_page(report)
    assert all(check.id in page for check in report.checks)
    drawn = sum(check.throughput["tweedie_rng"].values for check in report.checks if "tweedie_rng" in check.throughput)
    assert re.search(rf"tweedie_rng [\d,]+ {drawn:,} ", page)
    assert sum(summary.time_shares(report).values()) == pytest.approx(1)


def test_junit_has_a_case_for_each_check_and_totals_that_agree():
    report = failing()
    root = ElementTree.fromstring(junit.render(report))
    tags = {case.get("name"): [child.tag for child in case] for case in root.iter("testcase")}
    due = {"pass": [], "fail": ["failure"], "error": ["error"], "waived": ["skipped"], "unsupported": ["skipped"]}
    assert all(tags[check.id] == due[check.status] for check in report.checks)
    assert tags["not covered: tweedie_cdf"] == tags["expired waiver: tweedie.mean_var"] == ["failure"]
    for total in ("tests", "failures", "errors"):
        assert int(root.get(total)) == sum(int(suite.get(total)) for suite in root)
    assert (root.get("failures"), root.get("errors")) == ("4", "1")


@pytest.mark.parametrize(
    "report",
    [
        keeping("pass"),
        keeping("pass", "waived", "unsupported"),
        keeping(),
        keeping("unsupported"),
        keeping("pass", stopped="the run was interrupted"),
        keeping("pass", unfinished={"gp.posterior": "its worker died"}),
        keeping("pass", "unsupported", required={"tweedie_cdf": ["tweedie_cdf"]}),
        with_open_suspect("certify"),
    ],
    ids=["pass", "waived", "empty", "unsupported", "interrupted", "unfinished", "uncovered", "undecided"],
)
def test_junit_is_green_only_for_a_pass(report):
    root = ElementTree.fromstring(junit.render(report))
    assert (root.get("failures") == root.get("errors") == "0") == (report.verdict == "pass")


def test_junit_leaves_a_shards_verdict_to_the_merge():
    report = keeping("pass", plan=failing().plan.model_copy(update={"shard": Shard(index=2, count=3)}))
    *_, case = ElementTree.fromstring(junit.render(report)).iter("testcase")
    assert (case.get("name"), case[0].tag) == ("verdict of shard 2/3", "skipped")


def test_markdown_fits_a_comment_however_much_fails():
    report = keeping("error")
    (check,) = report.checks
    findings = [[check.findings[0].model_copy(update={"log": f"{i} " + "é" * 100_000})] for i in range(200)]
    report.checks = [
        check.model_copy(update={"id": f"tweedie.c{i}", "findings": one}) for i, one in enumerate(findings)
    ]
    output = markdown.render(report)
    assert len(output.encode()) < 65_536
    left_out = int(re.search(r"(\d+) more items did not fit", output)[1])
    assert output.count("### ERROR") + left_out == 200
    assert "### Not covered" in output


def test_a_repeated_log_is_shown_once():
    report = keeping("error")
    report.checks.append(report.checks[0].model_copy(update={"id": "tweedie.again"}))
    output = on_terminal(report)
    assert output.count("series did not settle") == 1
    assert "the same as for tweedie.params" in output


@pytest.mark.parametrize(
    ("value", "plain", "bound"),
    [(0.0, "0", "0"), (0.1, "0.1", "0.1"), (0.001201, "0.0012", "0.0013"), (1234567.0, "1,230,000", "1,300,000")],
)
def test_numbers_are_plain_and_bounds_round_up(value, plain, bound):
    assert (text.number(value), text.upper_bound(value)) == (plain, bound)


def test_the_false_alarm_bound_is_in_plain_words():
    assert wording.false_alarms(failing()) == "at most 1 in 1,000,000,000"
