"""Change the waivers in a settings file, and nothing else in it."""

import tomllib
from collections.abc import Mapping, Sequence
from typing import Any

import tomlkit
from tomlkit.items import AoT, Array

from stochcheck.errors import UsageError
from stochcheck.gate.settings import Settings
from stochcheck.gate.settings_file import MARK, PYPROJECT, read_text
from stochcheck.plan import Allowance, Extent, Waiver
from stochcheck.report import files


def rewrite(settings: Settings, added: Sequence[Waiver], removed: Sequence[Waiver] = ()) -> None:
    path = settings.path.resolve()
    original = read_text(path) if path.exists() else ""
    text = original.removeprefix(MARK).replace("\r\n", "\n")
    before = tomllib.loads(text)
    nested = path.name == PYPROJECT or "stochcheck" in before.get("tool", {})
    keys = ["tool", "stochcheck", "waivers"] if nested else ["waivers"]
    edited = _edited(text, keys, added, removed)
    # Whatever the file's layout, it is replaced only by one that reads as it should.
    expected = [waiver for waiver in _take_waivers(before, keys) if waiver not in removed] + list(added)
    try:
        after = tomllib.loads(edited)
    except tomllib.TOMLDecodeError:
        after = {}
    if _take_waivers(after, keys) != expected or after != before:
        raise UsageError(f"{settings.path} has a layout that cannot be edited safely, so it is unchanged")
    edited = MARK * original.startswith(MARK) + edited.replace("\n", "\r\n" if "\r\n" in original else "\n")
    files.write_atomically(path, edited)


def _edited(text: str, keys: Sequence[str], added: Sequence[Waiver], removed: Sequence[Waiver]) -> str:
    document = tomlkit.parse(text)
    present: Any = document
    for key in keys:
        parent, present = present, present.get(key, {})
    for index in reversed(range(len(present))):
        if Waiver(**present[index].unwrap()) in removed:
            comments = _closing_comments(present[index].as_string()) if isinstance(present, AoT) else ""
            if comments:
                # They introduce whatever follows, though TOML files them under this waiver.
                whole, body = document.as_string(), present[index].as_string()
                start = whole.rindex("[[", 0, whole.index(body))
                rest = whole[:start] + comments + whole[whole.index(body) + len(body) :]
                return _edited(rest, keys, added, removed)
            if len(present) == 1 and not isinstance(present, Array):
                del parent[keys[-1]]  # An empty list would stay behind, to which no table could be added.
            else:
                del present[index]
    if isinstance(present, Array):
        for waiver in added:
            present.append(_inline(_entry(waiver)))
        return document.as_string()
    blocks = [document.as_string().rstrip("\n")]
    for waiver in added:
        lines = (f"{key} = {_inline(value).as_string()}" for key, value in _entry(waiver).items())
        blocks.append("\n".join([f"[[{'.'.join(keys)}]]", *lines]))
    return "\n\n".join(blocks).lstrip("\n") + "\n"


def _closing_comments(body: str) -> str:
    lines = body.splitlines(keepends=True)
    last = max(index for index, line in enumerate(lines) if line.strip() and not line.lstrip().startswith("#"))
    return "".join(lines[last + 1 :]).lstrip("\n")


def _entry(waiver: Waiver) -> dict[str, Any]:
    entry = _plain(waiver)
    if waiver.allow is not None:
        allowances = tomlkit.array().multiline(bool(waiver.allow))
        allowances.extend(_inline(_plain(allowance)) for allowance in waiver.allow)
        entry["allow"] = allowances
    return entry


def _plain(part: Waiver | Allowance) -> dict[str, Any]:
    entry = part.model_dump(exclude_defaults=True)
    if part.region:
        entry["region"] = {name: _extent(extent) for name, extent in part.region.items()}
    return entry


def _extent(extent: Extent) -> object:
    return list(extent.values) if extent.values else extent.model_dump(exclude_none=True)


def _inline(value: Any) -> Any:
    if isinstance(value, Array):
        return value
    if isinstance(value, Mapping):
        table = tomlkit.inline_table()
        table.update({key: _inline(item) for key, item in value.items()})
        return table
    if isinstance(value, list | tuple):
        array = tomlkit.array()
        array.extend(map(_inline, value))
        return array
    return tomlkit.item(value)


def _take_waivers(document: dict[str, Any], keys: Sequence[str]) -> list[Waiver]:
    for key in keys[:-1]:
        document = document.setdefault(key, {})
    return [Waiver(**entry) for entry in document.pop(keys[-1], [])]
