"""GEN as a machine that builds a candidate one unit at a time."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import NamedTuple

from otk.theory import matching
from otk.theory.matching import Matcher
from otk.theory.prosody import Place, Prosody
from otk.theory.units import IN, Labels, Rows, Unit, Word
from otk.theory.weight import OpenSyllable, Weight, under_way

Slot = tuple[Unit, ...]  # what one input symbol may become, as yet without prosody


class GenState(NamedTuple):
    place: Place
    banned: tuple[matching.State, ...]  # how far each pattern of `never` has come
    inserted: int = 0  # counted only under a cap
    just_inserted: bool = False
    weighing: OpenSyllable | None = None


Moves = list[tuple[Unit, GenState]]


@dataclass(frozen=True)
class Gen:
    """A deletion beside an insertion comes first: the other order is the same candidate.

    A morpheme of a class in `move` may stand, in one piece, anywhere in the word. Two unlike
    neighbours that are both in `swap` may change places, and a pair in `fuse` may become its one
    symbol; a segment takes part in one of these at most. The morpheme `copy` is filled with any
    non-empty subsequence of the rest of the output, to which `changes` may apply.
    """

    changes: Mapping[str, Word] = field(default_factory=dict)
    delete: Word = ()
    insert: Word = ()
    max_insertions: int | None = None
    prosody: Prosody = field(default_factory=Prosody)
    never: tuple[Matcher, ...] = ()
    swap: Word = ()
    fuse: Mapping[tuple[str, str], str] = field(default_factory=dict)
    move: tuple[str, ...] = ()
    copy: str | None = None
    weight: Weight = field(default_factory=Weight)

    @property
    def edits(self) -> bool:
        return bool(self.changes or self.delete or self.insert or self.rearranges)

    @property
    def rearranges(self) -> bool:
        return bool(self.swap or self.fuse or self.move or self.copy)

    def swaps(self, first: str, second: str) -> bool:
        return first != second and first in self.swap and second in self.swap

    def is_movable(self, unit: Unit) -> bool:
        return any(IN + name in unit.labels for name in self.move)

    def weighed(self, rows: Rows) -> Rows:
        """Label the syllables of candidates that were not made here as heavy or light."""
        if not self.weight.heavy:
            return rows
        return Rows.of([self.weight.labelled(rows.row(k)) for k in range(len(rows))])

    @property
    def is_infinite(self) -> bool:
        return bool(self.insert) and self.max_insertions is None

    def slot(self, symbol: str) -> Slot:
        outputs = (symbol, *self.changes.get(symbol, ()), *[""] * (symbol in self.delete))
        return tuple(Unit(symbol, output) for output in outputs)

    def choices(self, unit: Unit) -> Slot:
        """Return what a unit of an input may become, with all that is known of it."""
        return tuple(unit._replace(output=made.output) for made in self.slot(unit.input))

    @cached_property
    def insertions(self) -> Slot:
        return tuple(Unit("", symbol) for symbol in self.insert)

    @cached_property
    def start(self) -> GenState:
        return GenState(Place(), tuple(matcher.start() for matcher in self.never))

    @cached_property
    def moves(self) -> Callable[[GenState, Slot], Moves]:
        """The units that may come next, each with the state that it leads to."""
        return cache(lambda state, slot: [m for unit in slot for m in self._moves(state, unit)])

    @cached_property
    def _options(self) -> Callable[[Place, str], list[tuple[Labels, Place]]]:
        return cache(lambda place, symbol: list(self.prosody.options(place, symbol)))

    def is_complete(self, state: GenState) -> bool:
        banned = map(Matcher.finish, self.never, state.banned)
        return self.prosody.is_complete(state.place) and not any(banned)

    def _moves(self, state: GenState, bare: Unit) -> Iterator[tuple[Unit, GenState]]:
        inserted = state.inserted + bool(
            not bare.input and self.insert and self.max_insertions is not None
        )
        if inserted > (self.max_insertions or 0):
            return
        if state.just_inserted and not bare.output:
            return
        just_inserted = not bare.input and bool(self.delete)
        for labels, place in self._options(state.place, bare.output):
            parsed = bare._replace(labels=bare.labels | labels)
            for unit, weighing in self.weight.options(state.weighing, parsed):
                steps = [m.advance(s, unit) for m, s in zip(self.never, state.banned, strict=True)]
                if not any(marks for _, marks in steps):
                    banned = tuple(under_way(s) for s, _ in steps)
                    yield unit, GenState(place, banned, inserted, just_inserted, weighing)
