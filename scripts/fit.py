"""`otk fit`: batch MaxEnt."""

from pathlib import Path
from typing import Annotated, Any

import typer

import otk
from otk.api.files import check_savable
from otk.scripts.arguments import (
    AsJson,
    DataFile,
    GrammarFile,
    PlotFile,
    ReadingOptions,
    Show,
    TableFile,
    ValueOptions,
    saves,
)
from otk.scripts.presenting import present, save, saved
from otk.scripts.signatures import Group
from otk.statistics.maxent.options import PANEL, Fitting

PriorsFile = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE",
        help="Priors for single constraints: rows of name, mu and sigma.",
        rich_help_panel=PANEL,
    ),
]
Convention = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="Whose priors file it is, if it has no header: maxent-ot or maxent-tool.",
        rich_help_panel=PANEL,
    ),
]


def fit(
    grammar: GrammarFile,
    data: DataFile = None,
    *,
    settings: Annotated[dict[str, Any], Group(Fitting, ["initial"], panel=PANEL)],
    priors: PriorsFile = None,
    convention: Convention = None,
    values: ValueOptions,
    reading: ReadingOptions,
    output: Annotated[Path | None, *saves("Save the fitted grammar")] = None,
    plot: PlotFile = None,
    table: TableFile = None,
    show: Show = None,
    as_json: AsJson = False,
) -> None:
    """Fit MaxEnt weights to all the data at once."""
    options = settings | values | reading
    result = otk.fit(grammar, data, priors=priors, convention=convention, **options)
    present(result, as_json, table, show)  # first, so that a format's refusal loses nothing
    if plot:
        otk.plots.frequencies(result, plot)
        saved("the plot", plot)
    if output:
        check_savable(result.grammar, output)
        save(result.grammar, output)
