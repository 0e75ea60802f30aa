"""What a user can tell otk about how to read a file."""

import codecs
from dataclasses import dataclass
from functools import cached_property

from otk.choices import Choice
from otk.errors import OtkError
from otk.options import Kind, Options, choice, option, text, texts

PANEL = "Reading files"
TITLES = ("ignore", "keep", "frequency", "sheet")  # the options that name a part of a table


class Minus(Choice):
    VIOLATIONS = "violations"
    REWARDS = "rewards"


def _encoding(_: str, name: object) -> str:
    try:
        "".encode(str(name))
    except (LookupError, ValueError):
        cause = f'there is no encoding "{name}"; some are mac-roman, latin-1 and shift-jis.'
        raise OtkError(cause) from None
    return codecs.lookup(str(name)).name


@dataclass(frozen=True)
class Hints(Options):
    ignore: tuple[str, ...] = option(
        (), "Leave out the column or row with this title. May be repeated.", texts("TITLE"), PANEL
    )
    frequency: str | None = option(
        None, "The title of the column that holds the frequencies.", text("TITLE"), PANEL
    )
    keep: tuple[str, ...] = option(
        (), "Take a doubtful column as a constraint, or row as a candidate.", texts("TITLE"), PANEL
    )
    minus: str | None = option(
        None, "What the negative marks in a table stand for.", choice(Minus), PANEL
    )
    sheet: str | None = option(None, "The sheet of a workbook to read.", text("NAME"), PANEL)
    encoding: str | None = option(
        None,
        "The encoding of text that is not Unicode, such as mac-roman.",
        Kind(_encoding, str, "NAME"),
        PANEL,
    )
    without: tuple[str, ...] = option(
        (), "Leave out this constraint. May be repeated.", texts("NAME"), PANEL
    )

    @cached_property
    def met(self) -> set[str]:
        """The titles given here that some file has turned out to have."""
        return set()

    def check_met(self) -> None:
        """Once all the files are read, refuse a title that none of them had."""
        for name in TITLES:
            given = getattr(self, name) or ()
            for title in sorted(set([given] if isinstance(given, str) else given) - self.met):
                raise OtkError(
                    f'--{name} names "{title}", but no table has that title; `otk info FILE` '
                    "lists a table's columns."
                )
