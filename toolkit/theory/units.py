"""A candidate is a row of units, each with an input symbol, an output symbol and its prosody."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

Labels = frozenset[str]
Word = tuple[str, ...]  # of symbols

# The labels that patterns can name. `syllable` is on just one unit of each syllable, its peak.
STRESS = frozenset({"stressed", "main"})
FEET = frozenset({"footed", "mainfoot"})
ROLES = frozenset({"onset", "nucleus", "coda"})
LABELS = STRESS | FEET | ROLES | {"parsed", "syllable"}

# The labels of the units that stand first or last in a foot or a syllable.
OPENS_FOOT, CLOSES_FOOT, OPENS_SYLLABLE, CLOSES_SYLLABLE = "(", ")", ".<", ">."
WHOLE_SYLLABLE = frozenset({"parsed", "syllable", "nucleus", OPENS_SYLLABLE, CLOSES_SYLLABLE})

LONGEST_WORD = 100
MOST_CANDIDATES = 2_000_000


class Unit(NamedTuple):
    """An inserted unit has an empty input, and a deleted one an empty output."""

    input: str
    output: str
    labels: Labels = frozenset()


Row = tuple[Unit, ...]
PADDING = Unit("", "")


@dataclass(frozen=True)
class Rows:
    """Many candidates, as a (candidates, places) `table` of positions in `units`.

    The first unit is `PADDING`, which fills the shorter rows.
    """

    units: tuple[Unit, ...]
    table: NDArray[np.int32]

    @classmethod
    def of(cls, rows: Sequence[Row]) -> Self:
        numbers = {PADDING: 0}
        table = np.zeros((len(rows), max([1, *map(len, rows)])), np.int32)
        for line, row in zip(table, rows, strict=True):
            line[: len(row)] = [numbers.setdefault(unit, len(numbers)) for unit in row]
        return cls(tuple(numbers), table)

    def __len__(self) -> int:
        return len(self.table)

    def row(self, number: int) -> Row:
        return tuple(self.units[u] for u in self.table[number].tolist() if u)

    def take(self, numbers: Iterable[int] | NDArray[Any]) -> Self:
        return type(self)(self.units, self.table[np.fromiter(numbers, np.intp)])

    def having(self, label: str) -> NDArray[np.bool_]:
        return np.array([label in unit.labels for unit in self.units])[self.table]

    def joined(self, piece: Callable[[Unit], str]) -> list[str]:
        """Return each row as the text of its units' pieces."""
        pieces = np.array(["", *map(piece, self.units[1:])], object)
        return list(map("".join, pieces[self.table].tolist()))
