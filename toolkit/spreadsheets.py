"""Keeping users' text from running as a formula when a table is opened in a spreadsheet."""

import re

_FORMULA = re.compile(r"'*\s*[=+\-@]")


def as_text(text: str) -> str:
    """Put an apostrophe before text such as `=ta` or `-voice`. Numbers must not pass through."""
    return f"'{text}" if _FORMULA.match(text) else text


def from_text(cell: str) -> str:
    """Undo `as_text`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
