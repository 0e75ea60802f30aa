"""Every format that otk reads or writes. Reading, writing and help all draw on this one list."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from otk.errors import OtkError
from otk.files import AnyPath
from otk.formats import native, theory, words
from otk.formats.losses import PRAAT, Part, parts_of
from otk.formats.praat import binary, suite, text_writer
from otk.formats.source import Reader, Writer
from otk.formats.tables import apriori, recognition, writing
from otk.model.data import Data
from otk.model.grammar import Grammar


@dataclass(frozen=True)
class Format:
    """`name` is what `--to` calls it, and `suffixes` choose it where `--to` is not given.

    It `keeps` these parts of a grammar besides the tableaux. With `data_apart`, a grammar's data
    usually go in a second file.
    """

    name: str
    read: Reader | None
    write: Writer | None
    suffixes: tuple[str, ...] = ()
    keeps: tuple[Part, ...] = ()
    data_apart: bool = False


_praat = partial(Format, keeps=PRAAT, data_apart=True)
_table = partial(Format, read=recognition.read)
_valued = partial(_table, keeps=(Part.VALUES, Part.FRAMEWORK))

# A file is offered to the readers in this order, so those that go by a signature come first.
FORMATS = (
    _praat("praat-binary", binary.read, binary.write),
    Format("otk", native.read, native.write, (".json",), tuple(Part)),
    Format("theory", theory.read, None, (".toml",)),
    _praat("praat", suite.read, text_writer.write),
    _praat("praat-short", suite.read, partial(text_writer.write, short=True)),
    _praat("suite", suite.read, suite.write, keeps=(Part.VALUES, Part.MORPHEMES)),
    _table("csv", write=writing.csv, suffixes=(".csv",), keeps=(Part.MORPHEMES,)),
    _table("xlsx", write=writing.xlsx, suffixes=(".xlsx",), keeps=(Part.MORPHEMES,)),
    _valued("csv-values", write=partial(writing.csv, values=True), suffixes=(".csv",)),
    _valued("xlsx-values", write=partial(writing.xlsx, values=True), suffixes=(".xlsx",)),
    _table("otsoft", write=writing.otsoft),
    _table("othelp", write=writing.othelp),
    _table("maxent-tool", write=writing.maxent_tool),
    _table("spot", write=writing.spot),
    _table("hgr", write=writing.hgr),
    _table("prickett", write=writing.prickett),
    _valued("softstress", write=writing.softstress),
    Format("otsoft-apriori", None, apriori.write, keeps=tuple(Part)),
    Format("list", words.read, words.write),
)
READERS = tuple(dict.fromkeys(format.read for format in FORMATS if format.read))
WRITABLE = {format.name: format for format in FORMATS if format.write}
DEFAULT = WRITABLE["praat"]


def choose(path: AnyPath, to: str | None = None, content: Grammar | Data | None = None) -> Format:
    """Return the format called `to`, or else the one that goes with the file's suffix.

    Where two share a suffix, the second is for a grammar that has values to keep and no data.
    """
    if to:
        if to.lower() not in WRITABLE:
            raise OtkError(f'unknown format "{to}"; choose from {", ".join(WRITABLE)}.')
        return WRITABLE[to.lower()]
    suffix = Path(path).suffix.lower()
    fitting = [format for format in FORMATS if suffix in format.suffixes] or [DEFAULT]
    if not fitting[0].write:
        raise OtkError(f"otk reads {suffix} files but cannot write one; try .json or .txt.", path)
    bare = isinstance(content, Grammar) and content.data is None
    valued = bare and {Part.VALUES, Part.FRAMEWORK} & set(parts_of(content))
    return fitting[-1 if valued else 0]
