"""Syllable weight: a syllable is heavy if one of the patterns in `heavy` fits inside it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from otk.theory.matching import Matcher, State
from otk.theory.units import CLOSES_SYLLABLE, WEIGHTS, Row, Unit


class OpenSyllable(NamedTuple):
    """The weight that the open syllable was given, and how far the patterns have come in it."""

    label: str
    states: tuple[State, ...] | None  # None once a pattern has fitted


@dataclass(frozen=True)
class Weight:
    """A syllable is given each weight as it opens, and only the right one can close it."""

    heavy: tuple[Matcher, ...] = ()

    def options(
        self, so_far: OpenSyllable | None, unit: Unit
    ) -> Iterator[tuple[Unit, OpenSyllable | None]]:
        if not self.heavy or "parsed" not in unit.labels:
            yield unit, so_far
            return
        states = so_far.states if so_far else tuple(m.start() for m in self.heavy)
        if states is not None:
            steps = [m.advance(s, unit) for m, s in zip(self.heavy, states, strict=True)]
            states = None if any(n for _, n in steps) else tuple(under_way(s) for s, _ in steps)
        is_heavy = states is None or any(map(Matcher.finish, self.heavy, states))
        for label in [so_far.label] if so_far else sorted(WEIGHTS):
            weighed = unit._replace(labels=unit.labels | {label})
            if CLOSES_SYLLABLE not in unit.labels:
                yield weighed, OpenSyllable(label, states)
            elif is_heavy == (label == "heavy"):
                yield weighed, None

    def labelled(self, row: Row) -> Row:
        paths: list[tuple[Row, OpenSyllable | None]] = [((), None)]
        for unit in row:
            bare = unit._replace(labels=unit.labels - WEIGHTS)
            paths = [((*done, u), then) for done, at in paths for u, then in self.options(at, bare)]
        return paths[0][0]


def under_way(state: State) -> State:
    """Forget when the stretches began, where it matters only whether a pattern fits at all."""
    return tuple(bits & 1 | 2 * (bits > 1) for bits in state)
