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
    blocks, seen = [HEADING.rstrip()], set[tuple[str, str]]()
    for name in dict.fromkeys(check.law for check in checks):
        declared = [law for law in catalogue.laws if law.name == name]
        rows = [f"| `{signature(one)}` | {one.returns} |" for law in declared for one in law.operations]
        blocks += [f"## {declared[0].title or name}", " ".join(declared[0].summary.split())]
        blocks.append("\n".join(["| Operation | Returns |", "|---|---|", *rows]) if rows else "")
        own = [check for check in checks if check.law == name]
        # Families have most requirements in common, so each is spelt out once.
        known = [check for check in own if declared[0].optional and _wording(check) in seen]
        blocks += [block for check in own if check not in known for block in _requirement(check)]
        seen |= {_wording(check) for check in own if declared[0].optional}
        if known:
            blocks += [_facts({"Cases": _listed(own[0].space.ranges()), **_beyond(own[0].space)})]
            blocks += ["As for the families above: " + ", ".join(f"`{check.id}`" for check in known) + "."]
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
        **_beyond(space),
        "Source": check.source,
    }
    yield _facts(facts)


def _wording(check: Check) -> tuple[str, str]:
    return check.id.partition(".")[2], check.statement


def _facts(facts: dict[str, str]) -> str:
    return "\n".join(f"- {label}: {text}" for label, text in facts.items() if text)


def _beyond(space: Space) -> dict[str, str]:
    values = {name: ", ".join(map(shown, axis.beyond)) for name, axis in space.ranged.items() if space.is_swept}
    return {"Also, where a subject may refuse": _listed(values)}


def _listed(spans: dict[str, str]) -> str:
    return "; ".join(f"{name} {span}" for name, span in spans.items() if span and name != "operation")


def _outside(space: Space, cases: Sequence[Case]) -> dict[str, str]:
    """The values of these cases that the ranges do not show."""
    found = {}
    for name, axis in space.ranged.items():
        known = axis.values if isinstance(axis, Choice) else axis
        found[name] = ", ".join(dict.fromkeys(shown(case[name]) for case in cases if case[name] not in known))
    return found
