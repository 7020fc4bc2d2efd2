"""Check a project's settings, and make a plan of them and of the options that override them."""

import contextlib
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, TypeAlias

from pydantic import Field, ValidationError

from stochcheck.errors import UsageError
from stochcheck.gate import kept, settings_file
from stochcheck.plan import Part, Plan, explain_invalid, suggestion

SEED_VARIABLE = "STOCHCHECK_SEED"

TARGET_KEYS = ("subject", "python", "command", "precision")
PLAN_KEYS = tuple(key for key in Plan.model_fields if key not in ("target", "kept", "shard"))

FileName: TypeAlias = Annotated[str, Field(pattern=r"^[^\x00]*$")]


class Logistics(Part):
    """The choices that change no result."""

    out: FileName | None = None
    workers: Annotated[int, Field(strict=True, ge=0, le=256)] | None = None
    tx: tuple[str, ...] = ()
    cases: FileName = "stochcheck-cases.jsonl"


KEYS = (*TARGET_KEYS, *PLAN_KEYS, *Logistics.model_fields)


@dataclass(frozen=True)
class Settings:
    """A settings file, which need not exist yet, and what it says."""

    path: Path
    values: Mapping[str, Any] = field(default_factory=dict)

    @property
    def cases_file(self) -> Path:
        return self.path.parent / str(self.values.get("cases", Logistics().cases))


@dataclass(frozen=True)
class Setup:
    plan: Plan
    directory: Path
    """Where to run the plan: its paths are relative to this."""
    out: Path | None
    workers: int | None
    hosts: tuple[str, ...]
    seeded: bool
    """Whether the seed was chosen, and not drawn fresh."""


def find(named: Path | None = None, start: Path | None = None) -> Settings:
    """The settings in the named file, or in the nearest from `start` upwards."""
    return _checked(*settings_file.nearest(named, start))


def out_folder(named: Path | None) -> Path | None:
    """The folder that the settings give for reports, even if the rest of them is refused."""
    with contextlib.suppress(UsageError, ValidationError):
        path, values = settings_file.nearest(named, None)
        if (out := Logistics(out=values.get("out")).out) is not None:
            return path.parent / out
    return None


def set_up(settings: Settings | None, **options: Any) -> Setup:
    """Options override settings, and None leaves them alone. An option's paths are relative to this folder."""
    options = {key: value for key, value in options.items() if value is not None}
    for key in options.keys() - {*KEYS, "shard", "in_process"}:
        raise UsageError(f"there is no option called {key!r}{suggestion(key, KEYS)}")
    here, home = Path.cwd(), (settings.path.parent if settings else Path()).resolve()
    written = dict(settings.values if settings else {})
    if options.keys() & {"subject", "command", "in_process"}:
        written.pop("subject", None)
        written.pop("command", None)
    if options.keys() & {"command", "in_process"}:
        written.pop("python", None)
    # A module's name and a command's words mean what they do in the folder of whoever gave them.
    directory = home if written.keys() & {"subject", "command"} else here
    chosen = _moved(written, home, directory) | _seed_from_environment() | _moved(options, here, directory)
    if isinstance(shard := chosen.get("shard"), str):
        chosen["shard"] = _shard(shard, chosen)
    plan, logistics = _parts(chosen | {"kept": kept.read(settings.cases_file) if settings else ()})
    out = None if logistics.out is None else Path(logistics.out)
    if out is not None and "out" not in options:
        out = Path(os.path.relpath(home / out))
    return Setup(plan, directory, out, logistics.workers, logistics.tx, "seed" in chosen)


def _checked(path: Path, values: dict[str, Any]) -> Settings:
    for key in values:
        if key not in KEYS:
            raise UsageError(f"{path}: there is no setting called {key!r}{suggestion(key, KEYS)}")
    for name in ("points", "ranges"):
        if isinstance(values.get(name), dict):
            values[name] = _by_addressee(values[name])
    try:
        _parts(values)
    except UsageError as error:
        raise UsageError(f"{path}: {error}") from None
    return Settings(path, values)


def _by_addressee(table: dict[str, Any]) -> dict[str, Any]:
    """TOML reads an unquoted [ranges.tweedie.mean] as a table inside the law's. Give it back its check's id."""
    found = {}
    for law, entries in table.items():
        inner = {name: value for name, value in entries.items() if _is_check(value)} if type(entries) is dict else {}
        if not inner or len(inner) < len(entries):
            found[law] = {name: value for name, value in entries.items() if name not in inner} if inner else entries
        found |= {f"{law}.{name}": value for name, value in inner.items()}
    return found


def _is_check(value: object) -> bool:
    if isinstance(value, dict):
        return bool(value) and not value.keys() & {"min", "max", "values"}
    return isinstance(value, list) and any(isinstance(item, dict) for item in value)


def _parts(chosen: Mapping[str, Any]) -> tuple[Plan, Logistics]:
    def picked(*keys: str) -> dict[str, Any]:
        return {key: chosen[key] for key in keys if key in chosen}

    try:
        plan = Plan(target=picked(*TARGET_KEYS, "in_process"), **picked(*PLAN_KEYS, "kept", "shard"))  # type: ignore[arg-type]
        return plan, Logistics(**picked(*Logistics.model_fields))
    except ValidationError as error:
        raise UsageError(explain_invalid(error).removeprefix("target.")) from None


def _moved(chosen: Mapping[str, Any], origin: Path, directory: Path) -> dict[str, Any]:
    """The choices with their files' paths, which are relative to `origin`, made relative to `directory`."""

    def move(name: str) -> str:
        is_relative_path = (name.endswith(".py") or os.sep in name) and not Path(name).is_absolute()
        return os.path.relpath(origin / name, directory) if is_relative_path and origin != directory else name

    moved = dict(chosen)
    if "python" in moved:
        moved["python"] = move(moved["python"])
    if "extensions" in moved:
        moved["extensions"] = [move(name) for name in moved["extensions"]]
    return moved


def _seed_from_environment() -> dict[str, int]:
    if not (text := os.environ.get(SEED_VARIABLE, "").strip()):
        return {}
    if not re.fullmatch(r"[0-9]{1,38}", text):
        raise UsageError(f"{SEED_VARIABLE} must be a whole number from 0, of up to 38 digits (got {text!r:.60})")
    return {"seed": int(text)}


def _shard(text: str, chosen: Mapping[str, Any]) -> dict[str, int]:
    if not (match := re.fullmatch(r"([0-9]{1,9})/([0-9]{1,9})", text)):
        raise UsageError(f"--shard looks like 2/4, counting from 1 (got {text!r:.60})")
    if "seed" not in chosen:
        raise UsageError(
            f"shards must share a seed: give each the same --seed or {SEED_VARIABLE}, such as the id of the CI run"
        )
    return {"index": int(match[1]), "count": int(match[2])}
