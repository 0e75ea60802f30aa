"""The marks of single candidates, and where they fall.

A step has few candidates, and most of them recur. So all the patterns run as one machine, whose
moves are remembered.
"""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate
from typing import Any, NamedTuple

from otk.theory import matching
from otk.theory.constraints import Definition
from otk.theory.matching import Matcher
from otk.theory.units import Row, Rows, Unit

_WIDTH = 32  # All counts are kept in one integer, with this many bits for each.

Span = tuple[int, int]  # how many input symbols stand before a stretch, and up to its end
Found = tuple[tuple[int, int], ...]  # columns, each with the position of a mark


class PlacedMarks(NamedTuple):
    """Each constraint's count and, for each directional one, its marks from the worst down.

    Each is given as a number that is greater the nearer it is to where the constraint starts.
    """

    counts: tuple[int, ...]
    places: tuple[tuple[int, ...], ...]


class _Track(NamedTuple):
    """A matcher's state, with the input symbols that it has read and those around each it saw."""

    state: matching.State
    read: int = 0
    seen: tuple[Span, ...] = ()

    def spans(self, ended: int) -> list[Span]:
        end = self.seen[-1][1] if self.seen else 0
        ages = (age for age in range(ended.bit_length()) if ended >> age & 1)
        return [(self.seen[-age][0] if age else end, end) for age in ages]


class _Node(NamedTuple):
    states: tuple[Any, ...]
    moves: "dict[Unit | None, tuple[_Node, int, Found]]"  # None ends the word


def _follow(matcher: Matcher, track: _Track, unit: Unit | None) -> tuple[_Track, list[Span]]:
    if unit is None:
        return track, track.spans(matcher.finish(track.state))
    state, ended, is_seen = matcher.read(track.state, unit)
    read = track.read + bool(unit.input)
    return _Track(state, read, track.seen + ((track.read, read),) * is_seen), track.spans(ended)


class Marker:
    def __init__(self, constraints: Sequence[Definition]) -> None:
        self.constraints = constraints
        self.directed = [k for k, c in enumerate(constraints) if c.direction]
        every = [(k, matcher) for k, c in enumerate(constraints) for matcher in c.matchers]
        self.whole = [(k, matcher) for k, matcher in every if matcher.pattern.whole]
        self.local = [(k, m, k in self.directed) for k, m in every if not m.pattern.whole]
        first = tuple(_Track(m.start()) if far else m.start() for _, m, far in self.local)
        self.nodes = {first: _Node(first, {})}
        self.start, self.follow = self.nodes[first], cache(_follow)
        self.tally, self.counts = cache(self._tally), cache(self._counts)
        self.places = cache(self._places)

    def _tally(self, row: Row) -> PlacedMarks:
        node, packed = self.start, 0
        found: Found = ()
        for unit in *row, None:
            node, marks, more = node.moves.get(unit) or self._move(node, unit)
            packed += marks
            found += more
        for k, matcher in self.whole:
            read = [0, *accumulate(bool(unit.input) for unit in row)]
            for _, start, end in matcher.stretches(Rows.of([row])):
                packed += 1 << k * _WIDTH
                found += self._found(k, [(read[start], read[min(end, len(row))])])
        return PlacedMarks(self.counts(packed), self.places(found))

    def _counts(self, packed: int) -> tuple[int, ...]:
        return tuple(packed >> k * _WIDTH & (1 << _WIDTH) - 1 for k in range(len(self.constraints)))

    def _places(self, found: Found) -> tuple[tuple[int, ...], ...]:
        places: dict[int, list[int]] = {k: [] for k in self.directed}
        for k, place in sorted(found, reverse=True):
            places[k].append(place)
        return tuple(map(tuple, places.values()))

    def _found(self, k: int, spans: Sequence[Span]) -> Found:
        way = self.constraints[k].direction
        return tuple((k, -end if way == "LR" else start) for start, end in spans if way)

    def _move(self, node: _Node, unit: Unit | None) -> tuple[_Node, int, Found]:
        states, packed = [], 0
        found: Found = ()
        for (k, matcher, directed), state in zip(self.local, node.states, strict=True):
            if directed:
                state, spans = self.follow(matcher, state, unit)
                marks = len(spans)
                found += self._found(k, spans) if spans else ()
            elif unit is None:
                marks = matcher.finish(state).bit_count()
            else:
                state, marks = matcher.advance(state, unit)
            states.append(state)
            packed += marks << k * _WIDTH
        then = self.nodes.setdefault(key := tuple(states), _Node(key, {}))
        node.moves[unit] = then, packed, found
        return then, packed, found
