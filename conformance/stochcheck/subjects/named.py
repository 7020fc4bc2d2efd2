"""A result whose members have names as well as an order, as in R. A check or a repair reads it in either way."""

from collections.abc import Iterator
from typing import Any

import numpy as np


class NamedList(dict[str, Any]):
    """A dictionary that can also be indexed by position, and that iterates over its members."""

    def __init__(self, names: list[str], members: list[Any]) -> None:
        super().__init__(zip(names, members, strict=True))
        self.members = members  # Names may be empty or repeated, so the dictionary may not hold them all.

    def __getitem__(self, key: str | int | slice) -> Any:
        return super().__getitem__(key) if isinstance(key, str) else self.members[key]

    def __iter__(self) -> Iterator[Any]:
        return iter(self.members)


class NamedVector(np.ndarray[Any, Any]):
    """An array that can also be indexed by name, and merged with a dictionary. One made from it has no names."""

    named: dict[str, Any] = {}  # noqa: RUF012

    def __getitem__(self, key: Any) -> Any:
        return self.named[key] if isinstance(key, str) else np.asarray(self)[key]

    def __or__(self, other: Any) -> Any:
        return (self.named if isinstance(other, dict) else np.asarray(self)) | other


def with_names(result: Any, names: Any) -> Any:
    """Names that do not fit are ignored, like any member of a reply that means nothing here."""
    if isinstance(names, list) and all(isinstance(name, str) for name in names):
        if isinstance(result, list) and len(result) == len(names):
            return NamedList(names, result)
        if isinstance(result, np.ndarray) and result.shape == (len(names),):
            vector = result.view(NamedVector)
            vector.named = dict(zip(names, result.tolist(), strict=True))
            return vector
    return result
