"""otk examples"""

from pathlib import Path
from typing import Annotated

import typer

import otk
from otk.results import ALL
from otk.scripts.console import note, show
from otk.scripts.presenting import present


def examples(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="NAME", help="Examples, or constraints. By default, all."),
    ] = None,
    write: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="Save NAME.toml, NAME.grammar.txt and NAME.data.txt in this folder."
        ),
    ] = None,
) -> None:
    """List the built-in theories, data and standard constraints, or save the examples as files."""
    found = otk.examples(names or (), write=write)
    if write:
        show("\n".join(map(str, found.files)))
        return
    present(found, as_json=False, table=None, wanted=[ALL])
    if found.examples:
        note("\nUse one as in: otk solve example:devoicing. Save them with: otk examples --write .")
    if found.constraints:
        note('\nA theory takes constraints by name, as in: library = ["Onset", "Ident(voice)"]')
