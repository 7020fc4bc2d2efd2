"""`stochcheck list`"""

import contextlib
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from stochcheck.cli.options import Config, Extensions, Only

if TYPE_CHECKING:
    from stochcheck.laws.catalogue import Catalogue


def list_checks(
    only: Only = None,
    operations: Annotated[bool, Option("--operations", help="List the functions that a subject can define.")] = False,
    adapters: Annotated[bool, Option("--adapters", help="List only the bundled adapters.")] = False,
    spec: Annotated[bool, Option("--spec", help="Print the whole spec, as Markdown.")] = False,
    extensions: Extensions = None,
    config: Config = None,
) -> None:
    """List the checks, and the libraries that can be run by name."""
    if adapters:
        _list_adapters()
        return

    from stochcheck.laws import page

    known = known_laws(extensions, config)
    checks = known.select(only or (), "strict")
    if spec:
        print(page.render(known, checks), end="")
    elif operations:
        for name in dict.fromkeys(name for check in checks for name in check.operations if name in known.operations):
            print(f"{page.signature(known.operations[name])}\n    {known.operations[name].returns}")
    else:
        families = known.untouched((), only or ())
        checks = [check for check in checks if check.law not in families]
        width = max((len(check.id) for check in checks), default=0)
        for check in checks:
            print(f"{check.id:<{width}}  {check.level:<6}  {check.statement}")
        if not only:
            print(f"\nFamilies, for `stochcheck list --only NAME`: {', '.join(sorted(families))}")
            print("\nBundled adapters, for `stochcheck run NAME`:")
            _list_adapters()


def known_laws(extensions: list[str] | None, config: Path | None) -> "Catalogue":
    """Those that a run would know of."""
    from stochcheck.gate import settings
    from stochcheck.laws import catalogue

    setup = settings.set_up(settings.find(config), extensions=extensions)
    with contextlib.chdir(setup.directory):
        return catalogue.load(setup.plan.extensions)


def _list_adapters() -> None:
    from stochcheck.subjects.bundled import ADAPTERS

    width = max(map(len, ADAPTERS))
    for adapter in ADAPTERS.values():
        print(f"{adapter.name:<{width}}  {adapter.covers}")
