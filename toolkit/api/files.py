"""Reading, describing and writing files."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeAlias, overload

from otk.api.loading import Reading, Values, load
from otk.errors import OtkError
from otk.files import AnyPath
from otk.formats import write
from otk.formats.losses import Part, parts_of
from otk.formats.registry import choose
from otk.formats.source import blaming
from otk.model.data import Data
from otk.model.grammar import Grammar

if TYPE_CHECKING:
    import pandas

__all__ = ["check_savable", "read", "write"]

Readable: TypeAlias = "AnyPath | pandas.DataFrame"
Label: TypeAlias = str | int | None

_FOR_GRAMMARS = ("apriori", "fixed", "without", *Values.declared())


@overload
def read(
    path: Readable, kind: type[Grammar], *, column: Label = None, **options: Any
) -> Grammar: ...
@overload
def read(path: Readable, kind: type[Data], *, column: Label = None, **options: Any) -> Data: ...
@overload
def read(path: Readable, *, column: Label = None, **options: Any) -> Any: ...
def read(
    path: Readable,
    kind: type[Grammar | Data] | None = None,
    *,
    column: Label = None,
    **options: Any,
) -> Grammar | Data:
    """Read a grammar or data from a file in any format, or from a data frame.

    A file with both gives a grammar whose `.data` are the data. `kind`, if given, is what the file
    must hold. `column` picks, by label or by number from 1, one of several columns of a Praat
    Distributions, or of several sets of data in a Collection. The `options` are those of every
    function that reads, such as `ignore`, `frequency`, `encoding`, `apriori` and `initial`.
    """
    reading = Reading.of(Values.split(options)[1])
    content = reading.open(path)
    if isinstance(content, Grammar):
        grammar, data = load(content, **options)
        content = replace(grammar, data=data)
    elif kind is Grammar:
        cause = "reads as data, not a grammar. Are the files swapped? The grammar comes first."
        raise OtkError(cause, content.source)
    elif needless := [name for name in _FOR_GRAMMARS if options.get(name) not in (None, (), [])]:
        raise OtkError(f"holds data, but --{needless[0]} needs a grammar.", content.source)
    elif reading.match == "substring":
        content = replace(content, substring=True)
    content = content if column is None else _column(content, column)
    if kind is not Data or isinstance(content, Data):
        return content
    if content.data is None:
        cause = "holds a grammar, but no data. Are the files swapped? The data come second."
        raise OtkError(cause, content.source)
    return content.data


def _column(content: Grammar | Data, column: str | int) -> Grammar | Data:
    if isinstance(content, Data):
        return content.column(column)
    if content.data is None:
        raise OtkError("has no data to choose a column from.", content.source)
    return replace(content, data=content.data.column(column))


def check_savable(grammar: Grammar, path: AnyPath | None) -> None:
    """Refuse, before the work is done, an output that could not keep the learned grammar."""
    if path is None:
        return
    learned = replace(grammar.with_values([0.0] * len(grammar.names)), data=None)
    format = choose(path, content=learned)
    assert format.write
    with blaming(path):
        for part in {Part.VALUES, Part.FIXED} & set(parts_of(learned)) - set(format.keeps):
            raise OtkError(f"this format has no place for {part}; name a .json or .txt file.")
        format.write(learned)
