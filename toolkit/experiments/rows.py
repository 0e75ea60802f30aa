"""The columns of an experiment's CSV file. Every row is one line, so a torn one is easy to see."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING

from otk.experiments.design import SETTINGS, Design, Trial
from otk.files import AnyPath
from otk.learning.result import Result
from otk.learning.settings import Learner, Settings
from otk.spreadsheets import as_text, from_text

if TYPE_CHECKING:
    import pandas

COUNTS = ("errors", "changes", "first_correct", "last_error")
_OUTCOMES = ("success", *COUNTS, "words_wrong", "wrong_words")


def header(design: Design) -> bytes:
    values = (f"value_{name}" for name in design.grammar.names)
    return _cells(("row", "language", *SETTINGS, "run", "seed", *_OUTCOMES, *values)) + b"\n"


def opening(number: int, trial: Trial) -> bytes:
    """Return the cells that are known before the run, with the comma after them."""
    return b"%d,%b,%d,%d," % (number + 1, _labels(trial.name, trial.settings), *trial[-2:])


def outcome(result: Result) -> bytes:
    """Return the rest of the row.

    With free variation no word is right or wrong, and a batch learner has no errors to count.
    """
    words = [word.output for word in result.wrong_words]
    wrong = (None, None) if result.success is None else (len(words), "; ".join(words))
    online = result.settings.learner != Learner.FIT
    counts = (getattr(result, name) if online else None for name in COUNTS)
    return _cells((result.success, *counts, *wrong, *result.grammar.rankings.tolist())) + b"\n"


def frame(path: AnyPath) -> "pandas.DataFrame":
    """Return a finished file's rows, with its text as the user wrote it."""
    import pandas

    rows = pandas.read_csv(
        path,
        converters=dict.fromkeys(("language", "wrong_words"), from_text),
        dtype={"success": "boolean"} | dict.fromkeys((*COUNTS, "words_wrong"), "Int64"),
        na_values={name: [""] for name in (*SETTINGS, "success", *COUNTS, "words_wrong")},
        keep_default_na=False,  # a language may be called NA
    )
    rows["initial"] = [from_text(cell) if isinstance(cell, str) else cell for cell in rows.initial]
    return rows


@lru_cache(maxsize=256)
def _labels(name: str, settings: Settings) -> bytes:
    return _cells((name, *(getattr(settings, setting) for setting in SETTINGS)))


def _cells(values: Iterable[object]) -> bytes:
    return ",".join(map(_cell, values)).encode(errors="backslashreplace")


def _cell(value: object) -> str:
    if value is None:
        return ""
    if not isinstance(value, str):
        return str(value).lower()
    text = as_text(re.sub(r"[\r\n\0]", " ", value))
    return '"' + text.replace('"', '""') + '"' if re.search(r'[",;\t]', text) else text
