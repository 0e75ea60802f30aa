"""One `read` and one `write` for every format. A file is recognised by its content."""

from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, overload

from otk.errors import OtkError
from otk.files import AnyPath, replacing
from otk.formats import tables, words
from otk.formats.hints import Hints
from otk.formats.praat import binary, objects, suite, text_writer
from otk.formats.source import Reading, Source, Writer, blaming
from otk.model.data import Data
from otk.model.grammar import Grammar

Column = str | int | None

WRITERS: dict[str, Writer] = {
    "praat": text_writer.write,
    "praat-short": partial(text_writer.write, short=True),
    "praat-binary": binary.write,
    "suite": suite.write,
    "list": words.write,
    **tables.WRITERS,
}
TWO_FILES = ("praat", "praat-short", "praat-binary", "suite")  # usually keep their data apart
_BY_SUFFIX = {".csv": "csv", ".xlsx": "xlsx"}


@overload
def read(
    path: AnyPath, kind: type[Grammar], *, column: Column = None, apriori: AnyPath | None = None
) -> Grammar: ...
@overload
def read(path: AnyPath, kind: type[Data], *, column: Column = None) -> Data: ...
@overload
def read(path: AnyPath, *, column: Column = None, apriori: AnyPath | None = None) -> Any: ...
def read(
    path: AnyPath,
    kind: type[Grammar | Data] | None = None,
    *,
    column: Column = None,
    apriori: AnyPath | None = None,
) -> Grammar | Data:
    """Read a grammar or data. A file with both gives a grammar whose `.data` are the data.

    `kind`, if given, is what the file must hold. `column` picks, by label or by number from 1, one
    of several columns of a Distributions, or of several sets of data in a Collection. `apriori`
    names an OTSoft file of a priori rankings, which become fixed rankings.
    """
    reading = recognise(path, column, apriori)
    content = reading.content
    if kind is Grammar and not isinstance(content, Grammar):
        cause = f"reads as data ({reading.format}), not a grammar. Are the files swapped? "
        raise OtkError(cause + "The grammar comes first.", path)
    if kind is Data and isinstance(content, Grammar):
        if content.data is None:
            cause = f"holds a grammar ({reading.format}), but no data. Are the files swapped? "
            raise OtkError(cause + "The data come second.", path)
        return content.data
    return content


def recognise(
    path: AnyPath, column: Column = None, apriori: AnyPath | None = None, hints: Hints | None = None
) -> Reading:
    """Read a file as `read` does, and name its format too."""
    source = replace(Source.open(path), hints=hints or Hints())
    with blaming(path):
        reading = _reading(source)
        content = reading.content if column is None else _choose(reading.content, column)
        if apriori is not None:
            if not isinstance(content, Grammar):
                raise OtkError("holds data, but a priori rankings need a grammar.")
            content = with_apriori(content, apriori, source.hints)
    return Reading(reading.format, content)


def with_apriori(grammar: Grammar, path: AnyPath, hints: Hints) -> Grammar:
    """Add the rankings in an OTSoft file of a priori rankings."""
    return tables.with_apriori(grammar, replace(Source.open(path), hints=hints))


def _reading(source: Source) -> Reading:
    workbook = source.raw.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0"))
    praat = None if workbook else binary.read(source) or suite.read(source)
    return praat or tables.read(source) or words.read(source)


def _choose(content: Grammar | Data, column: str | int) -> Grammar | Data:
    if isinstance(content, Data):
        return content.column(column)
    if content.data is None:
        raise OtkError("has no data to choose a column from.")
    return replace(content, data=content.data.column(column))


def write(
    content: Grammar | Data,
    path: AnyPath,
    to: str | None = None,
    *,
    data_path: AnyPath | None = None,
) -> None:
    """Save a grammar or data in the format `to`: by default Praat text, or .csv or .xlsx by name.

    A grammar's data go to `data_path` if that is given, and otherwise into the same file, which
    for Praat is then a Collection. Nothing is written unless all of it can be.
    """
    to = format_for(path, to)
    with blaming(path):
        if data_path is None:
            files = {path: encode(content, to)}
        elif Path(path).resolve() == Path(data_path).resolve():
            raise OtkError("is named for both the grammar and the data; give each its own file.")
        else:
            grammar, data = split(content, to)
            by_name = format_for(data_path) != "praat" or to not in TWO_FILES
            data_format = format_for(data_path) if by_name else to
            files = {path: encode(grammar, to), data_path: encode(data, data_format)}
    with ExitStack() as stack:
        for target, encoded in files.items():
            stack.enter_context(replacing(target)).write_bytes(encoded)


def split(content: Grammar | Data, to: str) -> tuple[Grammar, Data]:
    """Part a grammar from its data, as two files in the format `to` would hold them."""
    if not isinstance(content, Grammar) or content.data is None:
        raise OtkError("a second file needs both a grammar and data, but there is only one.")
    objects.check_pairs(content)
    return replace(content, data=None), suite.overt_data(content) if to == "suite" else content.data


def format_for(path: AnyPath, to: str | None = None) -> str:
    """Return the format in which `write` would save this file."""
    name = (to or _BY_SUFFIX.get(Path(path).suffix.lower(), "praat")).lower()
    if name not in WRITERS:
        raise OtkError(f'unknown format "{to}"; choose from {", ".join(WRITERS)}.')
    return name


def encode(content: Grammar | Data, to: str = "praat") -> bytes:
    """Return the bytes of a file in the format `to`."""
    if not isinstance(content, Grammar | Data):
        raise OtkError("only a grammar or data can be saved; for a result, pass its .grammar.")
    return WRITERS[format_for("", to)](content)
