"""What a user can tell otk about how to read a file."""

from dataclasses import dataclass

from otk.options import Options, option, text, texts

PANEL = "Reading files"


@dataclass(frozen=True)
class Hints(Options):
    ignore: tuple[str, ...] = option(
        (), "Leave out the column or row with this title. May be repeated.", texts("TITLE"), PANEL
    )
    frequency: str | None = option(
        None, "The title of the column that holds the frequencies.", text("TITLE"), PANEL
    )
    encoding: str | None = option(
        None, "The encoding of text that is not Unicode, such as mac-roman.", text("NAME"), PANEL
    )
    without: tuple[str, ...] = option(
        (), "Leave out this constraint. May be repeated.", texts("NAME"), PANEL
    )
