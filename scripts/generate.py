"""otk generate"""

import secrets
from pathlib import Path
from typing import Annotated

import typer

import otk
from otk.scripts.console import progress, show
from otk.scripts.examples import write_new
from otk.scripts.options import FrameworkName, GrammarFile, Seed


def generate(
    grammar: GrammarFile,
    output: Annotated[
        Path, typer.Option(metavar="DIR", help="The folder for the languages, one file each.")
    ] = Path("languages"),
    count: Annotated[int, typer.Option(help="The number of different languages.")] = 10,
    framework: FrameworkName = None,
    full: Annotated[
        bool, typer.Option("--full", help="Keep hidden structure, rather than overt forms alone.")
    ] = False,
    seed: Seed = None,
) -> None:
    """Make languages from random rankings or weightings of a grammar's constraints."""
    from otk import distributions

    seed = secrets.randbelow(2**31) if seed is None else seed
    loaded = otk.read(grammar, otk.Grammar)
    with progress("Generating") as report:
        languages = distributions.generate(
            loaded, count, framework=framework, full=full, seed=seed, progress=report
        )
    write_new({f"{name}.txt": data for name, data in languages.items()}, output)
    show(f"Wrote {len(languages)} languages to {output}. Repeat with --seed {seed}.")
