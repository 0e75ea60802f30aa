"""Checking otk against Praat."""

from collections.abc import Iterable
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, Unpack

from otk import formats
from otk.api.keywords import keywords
from otk.api.loading import DataLike, GrammarLike, LoadingKeywords, Reading, Values
from otk.crosscheck import Validation
from otk.crosscheck.options import SETTINGS, Checking
from otk.errors import OtkError
from otk.learning.settings import Settings
from otk.model.data import Data
from otk.model.grammar import Grammar
from otk.results import Progress

_UNCHECKED = Settings.declared().keys() - {*SETTINGS, *Checking.declared(), *Values.declared()}


class ValidateKeywords(LoadingKeywords, total=False):
    framework: str | Iterable[str] | None
    update: str | Iterable[str] | None
    plasticity: float
    iterations: int | None
    runs: int
    timeout: float
    noise: float | None
    stages: int | None
    decrement: float
    plasticity_noise: float
    chews: int
    seed: int | None


@keywords(Checking, Values, Reading, Settings, without=_UNCHECKED)
def validate(
    grammar: GrammarLike,
    data: DataLike = None,
    *,
    progress: Progress | None = None,
    **options: Unpack[ValidateKeywords],
) -> Validation:
    """Compare otk with the real Praat. Given paths, Praat reads the files themselves.

    Winners and single steps are compared under every framework and update rule, and whole runs
    under OT, HG and the grammar's own framework with symmetric-all. `framework` and `update`
    choose others, and the settings of `otk.learn` that Praat has shape the whole runs.
    """
    from otk.crosscheck.validation import Files, compare

    checking, reading = Checking.among(options), Reading.among(options)
    settings: dict[str, Any] = {name: value for name, value in options.items() if name in SETTINGS}
    as_read: Any = reading.open(grammar)
    model, rows = reading.load(as_read, data)
    # Praat can be given the user's file only if no option or data file has altered the grammar.
    intact = replace(as_read, data=None) == replace(model, data=None)
    data_file = None if rows is None else _path(grammar if data is None else data)
    files = Files(_path(grammar) if intact else None, data_file, _write)
    base = Settings(initial=Values.among(options).rules(model, reading), **settings)
    return compare(model, rows, files, checking, base, progress)


def _path(source: object) -> Path | None:
    return Path(source) if isinstance(source, str | PathLike) else None


def _write(content: Grammar | Data, path: Path) -> None:
    try:
        formats.write(content, path)
    except OtkError as error:
        cause = f"Praat cannot be given this, so it cannot be validated: {error.cause}"
        raise OtkError(cause, content.source) from None
