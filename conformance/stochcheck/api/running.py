"""`stochcheck.run`"""

import contextlib
import os
from pathlib import Path
from types import ModuleType
from typing import Any

from stochcheck.api.arguments import Config, is_object, set_up, surroundings, with_attributes
from stochcheck.api.patches import refuse_if_patched
from stochcheck.errors import UsageError
from stochcheck.executors import session
from stochcheck.report import files, html
from stochcheck.report.record import Report
from stochcheck.subjects.in_process import InProcess


class ShownReport(Report):
    """A report that a notebook shows as its HTML page."""

    def _repr_html_(self) -> str:
        return html.framed(self)


def run(subject: object = None, *, config: Config = True, **options: Any) -> Report:
    """Judge a subject as `stochcheck run` does, and return the report, which is true only if it passed.

    `subject` is a file's path, a module or its name, or a bundled adapter's name. It is imported afresh in a process
    of its own. Any other object, or a dictionary, has the operations as its members, and is called in this process.

    The options are the settings' keys, such as `only`, `level`, `profile`, `precision` and `seed`; they override the
    nearest settings file, or the one that `config` names. `config=False` reads none. Files are written only if `out`
    is given. Raises UsageError if the options or the subject cannot be used, as when it is patched.
    """
    try:
        setup = set_up(subject, config, options)
        source = InProcess(with_attributes(subject), setup.plan.target) if is_object(subject) else None
        with surroundings(setup):
            # A file that is named may have been edited since it was imported, as in a notebook. That is no patch.
            refuse_if_patched(setup.plan, constants=isinstance(subject, ModuleType))
    except UsageError:
        if isinstance(options.get("out"), str | os.PathLike):
            files.set_aside_if_idle(Path(options["out"]))
        raise
    out = setup.out.absolute() if setup.out and options.get("out") is not None else None
    with files.held(out) if out else contextlib.nullcontext(), surroundings(setup):
        report = session.run(setup.plan, out, setup.workers, hosts=setup.hosts, source=source)
    if report.stopped == session.INTERRUPTED:
        raise KeyboardInterrupt
    return ShownReport.model_construct(**dict(report))
