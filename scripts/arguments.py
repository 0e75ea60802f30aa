"""The arguments and options that commands share, so that each has one name and one help text."""

from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Any

import typer

from otk.api.loading import Reading, Values
from otk.files import PICTURES, TABLES
from otk.formats.render.axis import Axis
from otk.scripts.signatures import Group, Writes

OUTPUT = "Output"


def saves(
    help: str, suffixes: Collection[str] = (), also: Collection[str] = ()
) -> tuple[Any, Writes]:
    """Describe an option for a file to write: `Annotated[Path | None, *saves(...)]`."""
    kinds = f" ({', '.join(suffixes)})" if suffixes else ""
    option = typer.Option(metavar="FILE", help=f"{help}{kinds}.", rich_help_panel=OUTPUT)
    return option, Writes(suffixes, also)


GrammarFile = Annotated[
    Path,
    typer.Argument(metavar="ANALYSIS", help="A theory, tableaux in any format, or example:NAME."),
]
DataFile = Annotated[
    Path | None,
    typer.Argument(metavar="DATA", help="The attested forms, unless ANALYSIS has its own."),
]
ReadingOptions = Annotated[dict[str, Any], Group(Reading)]
ValueOptions = Annotated[dict[str, Any], Group(Values)]

PlotFile = Annotated[Path | None, *saves("Save a plot of the result", PICTURES)]
DataAxis = Annotated[
    Axis | None,
    typer.Option(
        metavar="NAME",
        help="The scale of the data in learning curves: log or linear. By default log.",
        rich_help_panel=OUTPUT,
    ),
]
TableFile = Annotated[Path | None, *saves("Save the result's tables", TABLES)]
Show = Annotated[
    list[str] | None,
    typer.Option(
        metavar="TABLE",
        help="Print this table in full, or save it with --table. --show all has every table.",
        rich_help_panel=OUTPUT,
    ),
]
AsJson = Annotated[
    bool,
    typer.Option("--json", help="Print the result as one JSON document.", rich_help_panel=OUTPUT),
]
