"""Checking otk against Praat."""

from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from otk import formats
from otk.api.loading import DataLike, GrammarLike, Reading, Values
from otk.crosscheck import Validation
from otk.crosscheck.options import SETTINGS, Checking
from otk.errors import OtkError
from otk.learning.settings import Settings
from otk.model.data import Data
from otk.model.grammar import Grammar
from otk.results import Progress

__all__ = ["Validation", "validate"]


def validate(
    grammar: GrammarLike, data: DataLike = None, *, progress: Progress | None = None, **options: Any
) -> Validation:
    """Compare otk with the real Praat. Given paths, Praat reads the files themselves.

    Winners and single steps are compared under every framework and update rule, and whole runs
    under OT, HG and the grammar's own framework with symmetric-all. The `options` are those of
    `otk validate`: `framework` and `update` (names, or "all") choose others, `runs` and the
    settings of `otk.learn` that Praat has shape the whole runs, and `timeout` is the seconds
    allowed for any one of Praat's commands.
    """
    from otk.crosscheck.validation import Files, compare

    checking, options = Checking.split(options)
    values, options = Values.split(options)
    settings = {name: options.pop(name) for name in SETTINGS if name in options}
    reading = Reading.of(options)
    as_read: Any = reading.open(grammar)
    model, rows = reading.load(as_read, data)
    # Praat can be given the user's file only if no option or data file has altered the grammar.
    intact = replace(as_read, data=None) == replace(model, data=None)
    data_file = None if rows is None else _path(grammar if data is None else data)
    files = Files(_path(grammar) if intact else None, data_file, _write)
    base = Settings(initial=values.rules(model, reading), **settings)
    return compare(model, rows, files, checking, base, progress)


def _path(source: object) -> Path | None:
    return Path(source) if isinstance(source, str | PathLike) else None


def _write(content: Grammar | Data, path: Path) -> None:
    try:
        formats.write(content, path)
    except OtkError as error:
        cause = f"Praat cannot be given this, so it cannot be validated: {error.cause}"
        raise OtkError(cause, content.source) from None
