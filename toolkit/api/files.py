"""Reading, describing and writing files."""

import filecmp
import tempfile
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, Unpack, cast, overload

from otk.api.keywords import keywords
from otk.api.loading import LoadingKeywords, Reading, Values, load
from otk.errors import OtkError
from otk.files import AnyPath, replacing
from otk.formats import source, write
from otk.formats.description import Info
from otk.formats.hints import TITLES
from otk.formats.losses import Part, parts_of
from otk.formats.registry import choose
from otk.formats.source import is_readable
from otk.model.data import Data
from otk.model.grammar import Grammar

if TYPE_CHECKING:
    import pandas

Readable: TypeAlias = "AnyPath | pandas.DataFrame"

_FOR_GRAMMARS = ("apriori", "fixed", "without", *Values.declared())


@overload
def read(path: Readable, kind: type[Grammar], **options: Unpack[LoadingKeywords]) -> Grammar: ...
@overload
def read(path: Readable, kind: type[Data], **options: Unpack[LoadingKeywords]) -> Data: ...
@overload
def read(path: Readable, **options: Unpack[LoadingKeywords]) -> Any: ...
@keywords(Values, Reading)
def read(
    path: Readable,
    kind: type[Grammar | Data] | None = None,
    **options: Unpack[LoadingKeywords],
) -> Grammar | Data:
    """Read a grammar or data from a file in any format, or from a data frame.

    A file with both gives a grammar whose `.data` are the data. `kind`, if given, is what the file
    must hold. `object` picks among several grammars or sets of data in one file. The `options` are
    those of every function that reads, such as `ignore`, `encoding`, `apriori` and `initial`.
    """
    content = contents_of(path, None, options).content
    if kind is Grammar:
        return Reading().grammar(cast(Grammar, content), serial=True)  # which refuses data
    if kind is not Data or isinstance(content, Data):
        return content
    if content.data is None:
        cause = "holds a grammar, but no data. Are the files swapped? The data come second."
        raise OtkError(cause, content.source)
    return content.data


@keywords(Values, Reading)
def info(path: Readable, **options: Unpack[LoadingKeywords]) -> Info:
    """Say what a file or a data frame holds, and what role each column of a table has."""
    found = contents_of(path, None, options)
    content = found.content
    grammar, data = (content, content.data) if isinstance(content, Grammar) else (None, content)
    return Info(content.source, found.format, grammar, data, found.columns, found.chart)


def contents_of(
    given: "Readable | Grammar | Data",
    data: "Readable | Data | None",
    options: Mapping[str, Any],
) -> source.Contents:
    """Read a file with the options applied, and with the `data` of a second file, if any."""
    reading = Reading.among(options)
    if is_readable(given):
        found = reading.recognise(given)
    else:
        found = source.Contents("", reading.open(given))
    beside = found.content if isinstance(found.content, Grammar) else None
    parts = [found.content, *([] if data is None else [reading.open(data, beside)])]
    if found.format:
        reading.check_met()
    if isinstance(parts[0], Data) and data is None:
        for name in (name for name in _FOR_GRAMMARS if options.get(name) not in (None, (), [])):
            raise OtkError(f"holds data, but --{name} needs a grammar.", parts[0].source)
        substring = reading.match == "substring" and len(parts[0].columns) == 1
        return replace(found, content=replace(parts[0], substring=True) if substring else parts[0])
    rest = {name: value for name, value in options.items() if name not in (*TITLES, "object")}
    grammar, attested = load(cast(Grammar, parts[0]), *parts[1:], serial=True, **rest)
    return replace(found, content=replace(grammar, data=attested))


def check_savable(grammar: Grammar, path: AnyPath | None) -> None:
    """Refuse, before the work is done, an output that could not keep the learned grammar."""
    if path is None:
        return
    learned = replace(grammar.without_strings().with_values([0.0] * len(grammar.names)), data=None)
    format = choose(path, content=learned)
    assert format.write
    with source.blaming(path):
        for part in {Part.VALUES, Part.FIXED} & set(parts_of(learned)) - set(format.keeps):
            raise OtkError(f"this format has no place for {part}; name a .json or .txt file.")
        format.write(learned)


def write_new(files: Mapping[str, Grammar | Data | str], folder: Path) -> None:
    """Write files into `folder`: all, or none if one is there with other content."""
    if folder.exists() and not folder.is_dir():
        raise OtkError("is a file; name a folder to write into.", folder)
    with tempfile.TemporaryDirectory() as scratch:
        for name in (name for name in files if (folder / name).exists()):
            _write(files[name], Path(scratch, name))
            if not filecmp.cmp(Path(scratch, name), folder / name, shallow=False):
                cause = "exists with other content; move it, or write to another folder."
                raise OtkError(cause, folder / name)
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        if not (folder / name).exists():
            _write(content, folder / name)


def _write(content: Grammar | Data | str, path: Path) -> None:
    if isinstance(content, str):
        with replacing(path) as scratch:
            scratch.write_text(content, "utf-8")
    else:
        write(content, path)
