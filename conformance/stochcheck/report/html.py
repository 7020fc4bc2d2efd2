"""report.html: one file for a reviewer, with no script and nothing fetched."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from markupsafe import Markup, escape

from stochcheck.report import drawing, figures, summary, text, wording
from stochcheck.report.record import Report


def render(report: Report) -> str:
    return _page().render(report=report, plan=report.plan, subject=report.subject, record=Path("report.json"))


def framed(report: Report) -> str:
    """The page for a notebook, in a frame that keeps its styles and its links to itself."""
    page = render(report).replace("<head>", '<head><base href="about:srcdoc">', 1)
    style = "width: 100%; height: 80vh; border: 0; background: white"
    return f'<iframe title="stochcheck report" sandbox style="{style}" srcdoc="{escape(page)}"></iframe>'


@cache
def _page() -> Template:
    environment = Environment(
        loader=PackageLoader("stochcheck.report"),
        autoescape=True,
        finalize=_inert,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"draw": drawing.draw, "figures": figures, "summary": summary, "wording": wording}
    shown = (text.counted, text.number, text.one_line, text.power_of_ten, text.shortened)
    environment.filters |= {function.__name__: function for function in shown} | {"commas": "{:,}".format}
    return environment.get_template("page.html")


def _inert(value: object) -> object:
    """Escaping stops markup. This stops control characters, in every value that a template prints."""
    return text.printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value
