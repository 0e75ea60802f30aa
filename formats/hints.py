"""What a user can tell otk about how to read a file."""

import codecs
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from otk.choices import Choice
from otk.errors import OtkError
from otk.model.titles import ROLES
from otk.options import Kind, Options, choice, option, text, texts

PANEL = "Reading files"
TITLES = ("ignore", "keep", "frequency", "sheet", "columns")  # these name a part of a table


class Minus(Choice):
    VIOLATIONS = "violations"
    REWARDS = "rewards"


class Decimal(Choice):
    POINT = "point"
    COMMA = "comma"


def _encoding(_: str, name: object) -> str:
    try:
        "".encode(str(name))
    except (LookupError, ValueError):
        cause = f'there is no encoding "{name}"; some are mac-roman, latin-1 and shift-jis.'
        raise OtkError(cause) from None
    return codecs.lookup(str(name)).name


def _columns(name: str, given: object) -> tuple[str, ...]:
    """Keep a mapping, or text such as `input=item,output=response`, as `ROLE=TITLE` each."""
    if isinstance(given, Mapping):
        given = [f"{role}={title}" for role, title in given.items()]
    parts = texts("").check(name, given)
    pairs = [pair.strip() for part in parts for pair in re.split(r",(?=[\w -]+=)", part)]
    found: dict[str, str] = {}
    for role, _, title in (map(str.strip, pair.partition("=")) for pair in pairs):
        if role not in ROLES or not title:
            raise OtkError(
                f'{name} cannot use "{role}"; write ROLE=TITLE, as in input=item,output=response. '
                f"The roles are {', '.join(ROLES)}."
            )
        if found.setdefault(role, title) != title:
            raise OtkError(f'{name} gives the role "{role}" to two columns; choose one.')
    return tuple(map("=".join, found.items()))


@dataclass(frozen=True)
class Hints(Options):
    columns: tuple[str, ...] = option(
        (),
        "The columns' roles, if their titles do not say, as in input=item,output=response.",
        Kind(_columns, list[str], "ROLE=TITLE,..."),
        PANEL,
    )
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
    decimal: str | None = option(
        None, "The sign before decimals, where 1.200 or 1,200 is unclear.", choice(Decimal), PANEL
    )
    sheet: str | None = option(None, "The sheet of a workbook to read.", text("NAME"), PANEL)
    object: str | None = option(
        None,
        "The grammar or data to take from a file that holds several, as in rich,casual.",
        text("NAME"),
        PANEL,
    )
    encoding: str | None = option(
        None,
        "The encoding of text that is not Unicode, such as mac-roman, or of a file for OTSoft.",
        Kind(_encoding, str, "NAME"),
        PANEL,
    )
    without: tuple[str, ...] = option(
        (), "Leave out this constraint. May be repeated.", texts("NAME"), PANEL
    )

    @cached_property
    def roles(self) -> dict[str, str]:
        """The title of the column that was named for each role."""
        pairs = [*self.columns, *([f"frequency={self.frequency}"] if self.frequency else [])]
        return dict(pair.split("=", 1) for pair in _columns("columns", pairs))

    @cached_property
    def met(self) -> set[str]:
        """The titles given here that some file has turned out to have."""
        return set()

    def check_met(self) -> None:
        """Once all the files are read, refuse a title that none of them had."""
        named = {name: getattr(self, name) or () for name in TITLES}
        for name, given in (named | {"columns": self.roles.values()}).items():
            for title in sorted(set([given] if isinstance(given, str) else given) - self.met):
                raise OtkError(
                    f'--{name} names "{title}", but no table has that title; `otk info FILE` '
                    "lists a table's columns."
                )
