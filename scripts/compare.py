"""`otk compare`: models of the same data, side by side."""

from pathlib import Path
from typing import Annotated, Any

import typer

import otk
from otk.scripts import console
from otk.scripts.arguments import AsJson, ReadingOptions, Show, TableFile, ValueOptions
from otk.scripts.fit import Convention, PriorsFile
from otk.scripts.presenting import present
from otk.scripts.signatures import Group
from otk.statistics.comparison.options import Comparing
from otk.statistics.maxent.options import PANEL, Fitting

Files = Annotated[
    list[Path],
    typer.Argument(metavar="FILE...", help="Grammars with the same data, or with one data file."),
]
SharedData = Annotated[
    Path | None, typer.Option(metavar="FILE", help="The attested forms, for every grammar.")
]


def compare(
    files: Files,
    *,
    data: SharedData = None,
    comparing: Annotated[dict[str, Any], Group(Comparing)],
    settings: Annotated[dict[str, Any], Group(Fitting, ["sigma", "initial"], panel=PANEL)],
    priors: PriorsFile = None,
    convention: Convention = None,
    values: ValueOptions,
    reading: ReadingOptions,
    table: TableFile = None,
    show: Show = None,
    as_json: AsJson = False,
) -> None:
    """Fit several models to the same data, and say which does best."""
    options = comparing | settings | values | reading
    with console.progress("Fitting") as report:
        result = otk.compare(
            files, data=data, priors=priors, convention=convention, progress=report, **options
        )
    present(result, as_json, table, show)
