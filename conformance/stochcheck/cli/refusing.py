"""A refused `run` sets aside the report in its folder, which a later CI step would take for that run's."""

import contextlib
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

from typer.core import TyperCommand

from stochcheck.cli.options import LATEST
from stochcheck.errors import UsageError


class RunCommand(TyperCommand):
    """`run`, also when its command line cannot be parsed and so the function is never called."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        words = list(args)
        try:
            return super().parse_args(ctx, args)
        except Exception as error:
            if getattr(error, "exit_code", 0):  # Asking for --help ends in this way too, with 0.
                _set_aside(_value_of("--out", words), _value_of("--config", words), "--no-config" in words)
            raise


@contextlib.contextmanager
def leaving_no_older_report(out: Path | None, config: Path | None, no_config: bool) -> Iterator[None]:
    try:
        yield
    except UsageError:
        _set_aside(out, config, no_config)
        raise


def _set_aside(out: Path | None, config: Path | None, no_config: bool) -> None:
    from stochcheck.gate import settings
    from stochcheck.report import files

    files.set_aside_if_idle(out or (None if no_config else settings.out_folder(config)) or LATEST)


def _value_of(option: str, words: list[str]) -> Path | None:
    pairs = pairwise(part for word in words for part in (word.split("=", 1) if word.startswith("--") else [word]))
    return {name: Path(value) for name, value in pairs}.get(option)
