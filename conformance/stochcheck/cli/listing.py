"""`stochcheck list`"""

from typing import Annotated

from typer import Option

from stochcheck.cli.options import Extensions, Only


def list_checks(
    only: Only = None,
    operations: Annotated[bool, Option("--operations", help="List the functions that a subject can define.")] = False,
    adapters: Annotated[bool, Option("--adapters", help="List only the bundled adapters.")] = False,
    spec: Annotated[bool, Option("--spec", help="Print the whole spec, as Markdown.")] = False,
    extensions: Extensions = None,
) -> None:
    """List the checks, and the libraries that can be run by name."""
    if adapters:
        _list_adapters()
        return

    from stochcheck.laws import catalogue, page

    known = catalogue.load(extensions or ())
    checks = known.select(only or (), "strict")
    if spec:
        print(page.render(known, checks), end="")
    elif operations:
        for name in dict.fromkeys(name for check in checks for name in check.operations if name in known.operations):
            print(f"{page.signature(known.operations[name])}\n    {known.operations[name].returns}")
    else:
        width = max(len(check.id) for check in checks)
        for check in checks:
            print(f"{check.id:<{width}}  {check.level:<6}  {check.statement}")
        if not only:
            print("\nBundled adapters, for `stochcheck run NAME`:")
            _list_adapters()


def _list_adapters() -> None:
    from stochcheck.subjects.bundled import ADAPTERS

    width = max(map(len, ADAPTERS))
    for adapter in ADAPTERS.values():
        print(f"{adapter.name:<{width}}  {adapter.covers}")
