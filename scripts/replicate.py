"""`otk replicate`."""

from pathlib import Path
from typing import Annotated

import typer

import otk
from otk.experiments.papers import STUDIES, study_named
from otk.files import check_outputs
from otk.results import counted
from otk.scripts.arguments import AsJson, Show, TableFile, saves
from otk.scripts.console import note, progress
from otk.scripts.experiment import OUTPUT_HELP, SEED_HELP, ComputingOptions
from otk.scripts.presenting import present
from otk.scripts.signatures import command_line


def replicate(
    paper: Annotated[str, typer.Argument(metavar="PAPER", help=f"One of {', '.join(STUDIES)}.")],
    *,
    languages: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="The paper's languages. By default, random ones."),
    ] = None,
    successes: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Jou's successes per language, to correlate with ours."),
    ] = None,
    runs: Annotated[
        int | None,
        typer.Option(metavar="N", help="Runs per language and learner. By default the paper's."),
    ] = None,
    iterations: Annotated[
        int | None, typer.Option(metavar="N", help="The length of a run. By default the paper's.")
    ] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help=SEED_HELP)] = None,
    computing: ComputingOptions,
    output: Annotated[Path | None, *saves(f"{OUTPUT_HELP}. By default PAPER.csv")] = None,
    table: TableFile = None,
    show: Show = None,
    as_json: AsJson = False,
) -> None:
    """Run a paper's whole design, and show our figures beside the published ones."""
    output = output or Path(f"{study_named(paper)[0]}.csv")
    check_outputs([output, table])
    with progress("Runs") as report:
        result = otk.replicate(
            paper,
            languages,
            successes=successes,
            runs=runs,
            iterations=iterations,
            seed=seed,
            output=output,
            progress=report,
            **computing,
        )
    present(result, as_json, table, show)
    more = command_line("report", output, options={})
    note(f"\n{output} has {counted(len(result.design), 'run')}. For more, run: {more}")
