"""`stochcheck init` and `stochcheck doctor`"""

from typer import Typer

commands = Typer()
