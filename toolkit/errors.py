"""The one exception that otk raises for bad input, and help in wording it."""

import difflib
from collections.abc import Iterable
from os import PathLike


class OtkError(ValueError):
    """Bad input or usage. The message gives the cause and the fix, after the file and line."""

    def __init__(
        self, cause: str, file: str | PathLike[str] | None = None, line: int | None = None
    ) -> None:
        super().__init__(cause, file, line)
        self.cause, self.file, self.line = cause, file, line

    def __str__(self) -> str:
        if not self.file:
            return self.cause
        return f"{self.file}{f':{self.line}' if self.line else ''}: {self.cause}"


def nearest(text: str, options: Iterable[str], count: int = 3) -> str:
    """Quote the options most like `text`, for a message about a name that was not found."""
    matches = difflib.get_close_matches(text[:200], dict.fromkeys(options), count, cutoff=0)
    return ", ".join(f'"{match}"' for match in matches)
