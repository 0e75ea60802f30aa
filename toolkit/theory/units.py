"""A candidate is an input, an output and the pairs that correspond, kept as a row of units.

There is a unit for each output segment, in order, and one for each input segment that is deleted.
An input is a row too, of faithful units, so an output can serve as one.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import count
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

WEIGHTS = frozenset({"heavy", "light"})  # on every unit of a syllable, if the theory says which
COPY = "copy:"  # on a unit of a reduplicant
IN = "in:"  # before the name of each class of morphemes that the unit's input lies in
EPENTHETIC = IN  # on a unit that an earlier step of a derivation inserted
WAS = "was:"  # before each label of prosody that its input bore; alone, if the input had any

LONGEST_WORD = 100
MOST_CANDIDATES = 2_000_000


class Unit(NamedTuple):
    """An inserted unit has an empty input, and a deleted one an empty output.

    `morpheme` counts the input's morphemes from 1; it is 0 if the unit is inserted, or the input
    has no boundaries. `sources` are the places of its correspondents in the input, from 1, and
    `fused` the symbols of all but the first, whose morphemes and labels are in `fused_from`. A row
    in which segments keep their order, one to one, may do without sources. A `COPY` has no input,
    and its source is a place in the base's output.
    """

    input: str
    output: str
    labels: Labels = frozenset()
    morpheme: int = 0
    sources: tuple[int, ...] = ()
    fused: Word = ()
    fused_from: tuple[tuple[int, Labels], ...] = ()

    @property
    def pairs(self) -> "Row":
        """A unit for each of its correspondents."""
        if not self.fused:
            return (self,)
        own = frozenset(label for label in self.labels if not label.startswith((IN, WAS)))
        origins = self.fused_from or [(self.morpheme, self.labels)] * len(self.fused)
        others = (
            Unit(symbol, self.output, own | labels, morpheme, self.sources[k : k + 1])
            for k, (symbol, (morpheme, labels)) in enumerate(
                zip(self.fused, origins, strict=True), 1
            )
        )
        return Unit(*self[:4], self.sources[:1]), *others


Row = tuple[Unit, ...]
PADDING = Unit("", "")
Pair = tuple[str, str]  # the names of an input and a candidate


def plain(word: Word) -> Row:
    """Return a word with no structure as an input."""
    return tuple(Unit(symbol, symbol) for symbol in word)


def indexed(row: Row) -> Row:
    """Give a row its sources, if it has done without them."""
    if any(unit.sources for unit in row if unit.input):
        return row
    places = count(1)
    return tuple(unit._replace(sources=(next(places),)) if unit.input else unit for unit in row)


def morphemes_of(unit: Unit) -> set[int]:
    """An input with no boundaries is one morpheme, and an inserted unit is in none."""
    pairs = () if EPENTHETIC in unit.labels else unit.pairs
    return {pair.morpheme or 1 for pair in pairs if pair.input or COPY in pair.labels}


def as_input(row: Row, prosody: bool = True) -> Row:
    """Return what a candidate says as an input, with its morphemes and perhaps its prosody."""
    structured = prosody and any(prosody_in(unit.labels) for unit in row)
    return tuple(_faithful(unit, structured) for unit in row if unit.output)


@lru_cache(maxsize=4096)
def prosody_in(labels: Labels) -> Labels:
    return frozenset(label for label in labels if ":" not in label)


@lru_cache(maxsize=4096)
def _faithful(unit: Unit, structured: bool) -> Unit:
    before = [WAS + label for label in ["", *prosody_in(unit.labels)]] if structured else []
    labels = frozenset([*(label for label in unit.labels if label.startswith(IN)), *before])
    return Unit(unit.output, unit.output, labels, unit.morpheme)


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
