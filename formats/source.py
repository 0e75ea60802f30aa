"""What every format module is handed, and what it hands back."""

import logging
import math
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self, TypeGuard

from otk.errors import OtkError
from otk.files import AnyPath
from otk.formats.hints import Hints
from otk.model.data import Data
from otk.model.grammar import Grammar
from otk.model.letters import composed

if TYPE_CHECKING:
    import pandas

ZIP, OLD_OFFICE = b"PK\3\4", b"\xd0\xcf\x11\xe0"  # how such files begin
MAX_BYTES = 100_000_000
_USUAL_BYTES = 2**20
MAX_ROWS = 2_000_000  # candidates, or rows of data
MAX_MARKS = 30_000_000  # candidates times constraints
NOT_TEXT = "is not a text file that otk knows; save it as UTF-8, or name its --encoding."
_BREAK = re.compile(r"[\r\n]+")


@dataclass(frozen=True)
class Source:
    """A file being read, or else the `frame` that stands for one.

    If it is given as data, it is read `beside` their grammar.
    """

    name: str
    raw: bytes
    hints: Hints = field(default_factory=Hints)
    frame: "pandas.DataFrame | None" = None
    beside: Grammar | None = None

    @classmethod
    def open(cls, path: "AnyPath | pandas.DataFrame", hints: Hints | None = None) -> Self:
        hints = hints or Hints()
        if not isinstance(path, str | PathLike):
            return cls("data frame", b"", hints, path)
        try:
            with Path(path).open("rb") as file:
                raw = file.read(_USUAL_BYTES)  # a read reserves all that it asks for
                raw += file.read(MAX_BYTES) if len(raw) == _USUAL_BYTES else b""
        except OSError as error:
            raise OtkError(f"cannot be read: {error.strerror}.", path) from None
        if len(raw) > MAX_BYTES:
            raise OtkError(f"is larger than the limit of {MAX_BYTES // 10**6} MB.", path)
        return cls(str(path), raw, hints)

    @property
    def is_text(self) -> bool:
        """Whether it is anything but a workbook or a data frame."""
        return self.frame is None and not self.raw.startswith((ZIP, OLD_OFFICE))

    @cached_property
    def text(self) -> str:
        """The content with composed letters, no byte order mark, and line feeds as line ends."""
        from charset_normalizer import from_bytes

        if not self.is_text:
            return ""

        # Its guessing takes some IPA in UTF-8 for Windows text. Given one character to judge by,
        # it returns the first of these encodings that decodes the whole file.
        other = self.hints.encoding or "cp1252"
        match = from_bytes(
            self.raw,
            steps=1,
            chunk_size=1,
            threshold=math.inf,
            cp_isolation=[other] if other.startswith("utf-16") else ["utf_8", "utf_16", other],
            preemptive_behaviour=False,
            enable_fallback=False,
        ).best()
        if match is None:
            raise self.error(NOT_TEXT)
        if match.encoding == "cp1252" and not self.hints.encoding:
            self.note(
                "is not Unicode, and was read as Windows-1252. If letters look wrong, name the "
                "encoding, as in --encoding mac-roman."
            )
        text = composed(str(match))
        return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text

    def note(self, text: str) -> None:
        logging.getLogger("otk").info(f"{self.name}: {text}")

    def error(self, cause: str, line: int | None = None) -> OtkError:
        return OtkError(cause, self.name, line)

    def check_size(self, rows: int, constraints: int = 0, line: int | None = None) -> None:
        """Refuse, before it is built, a table past the limits."""
        if rows > MAX_ROWS:
            raise self.error(f"has more than the limit of {MAX_ROWS:,} rows.", line)
        if rows * constraints > MAX_MARKS:
            raise self.error(f"has more than the limit of {MAX_MARKS:,} violation counts.", line)


def is_readable(given: object) -> "TypeGuard[AnyPath | pandas.DataFrame]":
    """Whether it is a path or a data frame, without loading pandas to find out."""
    return isinstance(given, str | PathLike) or hasattr(given, "itertuples")


def as_name(text: str) -> str:
    """Return a name or form as otk keeps it: on one line, and with its letters composed."""
    return composed(_BREAK.sub(" ", text) if "\n" in text or "\r" in text else text)


@contextmanager
def blaming(path: AnyPath) -> Iterator[None]:
    """Put this file's name on any error that names none."""
    try:
        yield
    except OtkError as error:
        raise OtkError(error.cause, error.file or path, error.line) from None


class Tally:
    """Counts rows against the limit across all the lists in a file."""

    def __init__(self, source: Source) -> None:
        self.source, self.rows = source, 0

    def add(self, rows: int, line: int | None = None) -> None:
        self.rows += rows
        self.source.check_size(self.rows, line=line)


class Role(NamedTuple):
    """What a table's column was taken for. Columns are numbered from 1."""

    column: int
    title: str
    role: str


@dataclass(frozen=True)
class Contents:
    """What a file holds, and its `format` in words. Tableaux carry their frequencies in `.data`."""

    format: str
    content: Grammar | Data
    columns: tuple[Role, ...] = ()
    chart: dict[str, dict[str, str]] = field(default_factory=dict)  # a theory's features, by symbol


# A reader returns None for a file that is not of its format, and raises if it is but is broken.
Reader = Callable[[Source], Contents | None]
# A writer returns a whole file, or raises OtkError(cause) if its format cannot hold the content.
Writer = Callable[[Grammar | Data], bytes]
