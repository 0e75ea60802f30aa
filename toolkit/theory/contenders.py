"""The exact search of an infinite GEN, a simplification of Riggle's (2004) contenders algorithm.

Partial candidates at the same point (the same place in the input, and the same state of GEN and of
every matcher) have the same futures. So one that another bounds can be dropped, and what remains
at the end are just the candidates that no other bounds.
"""

import graphlib
import heapq
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import cache
from itertools import count
from typing import Any, Self

from otk.errors import OtkError
from otk.theory.gen import Gen, Slot
from otk.theory.matching import Matcher
from otk.theory.units import PADDING, Row, Unit

CAP = "add a cap to [gen], as in max_insertions = 2, which makes the result approximate."

_WIDTH = 24  # All of a candidate's marks are kept in one integer, with this many bits for each.
_MOST_PARTIALS = 200_000
_MOST_TIES = 20_000

Point = tuple[int, int]  # the number of a joint state, and how much of a target has been spelled


@dataclass(eq=False, slots=True)
class _Partial:
    """All the partial candidates with the same marks at one point, by the steps that led there."""

    marks: int
    steps: list[tuple["_Partial", Unit]] = field(default_factory=list)


Frontier = dict[Point, list[_Partial]]
Arrival = tuple[int, Point, _Partial | None, Unit]


class ContenderSearch:
    """`constraints` holds the matchers of each. Inputs that begin alike share their work."""

    def __init__(self, gen: Gen, constraints: Sequence[Sequence[Matcher]]) -> None:
        self.gen = gen
        self.matchers = [matcher for own in constraints for matcher in own]
        self.shifts = [k * _WIDTH for k, own in enumerate(constraints) for _ in own]
        self.guards = sum(1 << (k + 1) * _WIDTH - 1 for k in range(len(constraints)))
        self.states: list[Any] = [(gen.start, tuple(m.start() for m in self.matchers))]
        self.numbers = {self.states[0]: 0}
        self.moves = cache(self._moves)
        self._begin("", lambda unit: "")

    def aimed_at(self, target: str, piece: Callable[[Unit], str]) -> Self:
        """Return a search among just the candidates whose units' pieces spell the `target`."""
        aimed = copy(self)
        aimed._begin(target, piece)
        return aimed

    def _begin(self, target: str, piece: Callable[[Unit], str]) -> None:
        self.target, self.piece = target, cache(piece)
        self.prefix: Row = ()
        # A target begins with a separator, which the first piece may lack.
        starts = [(0, (0, spelled), None, PADDING) for spelled in {0, len(target[:1])}]
        self.frontiers = [self._settle(starts, self.gen.insertions)]  # along the prefix

    def contenders(self, word: Row) -> list[Row]:
        """Return the candidates that no other bounds. Of those that look and fare alike, one."""
        while self.prefix != word[: len(self.prefix)]:
            self.prefix = self.prefix[:-1]
            self.frontiers.pop()
        for unit in word[len(self.prefix) :]:
            slot = self.gen.choices(unit)
            arrivals = [
                arrival
                for point, partials in self.frontiers[-1].items()
                for arrival in self._arrivals(point, partials, slot)
            ]
            self.frontiers.append(self._settle(arrivals, self.gen.insertions))
            self.prefix += (unit,)
        ends = [
            (partial.marks + last, (0, 0), partial, PADDING)
            for (state, spelled), partials in self.frontiers[-1].items()
            if spelled == len(self.target) and (last := self._last_marks(state)) is not None
            for partial in partials
        ]
        return _rows(self._settle(ends, ()).get((0, 0), []))

    def _settle(self, arrivals: Iterable[Arrival], insertions: Slot) -> Frontier:
        """Keep the arrivals that are not bounded, and all that can be made of them by inserting.

        They are taken in order of their marks, in which none can bound an earlier one.
        """
        frontier: Frontier = {}
        order, size = count(), 0
        queue = sorted((arrival[0], next(order), arrival) for arrival in arrivals)
        while queue:
            marks, point, before, unit = heapq.heappop(queue)[2]
            kept = frontier.setdefault(point, [])
            if not kept or kept[-1].marks != marks:
                if _is_bounded(marks, kept, self.guards):
                    continue
                if (size := size + len(kept) // 50 + 1) > _MOST_PARTIALS:
                    raise OtkError(f"too many candidates could win to find them all; {CAP}")
                kept.append(_Partial(marks))
                for arrival in self._arrivals(point, kept[-1:], insertions):
                    heapq.heappush(queue, (arrival[0], next(order), arrival))
            if before:
                kept[-1].steps.append((before, unit))
        return frontier

    def _arrivals(self, point: Point, partials: list[_Partial], slot: Slot) -> Iterable[Arrival]:
        state, spelled = point
        for unit, then, marks in self.moves(state, slot):
            if self.target.startswith(piece := self.piece(unit), spelled):
                for partial in partials:
                    yield partial.marks + marks, (then, spelled + len(piece)), partial, unit

    def _moves(self, state: int, slot: Slot) -> list[tuple[Unit, int, int]]:
        own, matched = self.states[state]
        moves = []
        for unit, then in self.gen.moves(own, slot):
            steps = [m.advance(s, unit) for m, s in zip(self.matchers, matched, strict=True)]
            joint = then, tuple(s for s, _ in steps)
            if self.numbers.setdefault(joint, len(self.states)) == len(self.states):
                self.states.append(joint)
            moves.append((unit, self.numbers[joint], self._packed(marks for _, marks in steps)))
        return moves

    def _last_marks(self, state: int) -> int | None:
        own, matched = self.states[state]
        if not self.gen.is_complete(own):
            return None
        return self._packed(
            bits.bit_count() for bits in map(Matcher.finish, self.matchers, matched)
        )

    def _packed(self, marks: Iterable[int]) -> int:
        return sum(number << shift for number, shift in zip(marks, self.shifts, strict=True))


def _is_bounded(marks: int, rivals: list[_Partial], guards: int) -> bool:
    """Subtract all counts at once. A count that is less than the rival's borrows its guard bit."""
    guarded = marks | guards
    for rival in reversed(rivals):  # noqa: SIM110 (this loop is most of the search's time)
        if (guarded - rival.marks) & guards == guards:
            return True
    return False


def _rows(winners: list[_Partial]) -> list[Row]:
    """Follow the steps back from the winners."""
    earlier: dict[_Partial, list[_Partial]] = {}
    waiting = list(winners)
    while waiting:
        if (partial := waiting.pop()) not in earlier:
            earlier[partial] = [before for before, _ in partial.steps]
            waiting += earlier[partial]
    try:
        order = list(graphlib.TopologicalSorter(earlier).static_order())
    except graphlib.CycleError as error:
        loop = error.args[1]
        free = {unit.output for p in loop for before, unit in p.steps if before in loop}
        raise OtkError(
            f"inserting {' and '.join(sorted(free))} earns no mark, so infinitely many candidates "
            f'tie; add a constraint such as Dep = "0>X", or {CAP}'
        ) from None
    rows: dict[_Partial, dict[object, Row]] = {}  # by what they look like
    for partial in order:
        own = rows.setdefault(partial, {} if partial.steps else {(): ()})
        for before, unit in partial.steps:
            for look, row in rows[before].items():
                longer = (look, unit.output, unit.labels) if unit.output else look
                own.setdefault(longer, row if unit == PADDING else (*row, unit))
        if len(own) > _MOST_TIES:
            raise OtkError(f"over {_MOST_TIES:,} candidates tie; add a constraint to part them.")
    return [row for winner in winners for row in rows[winner].values()]
