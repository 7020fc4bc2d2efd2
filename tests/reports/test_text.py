"""A subject's text stays text."""

import io
import json
import re
import shlex
import sys
from functools import cache
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from rich.console import Console

from stochcheck.errors import UsageError
from stochcheck.gate.settings import set_up
from stochcheck.report import files, html, junit, markdown, terminal
from stochcheck.report.verdict import decided
from tests.reports.records import AWKWARD, awkward, failing, keeping, stochcheck
from tests.reports.test_formats import on_terminal

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
BY_GITHUB = re.compile(r"@\w|#\d|://|www\.|:\w+:|\$")
"""What GitHub turns into a mention, a link, an emoji or a formula, unless it is set as code."""


def assert_inert(output):
    assert all(line.isprintable() for line in output.split("\n"))
    assert not re.search(r"^\s*::|##\w*\[|^PASS forged", output, re.MULTILINE)


def elements(page):
    found, parser = set(), HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.update((tag, name) for name, _ in [("", ""), *attributes])
    parser.feed(page)
    return found


def structure(document):
    """The kinds of block in order, the kinds of inline markup, and the text outside code."""
    blocks = MARKDOWN.parse(document)
    inline = [child for block in blocks for child in block.children or ()]
    prose = " ".join(token.content for token in inline if token.type == "text")
    return [block.type for block in blocks], {token.type for token in inline}, prose


@pytest.mark.parametrize("stopped", [None, AWKWARD], ids=["finished", "stopped"])
@pytest.mark.parametrize("render", [on_terminal, markdown.render, junit.render, files.encode])
def test_nothing_acts_on_a_terminal_or_a_ci_log(render, stopped):
    output = render(decided(awkward().model_copy(update={"stopped": stopped})))
    assert "alert(1)" in output
    assert_inert(output)


def test_the_page_gains_no_markup():
    page = html.render(awkward())
    assert "&lt;script&gt;alert(1)" in page
    assert r"\u202e" in page
    assert all(line.isprintable() for line in page.split("\n"))
    assert elements(page) == elements(html.render(failing().model_copy(update={"unfinished": {"tweedie.other": "x"}})))


def test_junit_keeps_the_text():
    error = ElementTree.fromstring(junit.render(awkward()).encode()).find(".//error[@type='raised']")
    assert "<script>alert(1)</script><img src=x>&amp; ]]>" in error.text


def test_the_record_keeps_the_text_exactly(tmp_path):
    report = awkward()
    files.write(report, tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == {files.RECORD, *files.RENDERERS}
    assert files.read(tmp_path) == report


@cache
def in_markdown(words):
    report = keeping("error", "waived", unfinished={"tweedie.other": words})
    report.subject.name, report.subject.notes, report.subject.versions = words, [words], {"version": words}
    report.checks[0].findings[0].observed = "x" + words
    return structure(markdown.render(report))


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(st.text(" \n`*_~[]()<>!|\\&#@:$-+=.1a", min_size=1, max_size=12))
@example(AWKWARD)
def test_markdown_gains_no_markup(words):
    (blocks, inline, prose), (due_blocks, due_inline, _) = in_markdown(words), in_markdown("plain")
    assert (blocks, inline) == (due_blocks, due_inline)
    assert not BY_GITHUB.search(prose)


def test_a_terminal_without_unicode_loses_nothing():
    screen = io.TextIOWrapper(io.BytesIO(), encoding="ascii")
    terminal.say(Console(file=screen), "Matérn")
    screen.seek(0)
    assert screen.read() == "Mat\\xe9rn\n"


def test_a_file_name_that_is_not_text_is_refused():
    with pytest.raises(UsageError, match="not UTF-8"):
        set_up(None, subject=b"caf\xe9.py".decode(errors="surrogateescape"))


def test_a_real_subjects_text_reaches_every_file(tmp_path):
    # Through the protocol itself, since the Python host would tidy some of this.
    greeting = {"protocol": 1, "operations": ["tweedie_p0"], "versions": {"odd\ud800": AWKWARD}}
    reply = {"error": {"kind": "raised", "message": AWKWARD, "trace": AWKWARD}}
    (tmp_path / "odd.py").write_text(
        "from os import environ\n"
        "replies = open(environ['STOCHCHECK_REPLIES'], 'w', buffering=1)\n"
        f"print({json.dumps(greeting)!r}, file=replies)\n"
        f"for line in open(environ['STOCHCHECK_REQUESTS']): print({json.dumps(reply)!r}, file=replies)\n"
    )
    command = shlex.join([sys.executable, "odd.py"])
    run = stochcheck("run", "--command", command, "--only", "tweedie.p0", "--profile", "quick", cwd=tmp_path)
    assert run.returncode == 1, run.stdout + run.stderr
    assert_inert(run.stdout + run.stderr)
    for name in (files.RECORD, *files.RENDERERS):
        assert "alert(1)" in (tmp_path / "reports" / "latest" / name).read_text(encoding="utf-8")
