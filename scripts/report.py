"""`otk report`."""

from pathlib import Path
from typing import Annotated

import typer

import otk
from otk.errors import OtkError
from otk.files import PICTURES
from otk.formats.render import plots
from otk.scripts.arguments import AsJson, DataAxis, Show, TableFile, saves
from otk.scripts.presenting import present, saved


def report(
    runs: Annotated[
        list[Path], typer.Argument(metavar="RUNS...", help="CSV files from otk experiment.")
    ],
    hardest: Annotated[
        int, typer.Option(metavar="N", help="How many hard languages to list.")
    ] = 10,
    all_pairs: Annotated[
        bool,
        typer.Option(
            "--all-pairs",
            help="Compare all pairs. By default, of more than six learners, only those that "
            "differ in one setting.",
        ),
    ] = False,
    why: Annotated[
        str | None,
        typer.Option(metavar="LANGUAGE", help="Explain the failed runs on this language."),
    ] = None,
    plot: Annotated[
        Path | None,
        *saves("Draw success and accuracy, or chains' transitions and end states", PICTURES),
    ] = None,
    curves: Annotated[
        Path | None, *saves("Draw the learning curves, or chains' stability", PICTURES)
    ] = None,
    word_curves: Annotated[Path | None, *saves("Draw the slowest words' curves", PICTURES)] = None,
    volumes: Annotated[Path | None, *saves("Draw R-volume against learning time", PICTURES)] = None,
    axis: DataAxis = None,
    table: TableFile = None,
    show: Show = None,
    as_json: AsJson = False,
) -> None:
    """Compare an experiment's learners by success, by accuracy and by the data that they need."""
    if axis and not (curves or word_curves):
        raise OtkError("--axis is for learning curves; add --curves FILE.")
    result = otk.report(*runs, hardest=hardest, all_pairs=all_pairs, why=why)
    present(result, as_json, table, show)
    if word_curves:
        plots.curves(result, word_curves, by_word=True, axis=axis or "log")
    if curves and result.chains:
        plots.stability(result, curves, axis=axis or "linear")
    elif curves:
        plots.curves(result, curves, axis=axis or "log")
    if plot:
        (plots.transitions if result.chains else plots.success)(result, plot)
    if volumes:
        plots.volumes(result, volumes)
    for picture in filter(None, (plot, curves, word_curves, volumes)):
        saved("a plot", picture)
