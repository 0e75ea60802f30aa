"""One `read` and one `write` for every format. A file is recognised by its content."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, overload

from otk.errors import OtkError
from otk.files import AnyPath, replacing
from otk.formats import words
from otk.formats.praat import binary, text, text_writer
from otk.formats.source import Reader, Reading, Source, Writer
from otk.model.data import Data
from otk.model.grammar import Grammar


def _tables(source):  # type: ignore[no-untyped-def]
    try:
        from otk.formats.tables import read
    except ImportError:
        return None
    return read(source)


def _writers() -> dict[str, Writer]:
    try:
        from otk.formats.tables import WRITERS
    except ImportError:
        WRITERS = {}
    return {
        "praat": text_writer.write,
        "praat-short": partial(text_writer.write, short=True),
        "praat-binary": binary.write,
        "list": words.write,
        **WRITERS,
    }


@overload
def read(path: AnyPath, kind: type[Grammar], *, column: str | int | None = None) -> Grammar: ...
@overload
def read(path: AnyPath, kind: type[Data], *, column: str | int | None = None) -> Data: ...
@overload
def read(path: AnyPath, kind: None = None, *, column: str | int | None = None) -> Any: ...
def read(
    path: AnyPath, kind: type[Grammar | Data] | None = None, *, column: str | int | None = None
) -> Grammar | Data:
    """Read a grammar or data. A file with both gives a grammar whose `.data` are the data.

    `kind`, if given, is what the file must hold. `column` picks, by label or by number from 1, one
    of several columns of a Distributions, or one of several sets of data in a Collection.
    """
    reading = recognise(path, column)
    content = reading.content
    if kind is Grammar and not isinstance(content, Grammar):
        cause = f"holds data ({reading.format}), not a grammar. Are the files swapped? "
        raise OtkError(cause + "The grammar comes first.", path)
    if kind is Data and isinstance(content, Grammar):
        if content.data is None:
            cause = f"holds a grammar ({reading.format}), but no data. Are the files swapped? "
            raise OtkError(cause + "The data come second.", path)
        return content.data
    return content


def recognise(path: AnyPath, column: str | int | None = None) -> Reading:
    """Read a file, and say what its format is."""
    source = Source.open(path)
    readers: tuple[Reader, ...] = (binary.read, text.read, _tables)
    if source.raw.startswith(b"PK\3\4"):
        readers = (_tables,)
    try:
        reading = next(filter(None, (reader(source) for reader in readers)), None)
        reading = reading or words.read(source)
        return reading if column is None else replace(reading, content=_pick(reading, column))
    except OtkError as error:
        raise OtkError(error.cause, error.file or source.name, error.line) from None


def _pick(reading: Reading, column: str | int) -> Grammar | Data:
    content = reading.content
    if isinstance(content, Data):
        return content.column(column)
    if content.data is None:
        raise OtkError("has no data to choose a column from.")
    return replace(content, data=content.data.column(column))


def write(content: Grammar | Data, path: AnyPath, to: str | None = None) -> None:
    """Save a grammar or data in the format `to`: by default csv or xlsx by suffix, else Praat's."""
    try:
        encoded = encode(
            content, to or {".csv": "csv", ".xlsx": "xlsx"}.get(Path(path).suffix.lower(), "praat")
        )
    except OtkError as error:
        raise OtkError(error.cause, error.file or path, error.line) from None
    with replacing(path) as scratch:
        scratch.write_bytes(encoded)


def encode(content: Grammar | Data, to: str = "praat") -> bytes:
    """Return the bytes of a file in the format `to`."""
    return _writers()[to](content)
