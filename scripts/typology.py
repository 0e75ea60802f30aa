"""otk typology"""

from pathlib import Path
from typing import Annotated, Any

import typer

import otk
from otk.analysis.options import Listing, Question
from otk.api.files import write_new
from otk.errors import OtkError
from otk.files import DIAGRAMS
from otk.results import counted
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
from otk.scripts.presenting import present, saved
from otk.scripts.signatures import Group


def _switch(flag: str, help: str, panel: str | None = OUTPUT) -> Any:
    return typer.Option(flag, help=help, rich_help_panel=panel)


def typology(
    grammar: GrammarFile,
    *,
    asked: Annotated[dict[str, Any], Group(Listing)],
    bounded: Annotated[
        bool, _switch("--bounded", "List the harmonically bounded candidates instead.", None)
    ] = False,
    reading: ReadingOptions,
    values: ValueOptions,
    write: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            help="Save each overt language as a data file in this folder.",
            rich_help_panel=OUTPUT,
        ),
    ] = None,
    full: Annotated[bool, _switch("--full", "With --write: keep the hidden structure.")] = False,
    output: Annotated[Path | None, *saves("With --bounded: save the grammar without them")] = None,
    plot: Annotated[Path | None, *saves("Draw the t-order", DIAGRAMS)] = None,
    table: TableFile = None,
    show: Show = None,
    as_json: AsJson = False,
) -> None:
    """List every language that the constraints can generate, each with a grammar."""
    others = {"write": write, "plot": plot, **asked, **values}
    idle = [name for name, given in others.items() if given and name not in Question.declared()]
    if bounded and idle:
        flag = idle[0].replace("_", "-")
        raise OtkError(f"--bounded lists candidates, not languages; drop --{flag}.")
    if output and not bounded:
        raise OtkError("--output goes with --bounded; to save the languages, use --write DIR.")
    if full and not write:
        raise OtkError("--full says what to save; add --write DIR.")
    if write and write.exists() and not write.is_dir():
        raise OtkError("is a file; name a folder to write into.", write)
    if bounded:
        losers = otk.bounded(grammar, **asked, **reading)
        present(losers, as_json, table, show)
        if output:
            otk.write(losers.removed(), output)
            saved("the grammar", output)
        return
    if plot:
        asked["t_order"] = True
    found = otk.typology(grammar, **asked, **reading, **values)
    present(found, as_json, table, show)
    if plot:
        otk.plots.t_order(found, plot)
        saved("the t-order", plot)
    if write:
        data = {each.name: each.data for each in found.languages} if full else found.overt_languages
        write_new({f"{name}.txt": rows for name, rows in data.items()}, write)
        saved(counted(len(data), "language"), write)
