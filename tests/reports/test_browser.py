"""The page in headless Chromium: on a wide screen, on a narrow one, and on paper."""

import json
import os
import re
import shutil
import subprocess
from html import escape, unescape

import pytest

from stochcheck.report import html
from tests.reports.records import awkward, failing, keeping

WIDE, NARROW, HEIGHT = 1280, 380, 800
FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
FLAGS += ["--disable-component-update", "--disable-sync", *(["--no-sandbox"] if os.geteuid() == 0 else [])]

# The report allows no script, so a page around it does the measuring.
MEASURE = """
onload = () => document.body.textContent = JSON.stringify(Object.fromEntries([...document.querySelectorAll("iframe")].map(frame => {
    const page = frame.contentDocument, all = selector => [...page.querySelectorAll(selector)];
    const box = element => element.getBoundingClientRect();
    return [frame.id, {
        width: page.documentElement.scrollWidth,
        bottoms: Object.fromEntries(all("header [id]").map(part => [part.id, box(part).bottom])),
        sections: all("main > section").filter(part => box(part).height).map(part => part.id),
        smallest_label: Math.min(...all("svg text").filter(label => label.textContent && !label.hasAttribute("transform")).map(label => box(label).height)),
        drawings: all("svg").length,
        active: all("script, img, link, iframe, object, details, [src]").length,
        dead_links: all("a").map(link => link.getAttribute("href")).filter(href => !page.getElementById(href.slice(1))),
    }];
})));
"""  # noqa: E501


def program(name):
    if (path := shutil.which(name)) is None:
        pytest.skip(f"{name} is not installed")
    return path


def chromium(folder, page, *options):
    (folder / "page.html").write_text(page, encoding="utf-8")
    command = [program("chromium"), *FLAGS, f"--user-data-dir={folder / 'profile'}", *options]
    return subprocess.check_output([*command, (folder / "page.html").as_uri()], stderr=subprocess.DEVNULL, timeout=180)


@pytest.fixture(scope="module")
def measured(all_pictures, tmp_path_factory):
    pictured = [picture.model_copy(update={"law": "gp"}) for picture in all_pictures]
    reports = {"pass": keeping("pass", "unsupported", pictures=pictured), "fail": failing(), "awkward": awkward()}
    frames = [
        f'<iframe id="{name} {width}" width={width} height={HEIGHT} srcdoc="{escape(html.render(report))}"></iframe>'
        for name, report in reports.items()
        for width in (WIDE, NARROW)
    ]
    page = f"<!doctype html><meta charset=utf-8><script>{MEASURE}</script><body>{''.join(frames)}"
    dumped = chromium(tmp_path_factory.mktemp("browser"), page, "--dump-dom").decode()
    return json.loads(unescape(re.search("<body>(.*)</body>", dumped, re.DOTALL)[1]))


@pytest.mark.parametrize("width", [WIDE, NARROW])
@pytest.mark.parametrize("name", ["pass", "fail", "awkward"])
def test_the_page_fits_the_screen_and_stands_alone(measured, name, width):
    page = measured[f"{name} {width}"]
    assert page["width"] <= width
    assert (page["active"], page["dead_links"]) == (0, [])
    assert page["drawings"] > 5
    assert page["smallest_label"] >= 10


@pytest.mark.parametrize("name", ["pass", "fail"])
def test_the_first_screen_has_the_verdict_and_its_limits(measured, name):
    wide, narrow = (measured[f"{name} {width}"]["bottoms"] for width in (WIDE, NARROW))
    assert max(wide[part] for part in ("verdict", "false-alarms", "coverage", "not-covered")) <= HEIGHT
    assert max(narrow[part] for part in ("verdict", "false-alarms", "coverage")) <= HEIGHT


def test_failures_come_first(measured):
    assert measured[f"fail {WIDE}"]["sections"][:3] == ["failures", "waived", "law-tweedie"]
    assert measured[f"pass {WIDE}"]["sections"][0] == "law-tweedie"


def test_the_printed_page_hides_nothing_and_can_be_signed(tmp_path):
    report, to_text = failing(), program("pdftotext")
    chromium(tmp_path, html.render(report), f"--print-to-pdf={tmp_path / 'page.pdf'}", "--no-pdf-header-footer")
    *pages, _ = subprocess.check_output([to_text, tmp_path / "page.pdf", "-"]).decode().split("\f")
    assert all(words in pages[0] for words in ("FAIL", "claims.py", "1,000,000,000", "Not selected"))
    assert all(words in "".join(pages) for words in ("series did not settle", *(check.id for check in report.checks)))
    assert all(words in pages[-1] for words in ("Signature", "Source SHA-256"))
