"""otk tableau"""

import shutil
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

import otk
from otk.formats.render.documents import DRAWINGS
from otk.formats.render.drawing import Style
from otk.model.framework import Framework
from otk.results import counted
from otk.scripts.arguments import DataFile, GrammarFile, ReadingOptions, ValueOptions, saves
from otk.scripts.console import show
from otk.scripts.presenting import saved
from otk.scripts.signatures import Group


def tableau(
    grammar: GrammarFile,
    data: DataFile = None,
    *,
    values: ValueOptions,
    framework: Annotated[
        str | None,
        typer.Option(metavar="NAME", help=f"One of {', '.join(Framework)}. By default the file's."),
    ] = None,
    style: Annotated[dict[str, Any], Group(Style, panel="What to show")],
    arguments: Annotated[
        bool,
        typer.Option(
            "--arguments",
            help="Draw a small tableau for each ranking that the data require.",
            rich_help_panel="What to show",
        ),
    ] = False,
    reading: ReadingOptions,
    output: Annotated[Path | None, *saves("Save the tableaux", DRAWINGS)] = None,
) -> None:
    """Draw tableaux in the terminal, or save them for a paper, a web page or slides."""
    options = values | style | reading
    drawing = otk.draw(grammar, data, framework=framework, arguments=arguments, **options)
    if output:
        drawing.save(output)
        saved(counted(len(drawing.tables), "tableau", "tableaux"), output)
    elif sys.stdout.isatty():
        show(drawing.to_text(shutil.get_terminal_size().columns))
    else:
        show(drawing.to_text())
