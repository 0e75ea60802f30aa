"""`otk generate`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import otk
from otk.api.files import write_new
from otk.learning.settings import Settings
from otk.model.settings import seed_or_new
from otk.results import counted
from otk.scripts.arguments import GrammarFile, ReadingOptions
from otk.scripts.console import progress, show
from otk.scripts.signatures import Group


def generate(
    grammar: GrammarFile,
    *,
    output: Annotated[
        Path, typer.Option(metavar="DIR", help="The folder for the languages, one file each.")
    ] = Path("languages"),
    count: Annotated[
        int, typer.Option(metavar="N", help="The number of different languages.")
    ] = 10,
    full: Annotated[
        bool, typer.Option("--full", help="Keep hidden structure, rather than overt forms alone.")
    ] = False,
    settings: Annotated[
        dict[str, Any], Group(Settings, only=["framework", "seed"], panel="Options")
    ],
    reading: ReadingOptions,
) -> None:
    """Make languages from random rankings or weightings of a grammar's constraints."""
    seed = settings.setdefault("seed", seed_or_new())
    with progress("Generating") as report:
        languages = otk.generate(grammar, count, full=full, progress=report, **settings, **reading)
    write_new({f"{name}.txt": data for name, data in languages.items()}, output)
    show(f"Wrote {counted(len(languages), 'language')} to {output}. Repeat with --seed {seed}.")
