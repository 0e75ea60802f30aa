"""otk tableau"""

import shutil
import sys
from pathlib import Path
from typing import Annotated

import typer

import otk
from otk.scripts.console import note, show
from otk.scripts.options import DataFile, FrameworkName, GrammarFile, Values, joined, load


def tableau(
    grammar: GrammarFile,
    data: DataFile = None,
    input: Annotated[
        list[str] | None,
        typer.Option("--input", metavar="FORM", help="Draw only this input. May be repeated."),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", metavar="FILE", help="Save as .tex, .docx, .html or .txt."),
    ] = None,
    framework: FrameworkName = None,
    initial: Values = None,
    comparative: Annotated[
        bool, typer.Option("--comparative", help="Compare candidates with W, L and e.")
    ] = False,
    numbers: Annotated[
        bool, typer.Option("--numbers", help="Write every count as a number, even 0.")
    ] = False,
    candidates: Annotated[
        int | None,
        typer.Option(
            "--candidates",
            metavar="N",
            help="Show at most N: winners, observed forms, then the best rivals. By default 10.",
        ),
    ] = None,
    all: Annotated[
        bool, typer.Option("--all", help="Leave out no candidate and no constraint.")
    ] = False,
) -> None:
    """Draw tableaux in the terminal, or for LaTeX, Word or the web."""
    from otk.formats.render.drawing import check

    if output:
        check(output, grammar, data)
    drawing = otk.draw(
        *load(grammar, data),
        input=input,
        framework=framework,
        initial=joined(initial),
        comparative=comparative,
        numbers=numbers,
        candidates=candidates,
        all=all,
    )
    if output:
        drawing.save(output)
        count = len(drawing.tables)
        note(f"Saved {count:,} {'tableau' if count == 1 else 'tableaux'} in {output}.")
    elif sys.stdout.isatty():
        show(drawing.to_text(shutil.get_terminal_size().columns))
    else:
        show(drawing.to_text())
