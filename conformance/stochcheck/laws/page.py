"""The spec as a page, from the catalogue."""

from collections.abc import Iterator, Sequence

from stochcheck.laws.catalogue import Catalogue
from stochcheck.spec import Check, Operation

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
    facts = {
        "Formula": f"`{check.formula}`" if check.formula else "",
        "Level": f"{check.level}, {check.kind}" + ("; a subject may refuse a case" if check.may_refuse else ""),
        "Needs": (" or " if check.visits_operations else " and ").join(f"`{name}`" for name in check.operations),
        "Cases": "; ".join(f"{name} {span}" for name, span in check.space.ranges().items() if name != "operation"),
        "Source": check.source,
    }
    yield "\n".join(f"- {label}: {text}" for label, text in facts.items() if text)
