"""From what the user named to the command that starts it."""

import shlex
import sys
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from stochcheck.errors import UsageError

REFERENCE = "stochref"
PYTHON_HOST = Path(__file__).parent / "python_host" / "__main__.py"


class Target(BaseModel):
    """A Python file or module, perhaps under its own interpreter; or a command that speaks the protocol."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    subject: str | None = None
    python: str | None = None
    command: str | None = None

    @property
    def name(self) -> str:
        return self.command or self.subject or REFERENCE

    def argv(self) -> list[str]:
        if self.command is not None:
            if self.subject or self.python:
                raise UsageError("--command takes the place of SUBJECT and --python: give one or the other")
            try:
                words = shlex.split(self.command)
            except ValueError as error:
                raise UsageError(f"--command cannot be read: {error}") from None
            if not words:
                raise UsageError("--command is empty")
            return words
        if self.name.endswith(".py") and not Path(self.name).is_file():
            raise UsageError(f"there is no file {self.name}")
        return [self.python or sys.executable, str(PYTHON_HOST), self.name]
