"""What a learner hears."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from otk.display import Displayable
from otk.errors import OtkError


@dataclass(frozen=True)
class Datum:
    """An output (an overt form or a full structure), its input if known, and its frequency.

    `tableau` is a position, for files that tie a frequency to one of several tableaux with the
    same input. `line` is where the file has it.
    """

    input: str | None
    output: str
    weight: float = 1.0
    tableau: int | None = field(default=None, compare=False)
    line: int | None = field(default=None, compare=False)


@dataclass(frozen=True, init=False)
class Data(Displayable):
    """Data in the order given. A bare string is an overt form, and a tuple is a `Datum`."""

    rows: tuple[Datum, ...]
    source: str = field(compare=False)

    def __init__(
        self,
        rows: Iterable[Datum | str | tuple[str, str] | tuple[str, str, float]],
        source: str = "",
    ) -> None:
        vars(self).update(rows=tuple(map(_datum, rows)), source=source)
        for row in self.rows:
            if not 0 <= row.weight < math.inf:
                cause = f'"{row.output}" has frequency {row.weight:g}; it must be 0 or more.'
                raise OtkError(cause, source, row.line)

    def __iter__(self) -> Iterator[Datum]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)


def _datum(row: Datum | str | tuple[str, str] | tuple[str, str, float]) -> Datum:
    if isinstance(row, Datum):
        return row
    return Datum(None, row) if isinstance(row, str) else Datum(*row)
