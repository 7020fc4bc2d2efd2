"""The manual says what the product does."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from stochcheck.laws import catalogue, page

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(path):
    return re.findall(r"^```python\n(.*?)^```", path.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("path", [path for path in PAGES if examples(path)], ids=lambda path: path.name)
def test_a_pages_examples_run(path, tmp_path):
    script = tmp_path / "page.py"
    script.write_text("\n".join(examples(path)), encoding="utf-8")
    finished = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True, check=False)
    assert finished.returncode == 0, finished.stderr


def test_the_spec_page_is_current():
    known = catalogue.load()
    written = (ROOT / "docs" / "spec.md").read_text(encoding="utf-8")
    assert written == page.render(known, known.select((), "strict")), "run: stochcheck list --spec > docs/spec.md"


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", path.read_text(encoding="utf-8"))
    assert [target for target in targets if not (path.parent / target).exists()] == []
