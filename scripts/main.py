"""The `otk` program: its list of commands, and the one place where errors become messages."""

import importlib
import io
import logging
import sys
from typing import Annotated

import typer

import otk
from otk.errors import OtkError
from otk.scripts.console import NoteHandler, note

PANELS = {
    "Learn": ("learn", "fit", "evaluate", "validate"),
    "Analyse": ("solve", "typology", "tableau"),
    "Experiment": ("experiment", "report", "replicate", "generate"),
    "Files": ("examples", "info", "convert"),
}


def _version(asked: bool) -> None:
    if asked:
        print(f"otk {otk.__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Learn, solve and draw Optimality Theory and Harmonic Grammar analyses."""


def build(only: str | None = None) -> typer.Typer:
    """Assemble the program, loading just the command `only` if that is one."""
    app = typer.Typer(
        callback=_root, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
    )
    commands = {name: panel for panel, names in PANELS.items() for name in names}
    for name in [only] if only in commands else commands:
        module = importlib.import_module(f"otk.scripts.{name}")
        app.command(name, rich_help_panel=commands[name])(getattr(module, name))
    return app


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):  # piped on Windows, it could not hold IPA
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    logger = logging.getLogger("otk")
    logger.handlers, logger.propagate = [NoteHandler()], False
    logger.setLevel(logging.INFO)
    try:
        build(arguments[0] if arguments else None)(arguments, prog_name="otk")
    except OtkError as error:
        note(f"otk: {error}")
        sys.exit(2)
    except OSError as error:
        note(f"otk: {OtkError(f'{error.strerror or error}.', error.filename)}")
        sys.exit(2)
