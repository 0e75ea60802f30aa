"""otk convert"""

from pathlib import Path
from typing import Annotated, Any

import typer

import otk
from otk.formats.registry import DEFAULT, FORMATS, WRITABLE
from otk.scripts.arguments import ReadingOptions, ValueOptions, saves
from otk.scripts.console import show
from otk.scripts.signatures import Writes

_SUFFIXES = dict.fromkeys(suffix for each in FORMATS if each.write for suffix in each.suffixes)
_TO = (
    f"One of {', '.join(WRITABLE)}. By default {DEFAULT.name}, unless OUT ends in "
    f"{' or '.join(_SUFFIXES)}."
)


def convert(
    input: Annotated[Path, typer.Argument(metavar="IN", help="A grammar or data, in any format.")],
    output: Annotated[Path, typer.Argument(metavar="OUT", help="The file to write."), Writes()],
    *,
    to: Annotated[str | None, typer.Option(metavar="FORMAT", help=_TO)] = None,
    data: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A second input: the data for the grammar in IN."),
    ] = None,
    add: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=PATTERN",
            help="Add a constraint, and count its marks. A name alone is one from the library.",
        ),
    ] = None,
    classes: Annotated[
        Path | None,
        typer.Option(metavar="THEORY", help="A theory whose classes those patterns may use."),
    ] = None,
    reading: ReadingOptions,
    values: ValueOptions,
    data_output: Annotated[
        Path | None, *saves("Save the data here, if not in OUT or beside it")
    ] = None,
) -> None:
    """Save a grammar or data in another format. One file may become two, and two one."""
    options: dict[str, Any] = reading | values | {"to": to, "data": data}
    written = otk.convert(
        input, output, add=add or (), classes=classes, data_output=data_output, **options
    )
    show("Wrote " + ", and its data to ".join(map(str, written)))
