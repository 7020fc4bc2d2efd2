"""Every family that is declared by a formula."""

import importlib
import pkgutil

from stochcheck import families
from stochcheck.families.formula import Formula
from stochcheck.laws.common.declaring import family_law

_MODULES = [
    importlib.import_module(f"{families.__name__}.{one.name}") for one in pkgutil.iter_modules(families.__path__)
]

laws = [
    family_law(family, optional=True)
    for module in _MODULES
    for family in Formula.__subclasses__()
    if family.__module__ == module.__name__
]
