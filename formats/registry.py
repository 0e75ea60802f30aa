"""Every format that otk reads or writes. Reading, writing and help all draw on this one list."""

import re
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from otk.errors import OtkError
from otk.files import AnyPath
from otk.formats import native, theory, words
from otk.formats.losses import PRAAT, Part, parts_of
from otk.formats.praat import binary, suite, text_writer
from otk.formats.source import Reader, Writer
from otk.formats.tables import apriori, long, recognition, writing
from otk.model.data import Data
from otk.model.grammar import Grammar


@dataclass(frozen=True)
class Format:
    """`name` is what `--to` calls it, and `suffixes` choose it where `--to` is not given.

    It `keeps` these parts of a grammar besides the tableaux. With `data_apart`, a grammar's data
    usually go in a second file. An `encoding` is the one that its program expects, if not UTF-8.
    """

    name: str
    read: Reader | None
    write: Writer | None
    suffixes: tuple[str, ...] = ()
    keeps: tuple[Part, ...] = ()
    data_apart: bool = False
    encoding: str | None = None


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
    _table("otsoft", write=writing.otsoft, encoding="Windows-1252"),
    _table("othelp", write=writing.othelp),
    _table("maxent-tool", write=writing.maxent_tool, encoding="Latin-1"),
    _table("spot", write=writing.spot),
    _table("hgr", write=writing.hgr),
    _table("prickett", write=writing.prickett),
    _valued("softstress", write=writing.softstress),
    Format("long", None, long.write, keeps=(Part.SPEAKERS, Part.GROUPS, Part.RATINGS)),
    Format("otsoft-apriori", None, apriori.write, keeps=tuple(Part)),
    Format("list", words.read, words.write),
)
READERS = tuple(dict.fromkeys(format.read for format in FORMATS if format.read))
WRITABLE = {format.name: format for format in FORMATS if format.write}
DEFAULT = WRITABLE["praat"]

# Praat's files go by any name, so it is the extensions that promise something else that are listed.
_FOREIGN = re.compile(
    r"\.(docx?|rtf|od[tsp]|pages|numbers|pptx?|xls[mb]?|pdf|tex|html?|md|xml|ya?ml|png|jpe?g|gif"
    r"|tiff?|svg|eps|dot|zip|gz|rds|rdata|py|toml)"
)
_TABBED = ("otsoft", "othelp", "maxent-tool", "spot", "hgr", "otsoft-apriori", "list")
_RESERVED = {
    ".json": ("otk",),
    ".xlsx": ("xlsx", "xlsx-values"),
    ".csv": ("csv", "csv-values", "prickett", "softstress", "long", "list"),
    ".tsv": _TABBED,
}


def check_name(path: AnyPath) -> None:
    """Refuse an extension that no format of grammars or data lives up to."""
    if _FOREIGN.fullmatch(suffix := Path(path).suffix.lower()):
        raise OtkError(
            f"otk cannot write a grammar or data as {suffix}; name a .json, .csv, .xlsx or .txt "
            "file. For a paper, use --table or --plot.",
            path,
        )


def choose(path: AnyPath, to: str | None = None, content: Grammar | Data | None = None) -> Format:
    """Return the format called `to`, or else the one that goes with the file's suffix.

    Where two share a suffix, the second is for a grammar that has values to keep and no data.
    """
    check_name(path)
    suffix = Path(path).suffix.lower()
    if to and to.lower() not in WRITABLE:
        raise OtkError(f'unknown format "{to}"; choose from {", ".join(WRITABLE)}.')
    fitting = [format for format in FORMATS if suffix in format.suffixes] or [DEFAULT]
    bare = isinstance(content, Grammar) and content.data is None
    valued = bare and {Part.VALUES, Part.FRAMEWORK} & set(parts_of(content))
    format = WRITABLE[to.lower()] if to else fitting[-1 if valued else 0]
    if format.name not in _RESERVED.get(suffix, WRITABLE):
        raise OtkError(
            f"the format {format.name} makes no {suffix} file; choose another extension, or "
            f"convert with --to {_RESERVED[suffix][0]}.",
            path,
        )
    return format
