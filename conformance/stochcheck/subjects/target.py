"""From what the user named to the command that starts it."""

import difflib
import os
import shlex
import shutil
import sys
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, field_validator

from stochcheck.errors import UsageError
from stochcheck.subjects import bundled

REFERENCE = "stochref"
STAND_IN = "(stochcheck's own reference, not your code)"
PYTHON_HOST = Path(__file__).parent / "python_host" / "__main__.py"
R_HOST = Path(__file__).parent / "r_host" / "serve.R"
R_SUFFIXES = (".R", ".r")
JS_HOST = Path(__file__).parent / "js_host" / "serve.mjs"
JS_SUFFIXES = (".js", ".mjs", ".cjs")
RUNTIMES = {"Rscript": "R", "node": "Node.js"}


class Target(BaseModel):
    """A file, module or bundled adapter, perhaps under its own Python; or a command that speaks the protocol."""

    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)

    subject: str | None = None
    python: str | None = None
    command: str | None = None
    in_process: str | None = None
    """In place of those three, the name of an object in the process that made the run."""
    precision: Literal["float64", "float32"] | None = None
    """In place of the one that the subject declares."""

    @field_validator("*")
    @classmethod
    def _is_text(cls, name: str | None) -> str | None:
        if name and name.encode(errors="replace").decode() != name:
            raise ValueError("a name that is not UTF-8 cannot be recorded: rename the file")
        if name and "\0" in name:
            raise ValueError("a name cannot hold a null character")
        return name

    @field_validator("subject", "python")
    @classmethod
    def _is_not_empty(cls, name: str | None) -> str | None:
        """As from an unset shell variable. Taken as left out, it would have the reference judged, and pass."""
        if name == "":
            raise ValueError("it is empty")
        return name

    @property
    def name(self) -> str:
        return self.in_process or self.command or self.subject or REFERENCE

    @property
    def is_unnamed(self) -> bool:
        return self.subject is None and self.command is None and self.in_process is None

    @property
    def title(self) -> str:
        """The name, and if the user gave none, that the reference stands in."""
        return f"{REFERENCE} {STAND_IN}" if self.is_unnamed else self.name

    def argv(self) -> list[str]:
        if self.in_process:
            raise UsageError(
                f"{self.name} was an object in the process that judged it, and cannot be started here: "
                "repeat the run there with its seed, or put the functions in a file"
            )
        words = _hosting_r(self._subject_words() if self.command is None else self._command_words(self.command))
        if shutil.which(words[0]) is None:
            if words[0] in RUNTIMES:
                raise UsageError(f"{self.name} needs {RUNTIMES[words[0]]}: install it, and put {words[0]} on the PATH")
            cause = "is not a program that can be run" if os.path.exists(words[0]) else "was not found"  # noqa: PTH110
            raise UsageError(f"{words[0]} {cause}")
        return words

    def files_named(self) -> list[str]:
        """The source of a command that does not say what its source is: the files among its words."""
        program, *arguments = self.argv()
        files = list(filter(os.path.isfile, arguments))
        # An interpreter, found on the PATH or by its full name, is no part of the script that it is given.
        interpreter = files and (os.sep not in program or Path(program).is_absolute())
        return files if interpreter else [shutil.which(program) or program, *files]

    def advice(self, missing: str) -> str | None:
        """What to do about a subject that did not load for want of this library, where we know."""
        adapter, python = bundled.find(self.name), self.python or sys.executable
        if not missing:
            return None
        if str(R_HOST) in self.argv():
            return f"needs the R package {missing}. Install it with\nRscript -e 'install.packages(\"{missing}\")'"
        if str(JS_HOST) in self.argv():
            return f"needs the npm package {missing}. Install it with\n{shlex.join(['npm', 'install', missing])}"
        if adapter is not None:
            install = shlex.join([python, "-m", "pip", "install", adapter.library])
            return f"needs {adapter.library}. Give --python an interpreter that has it, or install it with\n{install}"
        if f"{self.name}.".startswith(f"{missing}."):
            near = difflib.get_close_matches(self.name, bundled.ADAPTERS, n=1)
            hint = f"did you mean {near[0]}?" if near else "`stochcheck list --adapters` shows the bundled ones."
            return f"is neither a module that {python} can import nor an adapter; {hint}"
        return None

    def _command_words(self, command: str) -> list[str]:
        if self.subject or self.python:
            raise UsageError("--command takes the place of SUBJECT and --python: give one or the other")
        try:
            words = shlex.split(command)
        except ValueError as error:
            raise UsageError(f"--command cannot be read: {error}") from None
        if not words:
            raise UsageError("--command is empty")
        return words

    def _subject_words(self) -> list[str]:
        source = self._source()
        in_r = source.endswith(R_SUFFIXES)
        if not (in_r or source.endswith(JS_SUFFIXES)):
            return [self.python or sys.executable, str(PYTHON_HOST), source]
        if self.python:
            raise UsageError(f"--python is for a Python subject, and {self.name} is in {'R' if in_r else 'JavaScript'}")
        return ["Rscript", source] if in_r else ["node", str(JS_HOST), source]

    def _source(self) -> str:
        """A file's path or a module's name."""
        name = self.name
        if (adapter := bundled.find(name)) is not None:
            if Path(f"{name}.py").is_file():
                raise UsageError(f"{name} is a bundled adapter, and also a file here: for the file, say {name}.py")
            return str(adapter.file)
        if name.endswith((".py", *R_SUFFIXES, *JS_SUFFIXES)):
            return _existing(name)
        if os.sep in name and Path(name).is_dir():
            return _existing(str(Path(name, "__init__.py")))
        if os.path.isfile(name):  # noqa: PTH113 (a name too long for a file is just not one)
            raise UsageError(
                f"{name} is not Python, R or JavaScript: a program that speaks the protocol takes --command"
            )
        return _existing(name) if os.sep in name else name


def _existing(file: str) -> str:
    if not os.path.isfile(file):  # noqa: PTH113
        raise UsageError(f"there is no file {file}")
    return file


def _hosting_r(words: list[str]) -> list[str]:
    """`Rscript adapter.R` becomes `Rscript OUR_HOST adapter.R`, so that the adapter holds only plain functions."""
    rscript = next((i for i, word in enumerate(words) if Path(word).name == "Rscript"), len(words))
    script = next((i for i in range(rscript + 1, len(words)) if not words[i].startswith("--")), None)
    if script is None or not words[script].endswith(R_SUFFIXES):
        return words
    return [*words[:script], str(R_HOST), _existing(words[script]), *words[script + 1 :]]
