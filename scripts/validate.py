"""`otk validate`."""

from typing import Annotated, Any

import typer

import otk
from otk.crosscheck import Verdict
from otk.crosscheck.options import SETTINGS, Checking
from otk.errors import OtkError
from otk.learning.settings import Settings
from otk.scripts import console
from otk.scripts.arguments import (
    AsJson,
    DataFile,
    GrammarFile,
    ReadingOptions,
    Show,
    TableFile,
    ValueOptions,
)
from otk.scripts.presenting import present
from otk.scripts.signatures import Group


def validate(
    grammar: GrammarFile,
    data: DataFile = None,
    *,
    checking: Annotated[dict[str, Any], Group(Checking)],
    settings: Annotated[dict[str, Any], Group(Settings, only=SETTINGS, panel="Whole runs")],
    values: ValueOptions,
    reading: ReadingOptions,
    table: TableFile = None,
    show: Show = None,
    as_json: AsJson = False,
) -> None:
    """Check otk against the real Praat, on your own files."""
    with console.progress("Checking") as report:
        options = checking | settings | values | reading
        validation = otk.validate(grammar, data, progress=report, **options)
    present(validation, as_json, table, show)
    if validation.verdict == Verdict.DISAGREE:
        raise typer.Exit(1)
    if validation.verdict == Verdict.NOT_RUN:
        raise OtkError("some checks could not be run; if Praat was slow, raise --timeout.")
