"""Praat's text files as a stream of numbers, "strings" and <names>.

Labels and layout mean nothing to Praat, so this serves long and short files alike. Where Praat
would drop part of a number, the scanner reads all of it or refuses it.

So `1,000` and `12abc`, which Praat reads as 1 and 12, are refused. `.5` and a typographic minus,
which Praat skips, are read with a note. Both programs read `1/4`, `50%` and `-`.
"""

import logging
import math
import re
from typing import Literal

from otk.errors import OtkError
from otk.formats.source import Source, Tally, as_name

Kind = Literal["string", "name", "number", "end"]

_TOKEN = re.compile(
    r"""\s*+(?:
      (?P<string>"[^"]*+"(?:"[^"]*+")*|["“”])
    | (?P<name><\S*)
    | (?P<number>(?!->)(?:[-+−]|\.?[0-9])[^\s!]*)
    | (?P<end>\Z)
    | ![^\n]* | \S+
    )""",
    re.VERBOSE,
)
_DECIMAL = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_NUMBER = re.compile(rf"({_DECIMAL})(?:/({_DECIMAL})|(%))?[,;]?")
_DECIMAL_COMMA = re.compile(r"[-+]?(?:0,[0-9]+|[0-9]+,(?:[0-9]{1,2}|[0-9]{4,}))")


class Scanner:
    """Stands at one token of some `kind`, from `start` to `end` in the text."""

    kind: Kind

    def __init__(self, source: Source, text: str, position: int = 0) -> None:
        self.source, self.text = source, text
        self.tally = Tally(source)
        self._counted = (0, 1)
        self._noted = False
        self.seek(position)

    def seek(self, position: int) -> None:
        """Move to the first token from `position` on, past labels and comments."""
        self.previous = position
        for token in _TOKEN.finditer(self.text, position):
            if token.lastgroup:
                break
        self.kind = token.lastgroup  # type: ignore[assignment]
        self.start, self.end = token.span(self.kind)

    @property
    def token(self) -> str:
        return self.text[self.start : self.end]

    @property
    def label(self) -> str:
        """The words that were skipped on the way to this token."""
        return self.text[self.previous : self.start]

    @property
    def line(self) -> int:
        position = self.previous if self.kind == "end" else self.start
        known, line = self._counted if position >= self._counted[0] else (0, 1)
        self._counted = position, line + self.text.count("\n", known, position)
        return self._counted[1]

    def error(self, cause: str, line: int | None = None) -> OtkError:
        return self.source.error(cause, line or self.line)

    def note_difference(self, what: str, line: int) -> None:
        """Say, once for a file, that Praat would not read what its author meant."""
        if not self._noted:
            self._noted = True
            logging.getLogger("otk").info("%s", self.error(f"{what}, which Praat would not.", line))

    def expect(self, kind: Kind, what: str) -> None:
        if self.kind == kind:
            return
        found = "the file ends" if self.kind == "end" else f"found {self.token[:60]}"
        hint = " in straight double quotes" if kind == "string" else ""
        raise self.error(f"expected {what}{hint}, but {found}.")

    def string(self, what: str) -> str:
        self.expect("string", what)
        token = self.token
        if token in "“”":
            raise self.error(f'{what} has curly quotes; type straight ones (").')
        if token == '"':
            raise self.error(f"the quote that opens {what} is never closed.")
        if self.text[self.end : self.end + 1].strip():
            raise self.error(
                f"{what} needs a closing quote with a space after it; "
                'a quote inside it is written twice ("").'
            )
        self.seek(self.end)
        return as_name(token[1:-1].replace('""', '"'))

    def number(self, what: str) -> float:
        self.expect("number", what)
        token = self.token
        if len(token) < 10 and token.isascii() and token.isdigit():
            value = float(token)
        else:
            value = self._unusual(token, what)
        self.seek(self.end)
        return value

    def _unusual(self, token: str, what: str) -> float:
        text = token.replace("−", "-")
        if _DECIMAL_COMMA.fullmatch(text):
            text = text.replace(",", ".")
        value = math.nan
        if text == "-":
            value = 0
        elif len(text) < 400 and (parts := _NUMBER.fullmatch(text)):
            divisor = 100 if parts[3] else float(parts[2] or 1)
            value = float(parts[1]) / divisor if divisor else math.nan
        if not math.isfinite(value):
            raise self.error(
                f"{what} is {token[:60]}, which is not a clear number; write it as in 1000 or 0.75."
            )
        if text != token or text.lstrip("+-").startswith("."):
            self.note_difference(f"read {token} as {value:g}", self.line)
        return value

    def count(self, what: str, least: int = 0) -> int:
        """Read how many of `what` follow. Nothing is allocated on its word."""
        line = self.line
        value = self.number(f"the number of {what}")
        if value < least or value != int(value):
            cause = f"the number of {what} is {value:g}; it must be a whole number from {least} up."
            raise self.error(cause, line)
        if value > len(self.text):
            cause = f"the number of {what} is given as {value:.0f}, far more than are listed."
            raise self.error(cause, line)
        return int(value)

    def numbers(self, what: str, most: int) -> list[float]:
        """Read the numbers that come next, up to `most` of them."""
        values: list[float] = []
        while self.kind == "number" and len(values) < most:
            values.append(self.number(what))
        return values
