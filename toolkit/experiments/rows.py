"""An experiment's CSV file: writing its rows, and reading them however they were saved again.

Every row is one line, so a torn one is easy to see.
"""

import io
import json
import math
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from otk.errors import OtkError
from otk.experiments.design import SETTINGS, Design, Trial
from otk.files import AnyPath
from otk.learning.learners import STATISTICS
from otk.learning.settings import Settings
from otk.spreadsheets import as_text, from_text

if TYPE_CHECKING:
    import pandas

Rows: TypeAlias = "AnyPath | pandas.DataFrame"
CellReader = Callable[[str], Any]  # from a cell to its value; its ValueError says what is wrong

OUTCOMES: dict[str, type] = {
    "success": bool,
    **STATISTICS,
    "words_wrong": int,
    "wrong_words": str,
    "accuracy": float,
    "test_accuracy": float,
    "overlap": float,
    "test_overlap": float,
    "overgeneration": float,
    "criterion": float,
    "data_to_criterion": int,
    "solvable": bool,
    "qualifications": str,
}
_DTYPES = {bool: "boolean", int: "Int64", float: "float64"}
_TEXTS = ("language", "end_language", "grammar", "by_language", "wrong_words", "qualifications")
_QUOTED = re.compile(r'[",;\t]').search


@lru_cache(maxsize=1)
def layout(design: Design) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Return the columns that are known before a run, and those that it fills."""
    grammar = ["grammar"] * bool(design.targets[0].grammar_name)
    by_language = ["by_language"] * any(design.by_language)
    chain = ("generation", "faithful", "end_language") * bool(design.measuring.generations)
    rankings = ["rankings"] * any(target.rankings is not None for target in design.targets)
    history = ["ages"] * design.measuring.by_word + ["history"] * bool(design.measuring.history)
    return (
        ("row", "language", *grammar, *SETTINGS, *by_language, "run", "seed"),
        (*chain, *OUTCOMES, *rankings, *history, *(f"value_{name}" for name in design.constraints)),
    )


def header(design: Design) -> list[str]:
    return [_cell(name) for names in layout(design) for name in names]


def opening(design: Design, number: int, trial: Trial) -> list[str]:
    """Return the cells that are known before the run."""
    names = trial.target.name, trial.target.grammar_name, trial.by_language
    labels = _labels(layout(design)[0], trial.settings, *names)
    return [str(number + 1), *labels, str(trial.run), str(trial.seed)]


def line(design: Design, number: int, trial: Trial, outcome: Mapping[str, Any]) -> bytes:
    found = (_cell(outcome.get(name)) for name in layout(design)[1])
    return joined([*opening(design, number, trial), *found])


def joined(cells: Iterable[str]) -> bytes:
    quoted = ('"' + cell.replace('"', '""') + '"' if _QUOTED(cell) else cell for cell in cells)
    return ",".join(quoted).encode() + b"\n"


@lru_cache(maxsize=256)
def _labels(
    columns: tuple[str, ...], settings: Settings, language: str, grammar: str, by_language: str
) -> list[str]:
    names = {"language": language, "grammar": grammar, "by_language": by_language}
    return list(map(_cell, map((settings.to_dict() | names).get, columns[1:-2])))


def _cell(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, int | float):
        return str(value).lower()
    if isinstance(value, dict | list):
        value = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return as_text(re.sub(r"[\r\n\0]", " ", str(value))).encode(errors="backslashreplace").decode()


class Line(NamedTuple):
    """A line's cells. One that has not `ended` may have been cut short in its last cell."""

    number: int
    cells: list[str]
    ended: bool = True


def parse(source: Rows, name: str, needed: Collection[str]) -> Iterator[Line]:
    """Yield the header, which is the first line with the `needed` columns, and then each row."""
    texts = enumerate(_texts(source, name), 1)
    for number, text in texts:
        separator = max(",;\t", key=text.count)
        titles = _split(text, separator)
        if set(map(_key, titles)).issuperset(needed):
            yield Line(number, titles)
            break
    else:
        raise OtkError(f"needs a header with the columns {', '.join(needed)}.", name)
    for number, text in texts:
        if not text.strip(f"{separator} \n"):
            continue
        cells, width, ended = _split(text, separator), len(titles), text.endswith("\n")
        if len(cells) >= width and not "".join(cells[width:]).strip():
            yield Line(number, cells[:width], ended)
        elif ended:
            cause = f"this row has {len(cells)} cells, but the header {width}; mend or delete it."
            raise OtkError(cause, name, number)


def read_columns(
    source: Rows, name: str, readers: Mapping[str, CellReader], needed: Collection[str]
) -> "pandas.DataFrame":
    """Return these columns, indexed by line. One that is absent reads as empty cells."""
    found = _table(source, name, needed, lambda title: (_key(title), readers.get(_key(title))))
    return found.assign(**{key: read("") for key, read in readers.items() if key not in found})


def frame(path: AnyPath) -> "pandas.DataFrame":
    """Return all of a finished file, with its text as the user wrote it."""
    rows = _table(path, str(path), ["row"], lambda t: (t, str if t in _TEXTS else _value))
    typed = OUTCOMES | {"faithful": bool}
    kinds = {name: _DTYPES[kind] for name, kind in typed.items() if kind in _DTYPES}
    return rows.astype({name: kinds[name] for name in kinds if name in rows}).reset_index(drop=True)


def _table(
    source: Rows,
    name: str,
    needed: Collection[str],
    reading: Callable[[str], tuple[str, CellReader | None]],
) -> "pandas.DataFrame":
    """Return the columns to whose titles `reading` gives a reader, under the names it gives."""
    import pandas

    lines, parts = parse(source, name, needed), []
    wanted = [(at, *reading(title)) for at, title in enumerate(next(lines).cells)]
    while batch := list(islice(lines, 10_000)):  # text takes far more memory than its values
        numbers, cells, _ = zip(*batch, strict=True)
        columns = list(zip(*cells, strict=True))
        found = {key: _read(columns[at], read, name, numbers) for at, key, read in wanted if read}
        parts.append(pandas.DataFrame(found, index=list(numbers)))
    if not parts:
        raise OtkError("has a header, but no rows yet.", name)
    return pandas.concat(parts)


def _read(cells: tuple[str, ...], read: CellReader, name: str, lines: tuple[int, ...]) -> list[Any]:
    values = dict.fromkeys(cells)
    for cell in values:
        try:
            values[cell] = read(from_text(cell.strip()))
        except ValueError as error:
            raise OtkError(str(error), name, lines[cells.index(cell)]) from None
    return list(map(values.get, cells))


def _value(cell: str) -> object:
    for kind in int, float:
        with suppress(ValueError):
            return kind(cell)
    return {"": math.nan, "true": True, "false": False}.get(cell, cell)


def _key(title: str) -> str:
    return "_".join(title.lower().split())


def _split(text: str, separator: str) -> list[str]:
    """Split a line into cells. The csv module would refuse one as long as a history can be."""
    text = text.removesuffix("\n")
    if '"' not in text:
        return text.split(separator)
    cell = f'(?: *"((?:[^"]+|"")*+)" *|([^{separator}]*)){separator}'
    return [
        bare or quoted.replace('""', '"') for quoted, bare in re.findall(cell, text + separator)
    ]


def _texts(source: Rows, name: str) -> Iterator[str]:
    if not isinstance(source, str | PathLike):
        if not hasattr(source, "to_csv"):
            raise OtkError(f"cannot use a {type(source).__name__}; give a file or a data frame.")
        yield from io.StringIO(source.to_csv(index=False), newline=None)
        return
    try:
        with Path(source).open(encoding="utf-8-sig") as file:
            yield from file
    except OSError as error:
        raise OtkError(f"cannot be read: {error.strerror}.", name) from None
    except UnicodeDecodeError as error:
        if error.reason != "unexpected end of data":  # which is a row cut short within a letter
            raise OtkError("is not UTF-8 text; save it as CSV in UTF-8.", name) from None
