"""The spec as a page, from the catalogue."""

from collections.abc import Iterator, Sequence

from stochcheck.laws.catalogue import Catalogue
from stochcheck.spec import Case, Check, Choice, Operation, Space
from stochcheck.spec.space import shown

HEADING = """\
# The spec

Made by `stochcheck list --spec`. A numerical requirement is judged at the tolerances of its level, and a
statistical one by screening and confirming: see [the method](method.md). A check's id never changes meaning.
"""


def signature(operation: Operation) -> str:
    return f"{operation.name}({', '.join(operation.example)})"


def render(catalogue: Catalogue, checks: Sequence[Check]) -> str:
    blocks = [HEADING.rstrip()]
    for name in dict.fromkeys(check.law for check in checks):
        declared = [law for law in catalogue.laws if law.name == name]
        rows = [f"| `{signature(one)}` | {one.returns} |" for law in declared for one in law.operations]
        blocks += [f"## {declared[0].title or name}", " ".join(declared[0].summary.split())]
        blocks.append("\n".join(["| Operation | Returns |", "|---|---|", *rows]) if rows else "")
        blocks += [block for check in checks if check.law == name for block in _requirement(check)]
    return "\n\n".join(block for block in blocks if block) + "\n"


def _requirement(check: Check) -> Iterator[str]:
    yield f"### `{check.id}`"
    yield check.statement
    space = check.space
    facts = {
        "Formula": f"`{check.formula}`" if check.formula else "",
        "Level": f"{check.level}, {check.kind}" + ("; a subject may refuse a case" if check.may_refuse else ""),
        "Covers": "" if check.oracle else "no operation, since wrong values can pass it",
        "Needs": (" or " if check.visits_operations else " and ").join(f"`{name}`" for name in check.operations),
        "Cases": _listed(space.ranges()),
        "Also, in fixed cases": _listed(_outside(space, space.completed_examples if space.is_swept else [])),
        "Also, where a subject may refuse": _listed(
            {name: ", ".join(map(shown, axis.beyond)) for name, axis in space.ranged.items() if space.is_swept}
        ),
        "Source": check.source,
    }
    yield "\n".join(f"- {label}: {text}" for label, text in facts.items() if text)


def _listed(spans: dict[str, str]) -> str:
    return "; ".join(f"{name} {span}" for name, span in spans.items() if span and name != "operation")


def _outside(space: Space, cases: Sequence[Case]) -> dict[str, str]:
    """The values of these cases that the ranges do not show."""
    found = {}
    for name, axis in space.ranged.items():
        known = axis.values if isinstance(axis, Choice) else axis
        found[name] = ", ".join(dict.fromkeys(shown(case[name]) for case in cases if case[name] not in known))
    return found
