"""otk info"""

from pathlib import Path
from typing import Annotated

import typer

import otk
from otk.scripts.arguments import AsJson, ReadingOptions, Show, TableFile, ValueOptions
from otk.scripts.presenting import present


def info(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A grammar or data, in any format.")],
    *,
    reading: ReadingOptions,
    values: ValueOptions,
    table: TableFile = None,
    show: Show = None,
    as_json: AsJson = False,
) -> None:
    """Say what a file holds: the role of each column of a table, or the features of a theory."""
    present(otk.info(file, **reading, **values), as_json, table, show)
