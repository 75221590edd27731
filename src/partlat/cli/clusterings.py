"""The commands that read users' own clusterings from files."""

import typer

commands = typer.Typer()
