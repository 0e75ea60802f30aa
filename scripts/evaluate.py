"""`otk evaluate`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import otk
from otk.errors import OtkError
from otk.prediction.sources import Predicting
from otk.scripts.arguments import (
    OUTPUT,
    AsJson,
    GrammarFile,
    PlotFile,
    ReadingOptions,
    Show,
    TableFile,
    ValueOptions,
    saves,
)
from otk.scripts.console import progress
from otk.scripts.presenting import present, saved
from otk.scripts.signatures import Group

Words = Annotated[
    Path | None,
    typer.Argument(metavar="DATA", help="Attested forms, or new tableaux to apply the grammar to."),
]


def _shape(flag: str, help: str) -> Any:
    return typer.Option(flag, help=f"With --output, save {help}.", rich_help_panel=OUTPUT)


def evaluate(
    grammar: GrammarFile,
    data: Words = None,
    *,
    settings: Annotated[dict[str, Any], Group(Predicting)],
    values: ValueOptions,
    reading: ReadingOptions,
    output: Annotated[Path | None, *saves("Save each input's outputs with their counts")] = None,
    overt: Annotated[bool, _shape("--overt", "only the overt forms, for the next learner")] = False,
    distributions: Annotated[bool, _shape("--distributions", "a Praat Distributions")] = False,
    plot: PlotFile = None,
    table: TableFile = None,
    show: Show = None,
    as_json: AsJson = False,
) -> None:
    """Show what a grammar predicts, and how well that fits the data."""
    if overt + distributions > bool(output):
        raise OtkError("--overt or --distributions says what to save; give one, with --output.")
    with progress("Evaluating") as report:
        result = otk.evaluate(grammar, data, progress=report, **settings, **values, **reading)
    present(result, as_json, table, show)
    if plot:
        otk.plots.frequencies(result, plot)
        saved("the plot", plot)
    if output:
        otk.write(result.overt_forms() if overt else result.distribution(not distributions), output)
        saved("the outputs", output)
