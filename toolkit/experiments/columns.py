"""Picking named columns out of a CSV file, however R or a spreadsheet has saved it."""

import csv
import io
import tempfile
from collections.abc import Callable, Collection, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import pandas

from otk.errors import OtkError
from otk.files import AnyPath
from otk.spreadsheets import from_text

Reader = Callable[[str], Any]  # from a cell to its value; its ValueError says what is wrong


def read_columns(
    source: AnyPath | pandas.DataFrame,
    name: str,
    readers: Mapping[str, Reader],
    needed: Collection[str],
) -> pandas.DataFrame:
    """Return these columns, indexed by line. One that is absent reads as empty cells.

    Lines above the header are skipped, and so is a last line that was cut short.
    """
    lines = enumerate(_lines(source, name), 1)
    for _, text in lines:
        separator = max(",;\t", key=text.count)
        titles = next(csv.reader([text[:100_000]], delimiter=separator, skipinitialspace=True), [])
        header = ["_".join(title.lower().split()) for title in titles]
        if set(header).issuperset(needed):
            break
    else:
        raise OtkError(f"needs a header with the columns {', '.join(needed)}.", name)
    places = {header.index(title): title for title in readers if title in header}
    numbers = []
    with tempfile.SpooledTemporaryFile(10**8) as body:
        for number, text in lines:
            if not (filled := text.rstrip(f"{separator} \n")):
                continue
            width = _width(text, separator)
            if width >= len(header) >= _width(filled, separator):
                numbers.append(number)
                body.write(text.encode())
            elif text.endswith("\n") or width > len(header):
                raise OtkError(f"has {width} cells, but the header {len(header)}.", name, number)
        if not numbers:
            raise OtkError("has a header, but no rows yet.", name)
        body.seek(0)
        try:
            cells = pandas.read_csv(
                body,
                sep=separator,
                header=None,
                usecols=list(places),
                dtype=object,
                na_filter=False,
                skipinitialspace=True,
            ).set_axis(numbers)
        except ValueError:
            raise OtkError("has a quotation mark that is never closed; remove it.", name) from None
    found = {title: _read(cells[at], readers[title], name) for at, title in places.items()}
    return pandas.DataFrame(found | {t: read("") for t, read in readers.items() if t not in found})


def _read(cells: "pandas.Series[Any]", reader: Reader, name: str) -> "pandas.Series[Any]":
    values = {}
    for cell in cells.unique():
        try:
            values[cell] = reader(from_text(cell.strip()))
        except ValueError as error:
            raise OtkError(str(error), name, int((cells == cell).idxmax())) from None
    return cells.map(values)


def _lines(source: AnyPath | pandas.DataFrame, name: str) -> Iterator[str]:
    if isinstance(source, pandas.DataFrame):
        yield from io.StringIO(source.to_csv(index=False), newline=None)
        return
    if not isinstance(source, str | PathLike):
        raise OtkError(f"cannot use a {type(source).__name__} here; give a file or a data frame.")
    try:
        with Path(source).open(encoding="utf-8-sig") as file:
            yield from file
    except OSError as error:
        raise OtkError(f"cannot be read: {error.strerror}.", name) from None
    except UnicodeDecodeError:
        raise OtkError("is not UTF-8 text; save it as CSV in UTF-8.", name) from None


def _width(line: str, separator: str) -> int:
    """Count a line's cells. Every other piece between quotes is outside a quoted cell."""
    return sum(piece.count(separator) for piece in line.split('"')[::2]) + 1
