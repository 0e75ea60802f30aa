"""The `otk` program, and the one place where errors become messages."""

import atexit
import gc
import importlib
import io
import logging
import os
import signal
import socket
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

import otk
from otk.errors import OtkError
from otk.scripts.commands import COMMANDS, epilog
from otk.scripts.console import NoteHandler, note
from otk.scripts.signatures import command


def _version(asked: bool) -> None:
    if asked:
        print(f"otk {otk.__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_version, is_eager=True, metavar="", help="Show the version."
        ),
    ] = False,
) -> None:
    """Learn, solve and draw Optimality Theory and Harmonic Grammar analyses."""


def _listed() -> None:
    raise OtkError("the command's name must come first.")


def loaded(name: str, everything: bool = True) -> Callable[..., None]:
    function = getattr(importlib.import_module(f"otk.scripts.{name}"), name)
    return command(function, None if everything else COMMANDS[name].options.split())


def build(only: str | None = None, everything: bool = True) -> typer.Typer:
    """Assemble the program, in which all commands but `only` are merely listed.

    Its help shows `everything`, or just the options that most people need.
    """
    app = typer.Typer(
        callback=_root, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
    )
    for name, each in COMMANDS.items():
        if name == only:
            app.command(name, epilog=epilog(name, everything))(loaded(name, everything))
        else:
            app.command(name, help=each.summary, rich_help_panel=each.panel)(_listed)
    return app


@contextmanager
def _ended_by_second_ctrl_c() -> Iterator[None]:
    """Python hears no Ctrl-C while a user's compiled function loops, but another thread can."""
    heard, told = socket.socketpair()
    told.setblocking(False)

    def listen() -> None:
        presses = 0
        with heard:
            while signals := heard.recv(16):
                presses += signals.count(signal.SIGINT)
                if presses > 1:
                    os._exit(130)

    threading.Thread(target=listen, daemon=True).start()
    with told:
        usual = signal.set_wakeup_fd(told.fileno())
        try:
            yield
        finally:
            signal.set_wakeup_fd(usual)


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    if arguments[:1] == ["help"]:
        arguments = [*arguments[1:], "--help"]
    everything = "--help" not in arguments
    arguments = ["--help" if word == "--help-all" else word for word in arguments]
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):  # piped on Windows, it could not hold IPA
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    logger = logging.getLogger("otk")
    logger.handlers, logger.propagate = [NoteHandler()], False
    logger.setLevel(logging.INFO)
    # Collecting garbage while numba and pandas load, and again at exit, would take half a second.
    gc.set_threshold(100_000, 50, 50)
    atexit.register(gc.freeze)
    try:
        for word in arguments:
            if word.startswith("--no-") and (opposite := f"--{word[5:]}") in arguments:
                raise OtkError(f"{opposite} and {word} are both given; keep one.")
        with _ended_by_second_ctrl_c():
            build(arguments[0] if arguments else None, everything)(arguments, prog_name="otk")
    except OtkError as error:
        note(f"otk: {error}")
        sys.exit(2)
    except OSError as error:
        note(f"otk: {OtkError(f'{error.strerror or error}.', error.filename)}")
        sys.exit(2)
