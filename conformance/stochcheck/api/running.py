"""`stochcheck.run`"""

import contextlib
import os
from pathlib import Path
from types import ModuleType
from typing import Any

from stochcheck.api.arguments import Config, SubjectLike, set_up, surroundings
from stochcheck.api.patches import refuse_if_patched
from stochcheck.engine import session
from stochcheck.errors import UsageError
from stochcheck.report import files
from stochcheck.report.record import Report


def run(subject: SubjectLike = None, *, config: Config = True, **options: Any) -> Report:
    """Judge a subject as `stochcheck run` does, and return the report, which is true only if it passed.

    `subject` is a file's path, a module or its name, or a bundled adapter's name. It is imported afresh in a process
    of its own. The options are the settings' keys, such as `only`, `level`, `profile`, `seed` and `workers`; they
    override the nearest settings file, or the one that `config` names. `config=False` reads none. Files are written
    only if `out` is given. Raises UsageError if the options or the subject cannot be used, as when it is patched.
    """
    try:
        setup = set_up(subject, config, options)
        with surroundings(setup):
            # A file that is named may have been edited since it was imported, as in a notebook. That is no patch.
            refuse_if_patched(setup.plan, constants=isinstance(subject, ModuleType))
    except UsageError:
        if isinstance(options.get("out"), str | os.PathLike):
            files.set_aside_if_idle(Path(options["out"]))
        raise
    out = setup.out.absolute() if setup.out and options.get("out") is not None else None
    with files.held(out) if out else contextlib.nullcontext(), surroundings(setup):
        report = session.run(setup.plan, out, setup.workers, hosts=setup.hosts)
    if report.stopped == session.INTERRUPTED:
        raise KeyboardInterrupt
    return report
