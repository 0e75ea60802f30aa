"""What is unclear about a table, gathered into one message with the options that settle it."""

import re

from otk.formats.source import Source

_SHOWN = 30


def quoted(name: str, place: str = "") -> str:
    """Quote a name for every shell. If one would alter it, its `place` stands for it."""
    return f'"{place if place and not re.fullmatch(_SAFE, name) else name}"'


_SAFE = r'[^"“”„$`\\!%\n\0]{1,60}%?'


class Doubts:
    def __init__(self, source: Source) -> None:
        self.source, self.found = source, list[tuple[int, str]]()

    def add(self, line: int, doubt: str) -> None:
        self.found.append((line, doubt))

    def row(self, line: int, doubt: str, label: str = "", candidate: bool = False) -> None:
        """Ask about a row, which can be left out, and may be a `candidate`."""
        name = quoted(label, f"line {line}")
        keep = f", or --keep {name} if it is a candidate" * candidate
        self.add(line, f"{doubt}. Add --ignore {name} to leave it out{keep}.")

    def ask(self) -> None:
        found = sorted(self.found, key=lambda doubt: doubt[0])
        if len(found) == 1:
            raise self.source.error(found[0][1], found[0][0])
        if found:
            lines = [f"\n  Line {line}: {doubt}" for line, doubt in found[:_SHOWN]]
            first = f", of which these are the first {_SHOWN}" * (len(found) > _SHOWN)
            raise self.source.error(f"{len(found):,} things are unclear{first}.{''.join(lines)}")
