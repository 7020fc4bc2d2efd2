"""Every requirement that a run knows of."""

import difflib
import importlib
import pkgutil
import runpy
import sys
import traceback
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from stochcheck.errors import UsageError
from stochcheck.evidence.tolerance import Level
from stochcheck.spec import Check, Law, Mixup, Operation

READING_ORDER = ("tweedie", "gem", "crp", "dp", "gp", "mixture")


@dataclass(frozen=True)
class Catalogue:
    laws: Sequence[Law]
    """An extension adds requirements to a law by declaring another `Law` of the same name."""

    @cached_property
    def checks(self) -> dict[str, Check]:
        names = list(dict.fromkeys(law.name for law in self.laws))
        declared = [check for law in self.laws for check in law.checks]
        if repeated := [name for name, times in Counter(check.id for check in declared).items() if times > 1]:
            raise UsageError(f"the check {repeated[0]} is declared twice")
        declared.sort(key=lambda check: (names.index(check.law), check.level, check.kind))
        return {check.id: check for check in declared}

    @cached_property
    def operations(self) -> dict[str, Operation]:
        return {operation.name: operation for law in self.laws for operation in law.operations}

    @cached_property
    def mixups(self) -> list[Mixup]:
        return [mixup for law in self.laws for mixup in law.mixups]

    def share_of(self, alpha: float) -> float:
        """One statistical check's level. The split is over the whole catalogue, so no selection changes it."""
        return alpha / sum(check.kind == "statistical" for check in self.checks.values())

    def untouched(self, offered: Collection[str], named: Collection[str]) -> set[str]:
        """The optional laws that have none of these operations, and of which no law, check or operation is named."""
        wanted = {name.partition(".")[0] for name in named} | set(offered)
        return {
            law.name for law in self.laws if law.optional and not wanted & {law.name, *(o.name for o in law.operations)}
        }

    def select(self, only: Sequence[str], level: Level) -> list[Check]:
        known = [*(law.name for law in self.laws), *self.checks]
        for name in only:
            if name not in known:
                advice = _nearest(name, known) or "`stochcheck list` shows them."
                raise UsageError(f"there is no law or check called {name!r}; {advice}")
            if name in self.checks and self.checks[name].level not in ("core", level):
                raise UsageError(f"{name} is a strict check: add --level strict")
        return [
            check
            for check in self.checks.values()
            if check.level in ("core", level) and (not only or check.id in only or check.law in only)
        ]


def load(extensions: Sequence[str] = ()) -> Catalogue:
    added = [law for extension in extensions for law in _declared_in(extension)]
    # A user's own law or operation takes the place of an optional law that has its name.
    taken = {name for law in added if law.operations for name in (law.name, *(one.name for one in law.operations))}
    ours = [law for law in _built_in() if not (law.optional and taken & {law.name, *(o.name for o in law.operations)})]
    catalogue = Catalogue([*ours, *added])
    # A misspelt operation would only leave its check unsupported, and the run would pass without it.
    for check in (check for law in added for check in law.checks):
        for name in check.operations:
            if name not in catalogue.operations:
                advice = _nearest(name, catalogue.operations) or "add an Operation to its Law."
                raise UsageError(f"{check.id} needs the operation {name!r}, which no law declares; {advice}")
    return catalogue


@cache
def _built_in() -> list[Law]:
    folders = sorted(path.parent for path in Path(__file__).parent.glob("*/law.py"))
    for folder in folders:
        for module in pkgutil.iter_modules([str(folder)]):
            importlib.import_module(f"{__package__}.{folder.name}.{module.name}")
    modules = [vars(importlib.import_module(f"{__package__}.{folder.name}.law")) for folder in folders]
    laws = [law for names in modules for law in names.get("laws") or [names["law"]]]
    return sorted(laws, key=lambda law: ((*READING_ORDER, law.name).index(law.name), law.name))


def _declared_in(extension: str) -> list[Law]:
    """Like an adapter, an extension can import from its own folder and from the current one."""
    is_file, before = extension.endswith(".py"), list(sys.path)
    sys.path += [str(Path(extension).absolute().parent), str(Path.cwd())]
    try:
        names = runpy.run_path(extension) if is_file else vars(importlib.import_module(extension))
        laws = [value for value in names.values() if isinstance(value, Law)]
        for check in (check for law in laws for check in law.checks):
            check.vet()
    except Exception as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == extension]
        where = f"{extension}, line {lines[-1]}," if lines else extension
        raise UsageError(f"the extension {where} did not load: {type(error).__name__}: {error}") from None
    finally:
        sys.path[:] = before
    if not laws:
        raise UsageError(f"the extension {extension} declares no Law")
    return laws


def _nearest(name: str, known: Iterable[str]) -> str:
    near = difflib.get_close_matches(name, known, n=1)
    return f"did you mean {near[0]}?" if near else ""
