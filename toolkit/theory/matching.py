"""Finding the stretches of a word that fit a pattern, in one pass and with no backtracking.

For each place in the pattern, a set of bits holds the stretches that have come that far: bit d
stands for the one that began d units ago. A step is only arithmetic, so the same code serves for
one candidate, with integers, and for all candidates at once, with arrays.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from otk.theory.patterns import BOUNDARY, END, GAP, START, Item, Pattern
from otk.theory.units import (
    CLOSES_FOOT,
    CLOSES_SYLLABLE,
    OPENS_FOOT,
    OPENS_SYLLABLE,
    PADDING,
    Rows,
    Unit,
    morphemes_of,
)

Bits = Any  # an integer, or an array of them
State = tuple[Bits, ...]  # the bits at each place, and last whether a syllable has just ended

_EDGES = (OPENS_SYLLABLE, OPENS_FOOT, CLOSES_FOOT, CLOSES_SYLLABLE)


class Matcher:
    def __init__(self, pattern: Pattern) -> None:
        self.pattern, self.items = pattern, pattern.items
        self.written = {item.text for item in self.items if not item.test}
        stops = [
            (k, item.text) for k, item in enumerate(self.items) if item.text in ("(", ")", GAP)
        ]
        self.within_foot = {
            place
            for (first, left), (last, right) in pairwise(stops)
            if (left, right) == ("(", ")")
            for place in range(first + 1, last + 1)
        }
        # A stretch that must end in a unit is complete as soon as that unit is read.
        self.is_prompt = bool(self.items[-1].test) and not self.items[-1].optional
        self.advance = cache(self._advance)

    def count(self, rows: Rows) -> NDArray[np.int64]:
        """Return the number of stretches that fit, in each candidate."""
        total = np.zeros(len(rows), np.int64)
        if any(further := [self._further(unit) for unit in rows.units]):
            total += np.array(further)[rows.table].sum(axis=1)
        for ended in self._scan(rows):
            total += np.bitwise_count(ended).astype(np.uint8, copy=False)
        return total

    def stretches(self, rows: Rows) -> Iterator[tuple[int, int, int]]:
        """Yield each candidate and stretch that fits, with its first place and the one after it."""
        seen = np.array([self._letter(unit)[0] for unit in rows.units])[rows.table]
        for place, ended in enumerate(self._scan(rows)):
            for row in np.flatnonzero(ended).tolist():
                before = [p for p, is_seen in enumerate(seen[row, :place].tolist()) if is_seen]
                bits, end = int(ended[row]), before[-1] + 1 if before else 0
                for age in range(bits.bit_length()):
                    if bits >> age & 1:
                        further = self._further(rows.units[rows.table[row, end - 1]])
                        yield from [(row, before[-age] if age else end, end)] * (1 + further)

    def _further(self, unit: Unit) -> int:
        """A pattern of one unit marks each pair that fits, and a fused unit has several."""
        test = self.items[0].test
        if not (unit.fused and test and len(self.items) == 1 and ">" in self.pattern.names):
            return 0
        return (sum(test(pair, pair.output) for pair in unit.pairs) - 1) * self._letter(unit)[-1]

    def _scan(self, rows: Rows) -> Iterator[Bits]:
        """Yield the stretches that end before each place, and those that end the word."""
        letters = np.array([self._letter(unit) for unit in rows.units]).T
        one = np.ones(len(rows), np.min_scalar_type(1 << rows.table.shape[1]))
        first, *later = (
            _boundaries(rows, letters[0]).T
            if BOUNDARY in self.written
            else [False] * (rows.table.shape[1] + 1)
        )
        state = self.start(one, first)
        for column, boundary in zip(rows.table.T, later, strict=True):
            places = column.astype(np.intp)
            letter = [fact.take(places) if fact.any() else False for fact in letters]
            state, ended = self._step(state, letter, boundary)
            yield ended
        yield self.finish(state)

    def _advance(self, state: State, unit: Unit) -> tuple[State, int]:
        """Read one unit of one candidate. Return the new state, and the marks earned."""
        (*alive, after_syllable), ended = self._step(state, self._letter(unit))
        if self.is_prompt:
            ended, alive[-1] = alive[-1], 0
        return (*alive, after_syllable), ended.bit_count() + self._further(unit)

    def read(self, state: State, unit: Unit) -> tuple[State, int, bool]:
        """Return the new state, the stretches that end before a unit, and whether it is seen."""
        letter = self._letter(unit)
        return *self._step(state, letter), letter[0]

    def start(self, one: Bits = 1, boundary: Bits = False) -> State:
        alive = self._skipping([one] + [one * 0] * len(self.items))
        return *self._edge(self._edge(alive, START, True), BOUNDARY, boundary), False

    def finish(self, state: State) -> Bits:
        return self._complete(self._edge(list(state[:-1]), END, True))

    def _letter(self, unit: Unit) -> tuple[bool, ...]:
        """Return all that matters of a unit: if it is seen, its edges, and the items it fits."""
        tier = self.pattern.tier
        seen = unit != PADDING and bool(unit.output or self.pattern.sees_deleted)
        seen = seen and (tier is None or tier.admits(unit))
        pairs = unit.pairs if seen else ()
        fits = (any(i.test and i.test(pair, pair.output) for pair in pairs) for i in self.items)
        return seen, *(edge in unit.labels for edge in _EDGES), *fits

    def _step(self, state: State, letter: Any, boundary: Bits = False) -> tuple[State, Bits]:
        """Read a unit and its edges. Return the new state, and the stretches that end before it."""
        *alive, after_syllable = state
        seen, opens_syllable, opens_foot, closes_foot, closes_syllable, *fits = letter
        unseen = seen ^ True
        alive = self._edge(alive, ".", opens_syllable & (after_syllable ^ True))
        alive = self._edge(alive, "(", opens_foot)
        ended = self._complete(alive) * seen
        moved = [(alive[0] & 1) * seen] + [alive[0] * 0] * len(self.items)
        for k, item in enumerate(self.items):
            if item.test:
                onward = k if item.repeated else k + 1
                moved[onward] = moved[onward] | alive[k] * fits[k] << 1
        alive = [new | old * unseen for new, old in zip(self._skipping(moved), alive, strict=True)]
        alive = self._edge(alive, BOUNDARY, boundary)
        alive = self._edge(self._edge(alive, ")", closes_foot), ".", closes_syllable)
        after_syllable = "." in self.written and closes_syllable | after_syllable & unseen
        return (*alive, after_syllable), ended

    def _edge(self, alive: list[Bits], edge: str, present: Bits) -> list[Bits]:
        """Pass an edge. A stretch may use it or ignore it, but must not leave a foot it fills."""
        if edge not in self.written:
            return alive
        stopped = self.within_foot if edge in "()" else ()
        after = [bits * (present ^ True) if k in stopped else bits for k, bits in enumerate(alive)]
        for k, item in enumerate(self.items):
            if item.text == edge and not item.test:
                after[k + 1] = after[k + 1] | alive[k] * present
        return self._skipping(after)

    def _skipping(self, alive: list[Bits]) -> list[Bits]:
        for k, item in enumerate(self.items):
            if item.optional:
                alive[k + 1] = alive[k + 1] | alive[k]
        return alive

    def _complete(self, alive: list[Bits]) -> Bits:
        """An empty stretch counts only where it is an edge."""
        return alive[-1] if self.written else alive[-1] >> 1 << 1


class WholeMatcher(Matcher):
    """A matcher that finds its stretches in finished candidates, by other means than a pattern."""

    def __init__(self, text: str, names: Iterable[str]) -> None:
        super().__init__(Pattern(text, (Item(text),), frozenset(names), whole=True))

    def count(self, rows: Rows) -> NDArray[np.int64]:
        marked = np.array([row for row, _, _ in self.stretches(rows)], np.int64)
        return np.bincount(marked, minlength=len(rows))


def _boundaries(rows: Rows, visible: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Return whether a morpheme begins or ends at the start of each row, and after each unit."""
    seen, owners = visible[rows.table], list(map(morphemes_of, rows.units))
    gaps = np.zeros((len(rows), seen.shape[1] + 1), bool)  # by how many seen units are before
    passed = seen.cumsum(axis=1)
    for morpheme in set().union(*owners):
        inside = seen & np.array([morpheme in own for own in owners])[rows.table]
        having = inside.any(axis=1).nonzero()[0]
        gaps[having, passed[having, inside[having].argmax(axis=1)] - 1] = True
        gaps[having, (passed * inside)[having].max(axis=1)] = True
    return np.column_stack([gaps[:, 0], np.take_along_axis(gaps, passed, axis=1) & seen])
