"""The columns of an experiment's CSV file. Every row is one line, so a torn one is easy to see."""

import json
import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from otk.experiments.design import SETTINGS, Design, Trial
from otk.files import AnyPath
from otk.learning.learners import STATISTICS
from otk.learning.settings import Settings
from otk.spreadsheets import as_text, from_text

if TYPE_CHECKING:
    import pandas

OUTCOMES: dict[str, type] = {
    "success": bool,
    **STATISTICS,
    "words_wrong": int,
    "wrong_words": str,
    "accuracy": float,
    "test_accuracy": float,
    "overlap": float,
    "criterion": float,
    "data_to_criterion": int,
    "solvable": bool,
}
_DTYPES = {bool: "boolean", int: "Int64", float: "float64"}
_TEXTS = ("language", "grammar", "by_language", "wrong_words")


class Layout(NamedTuple):
    """The columns that are known before a run, and those that it fills."""

    before: tuple[str, ...]
    after: tuple[str, ...]


@lru_cache(maxsize=1)
def layout(design: Design) -> Layout:
    grammar = ["grammar"] * bool(design.cases[0].grammar_name)
    by_language = ["by_language"] * any(design.by_language)
    history = ["history"] * bool(design.measuring.history)
    return Layout(
        ("row", "language", *grammar, *SETTINGS, *by_language, "run", "seed"),
        (*OUTCOMES, *history, *(f"value_{name}" for name in design.constraints)),
    )


def header(design: Design) -> bytes:
    return _cells(name for names in layout(design) for name in names) + b"\n"


def opening(design: Design, number: int, trial: Trial) -> bytes:
    """Return the cells that are known before the run, with the comma after them."""
    names = trial.case.name, trial.case.grammar_name, trial.by_language
    labels = _labels(layout(design).before, trial.settings, *names)
    return b"%d,%b,%d,%d," % (number + 1, labels, trial.run, trial.seed)


def line(design: Design, number: int, trial: Trial, outcome: Mapping[str, Any]) -> bytes:
    return opening(design, number, trial) + _cells(map(outcome.get, layout(design).after)) + b"\n"


def split(line: bytes) -> list[bytes]:
    """Return a line's cells as they are written, quotes and all."""
    return re.findall(rb'((?:"[^"]*")+|[^,\n]*)[,\n]', line)


def frame(path: AnyPath) -> "pandas.DataFrame":
    """Return a finished file's rows, with its text as the user wrote it."""
    import pandas

    names = pandas.read_csv(path, nrows=0).columns
    rows = pandas.read_csv(
        path,
        converters=dict.fromkeys(_TEXTS, from_text),
        dtype={name: _DTYPES[kind] for name, kind in OUTCOMES.items() if kind in _DTYPES},
        na_values={name: [""] for name in names if name not in _TEXTS},
        keep_default_na=False,  # a language may be called NA
        low_memory=False,
    )
    rows["initial"] = [from_text(cell) if isinstance(cell, str) else cell for cell in rows.initial]
    return rows


@lru_cache(maxsize=256)
def _labels(
    columns: tuple[str, ...], settings: Settings, language: str, grammar: str, by_language: str
) -> bytes:
    cells = settings.to_dict() | {"language": language, "grammar": grammar}
    return _cells(map((cells | {"by_language": by_language}).get, columns[1:-2]))


def _cells(values: Iterable[object]) -> bytes:
    return ",".join(map(_cell, values)).encode(errors="backslashreplace")


def _cell(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, int | float):
        return str(value).lower()
    if isinstance(value, dict):
        value = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    text = as_text(re.sub(r"[\r\n\0]", " ", str(value)))
    return '"' + text.replace('"', '""') + '"' if re.search(r'[",;\t]', text) else text
