"""The commands of a CI gate."""

from typer import Typer

commands = Typer()
