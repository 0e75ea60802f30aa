"""otk solve"""

from pathlib import Path
from typing import Annotated, Any

import typer

import otk
from otk.analysis.options import Solving
from otk.api.analysis import is_several
from otk.api.files import check_savable
from otk.errors import OtkError
from otk.files import DIAGRAMS, DOCUMENTS
from otk.scripts.arguments import (
    OUTPUT,
    AsJson,
    GrammarFile,
    ReadingOptions,
    Show,
    TableFile,
    ValueOptions,
    saves,
)
from otk.scripts.console import note, progress
from otk.scripts.presenting import present, save, saved
from otk.scripts.signatures import Group


def solve(
    grammar: GrammarFile,
    data: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="DATA",
            help="The attested forms, unless ANALYSIS has its own. Several files, or a folder, "
            "give a table of which languages are solvable.",
        ),
    ] = None,
    *,
    asked: Annotated[dict[str, Any], Group(Solving)],
    reading: ReadingOptions,
    values: ValueOptions,
    output: Annotated[
        Path | None,
        *saves("Save the grammar or, as .docx, .tex or .html, a handout", also=DOCUMENTS),
    ] = None,
    plot: Annotated[Path | None, *saves("Save a Hasse diagram", DIAGRAMS)] = None,
    no_disjunctions: Annotated[
        bool,
        typer.Option(
            "--no-disjunctions",
            help="Leave rankings such as (A or B) >> C out of the diagram.",
            rich_help_panel=OUTPUT,
        ),
    ] = False,
    table: TableFile = None,
    show: Show = None,
    as_json: AsJson = False,
) -> None:
    """Find a ranking or weighting that generates the data, or show why there is none."""
    given = data if data and len(data) > 1 else data[0] if data else None
    if no_disjunctions and not plot:
        raise OtkError("--no-disjunctions says what to draw; add --plot FILE.")
    if is_several(given) and (output or plot):
        raise OtkError("--output and --plot are for one language; name a single data file.")
    with progress("Solving") as report:
        result = otk.solve(grammar, given, progress=report, **asked, **reading, **values)
    if plot and isinstance(result, otk.Solution) and result.framework != otk.Framework.OT:
        raise OtkError("a Hasse diagram shows rankings, not weights; use --framework ot.")
    present(result, as_json, table, show)
    if isinstance(result, otk.Solution):
        if output and output.suffix.lower() in DOCUMENTS:
            otk.write_handout(result, output)
            saved("the handout", output)
            output = None
        check_savable(result.problem.grammar, output)
        if plot and result.grammar:
            otk.plots.hasse(result, plot, disjunctions=not no_disjunctions)
            saved("the diagram", plot)
        if output and result.grammar:
            save(result.grammar, output)
        if (output or plot) and not result.grammar:
            note("There is no grammar to save or draw.")
