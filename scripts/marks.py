"""otk marks"""

from pathlib import Path
from typing import Annotated, Any

import typer

import otk
from otk.formats.hints import Hints
from otk.scripts.arguments import AsJson, Show, TableFile
from otk.scripts.presenting import present
from otk.scripts.signatures import Group


def marks(
    theory: Annotated[Path, typer.Argument(metavar="THEORY", help="A theory file.")],
    tableaux: Annotated[
        Path | None,
        typer.Argument(metavar="TABLEAUX", help="Tableaux whose marks are to be checked."),
    ] = None,
    *,
    input: Annotated[
        list[str] | None,
        typer.Option(metavar="FORM", help="Show only this input, old or new. May be repeated."),
    ] = None,
    candidate: Annotated[
        list[str] | None,
        typer.Option(metavar="FORM", help="Show only this candidate, old or new. May be repeated."),
    ] = None,
    constraints: Annotated[
        list[str] | None, typer.Option(metavar="A,B", help="Show or check only these.")
    ] = None,
    reading: Annotated[dict[str, Any], Group(Hints)],
    table: TableFile = None,
    show: Show = None,
    as_json: AsJson = False,
) -> None:
    """Show the stretch of the word behind each mark, or check a table against a theory.

    With TABLEAUX, the exit status is 1 if a cell differs or a candidate cannot be read.
    """
    chosen = {"input": input, "candidate": candidate, "constraints": constraints}
    reading |= {name: texts for name, texts in chosen.items() if texts}
    result = otk.marks(theory, tableaux, **reading)
    present(result, as_json, table, show)
    if not getattr(result, "agrees", True):
        raise typer.Exit(1)
