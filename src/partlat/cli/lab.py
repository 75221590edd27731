"""The commands of the axiom lab."""

import typer

commands = typer.Typer()
