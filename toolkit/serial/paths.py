"""Every derivation that some ranking makes, as a graph, and as a circuit for EDL."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations, product
from typing import NamedTuple

from otk.errors import OtkError
from otk.kernel.edl.circuit import ALL, ANY, ONE, Circuit, Clause, Contenders
from otk.serial.chances import shared_derivations
from otk.serial.regions import RankingRegions
from otk.serial.steps import SerialGrammar, Stage, Steps

MOST_VISITS = 200_000  # for one input
DEEPEST = 100  # steps


class Way(NamedTuple):
    """Where the `clauses` hold, a step leads to one of these forks, by number, or final forms."""

    clauses: tuple[Clause, ...]
    onward: tuple[int | str, ...]


class _Winners(NamedTuple):
    clauses: tuple[Clause, ...]
    ercs: int
    onward: tuple[Stage | str, ...]


class Paths:
    """A state has a fork for each set of ways that the rankings which reach it leave open.

    So no fork leads back to itself, though states may. A derivation that cycles yields nothing.
    """

    def __init__(self, steps: Steps) -> None:
        self.derivations = shared_derivations(steps)
        self.regions = RankingRegions(self.derivations.columns)
        self.forks: list[tuple[Way, ...]] = []
        self.ends: list[dict[str, None]] = []  # the forms to which each fork can lead
        self._numbers: dict[tuple[Way, ...], int] = {}
        self._winners: dict[Stage, list[_Winners]] = {}
        self._reached: dict[tuple[Stage, int], int] = {}
        self._limit = 0

    def start(self, state: Stage) -> int:
        self._limit = len(self._reached) + MOST_VISITS
        return self._fork(state, 0, ())

    def _fork(self, state: Stage, ercs: int, path: tuple[Stage, ...]) -> int:
        if (state, ercs) in self._reached:
            return self._reached[state, ercs]
        if state in path:
            return self._numbered(())
        if len(path) > DEEPEST or len(self._reached) > self._limit:
            first, *last = (self.derivations.step(s).input for s in (path[0], *path[-3:]))
            raise OtkError(
                f'"{first}" has too many derivations to learn from, or one that never ends; the '
                f"last forms are {' → '.join(last)}. Use fewer operations or shorter inputs."
            )
        if state not in self._winners:
            self._winners[state] = list(self._contenders(state))
        ways = tuple(
            Way(
                clauses,
                tuple(
                    to if isinstance(to, str) else self._fork(to, ercs | more, (*path, state))
                    for to in onward
                ),
            )
            for clauses, more, onward in self._winners[state]
            if self.regions.allows(ercs, more)
        )
        return self._reached.setdefault((state, ercs), self._numbered(ways))

    def _numbered(self, ways: tuple[Way, ...]) -> int:
        if (number := self._numbers.setdefault(ways, len(self.forks))) == len(self.forks):
            each = ([to] if isinstance(to, str) else self.ends[to] for w in ways for to in w.onward)
            self.ends.append(dict.fromkeys(form for forms in each for form in forms))
            self.forks.append(ways)
        return number

    def _contenders(self, state: Stage) -> Iterator[_Winners]:
        step = self.derivations.step(state)
        contenders = Contenders(step.marks)
        for tied in dict.fromkeys(contenders.ties.values()):
            if (clauses := contenders.clauses(tied[0])) is not None:
                ercs = self.regions.numbered(
                    step.marks[list(contenders.ties)] - step.marks[tied[0]]
                )
                onward = tuple(
                    step.form(row) if to is None else to
                    for row in step.prevailing(tied)
                    for to in [step.next[row]]
                )
                yield _Winners(tuple(clauses), ercs, onward)


paths_of = lru_cache(maxsize=4)(Paths)  # an experiment has many languages for one theory


class SerialCircuit(Circuit):
    """A word comes out of a step if some candidate wins, and the word comes out of the next."""

    def __init__(self, grammar: SerialGrammar) -> None:
        super().__init__(grammar)
        self._grammar, self._derivations = grammar, grammar.derivations
        self._paths = paths_of(self._derivations.steps)
        levels = combinations(self._paths.derivations.columns, 2)
        self.apart = [pair for high, low in levels for pair in product(high, low)]
        self._leading: dict[tuple[int, frozenset[str]], int] = {}

    def winning(self, candidates: tuple[int, ...]) -> int:
        grammar, ways = self._grammar, []
        for t, own in self.by_tableau(candidates).items():
            forms = frozenset(grammar.candidates[c] for c in own)
            start = self._derivations.start(grammar.tableaux[t].input)
            ways.append(self._leads(self._paths.start(start), forms))
        return self._gate(ANY, ways)

    def contenders(self) -> list[list[int]]:
        return [[c] for c in range(len(self._grammar.candidates))]

    def _leads(self, to: int | str, forms: frozenset[str]) -> int:
        if isinstance(to, str):
            return self._gate(ALL if to in forms else ANY, ())  # always, or never
        if (key := (to, forms.intersection(self._paths.ends[to]))) not in self._leading:
            ways, never = [], self._gate(ANY, ())
            for clauses, onward in self._paths.forks[to] if key[1] else ():
                gates = [self._leads(each, forms) for each in onward]
                if (then := self._gate(ONE, gates) if len({*gates}) > 1 else gates[0]) != never:
                    ways.append(self._gate(ALL, [then, *(self._gate(ANY, c) for c in clauses)]))
            self._leading[key] = self._gate(ANY, ways)
        return self._leading[key]
