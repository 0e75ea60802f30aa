"""Why a grammar fails: the nearest analysis that works, and what it needs that the grammar lacks.

An analysis gives each word a parse, and works if one grammar makes them all win. The nearest
changes the fewest words' parses from the failed grammar's own interpretive ones. Weights are
positive, unless only negative ones work and the learner could have had them.
"""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from otk.analysis.ercs.arguments import Entailments, worded
from otk.analysis.ercs.comparisons import Comparison, Comparisons
from otk.analysis.limits import CONDITIONS, Clock, LimitReached
from otk.analysis.options import Space
from otk.analysis.search.backtracking import Backtracking
from otk.analysis.search.deciding import decide, reach, searcher
from otk.analysis.search.problem import Problem
from otk.model import optima
from otk.model.bits import bits, members
from otk.model.grammar import Floats, Grammar, structure
from otk.model.language import Word
from otk.results import counted, listed

BRIEF = 0.25  # seconds of search after a single run

Parses = tuple[tuple[int, ...], ...]  # for each word, the best of its parses


class Need(NamedTuple):
    """A `demand` of the working analysis, its `evidence`, and how many failed `runs` break it."""

    demand: str
    evidence: tuple[Comparison, ...]
    runs: int


@dataclass(frozen=True)
class Diagnosis:
    """The parses that were `settled` on, and those `needed`, if a working analysis was found.

    If the search was not `complete`, a nearer analysis may exist, or one where none was found.
    """

    space: Space
    settled: Parses
    needed: tuple[int, ...] | None
    complete: bool
    needs: tuple[Need, ...] = ()

    @property
    def changed(self) -> list[int]:
        """The words whose parse must change."""
        return [w for w, parse in enumerate(self.needed or ()) if parse not in self.settled[w]]

    def verdict(self, forms: Sequence[str], wrong: Collection[int]) -> str:
        """Give the answer with an example, given all the candidates and the wrong words."""
        if self.needed is None:
            if self.complete:
                return f"No {self.space} makes a parse of every word win."
            return "The search for an analysis that works was cut short before it found one."
        signed = ", with weights of 0 or less" * (self.space == Space.SIGNED)
        if not self.changed:
            values = "ranking is" if self.space == Space.RANKINGS else "weights are"
            return f"The parses could stay{signed}: only the {values} wrong."
        # Short words show the least of a pattern.
        w = max(self.changed, key=lambda w: (w in wrong, len(forms[self.settled[w][0]])))
        new, old = (structure(forms[c]) for c in (self.needed[w], self.settled[w][0]))
        count = counted(len(self.changed), "word")
        change = f"parses {count} differently{signed}, as in {new} for {old}."
        if self.complete:
            return f"The nearest analysis that works {change}"
        return f"The search was cut short; its nearest working analysis {change}"


class Diagnoser:
    """Diagnoses grammars of one kind on some words, and remembers the analyses that it meets.

    A `quick` one tries only what rankings can do, since linear programming is slow to load.
    """

    def __init__(
        self, grammar: Grammar, words: Sequence[Word], negative: bool | None, quick: bool = False
    ) -> None:
        self.grammar, self.words, self.widest = grammar, words, reach(grammar, negative)
        self.quick = quick
        self.space: Space = Space.POSITIVE if self.widest == Space.SIGNED else self.widest
        self.search: Backtracking[Any] | None = None
        self.known: list[int] = []

    def diagnose(self, settled: Parses, values: Floats, seconds: float) -> Diagnosis:
        """Diagnose the runs that `settled` on these parses. Each has a row of `values`."""
        clock, complete = Clock(seconds), False
        with suppress(LimitReached):
            if search := self._prepared(clock):
                self._approach(search, _profiles(search.problem, settled))
            complete = not self.quick or self.space == Space.RANKINGS
        if self.search is None:
            return Diagnosis(self.space, settled, None, complete)
        problem = self.search.problem
        own = _profiles(problem, settled)
        nearest = max(self.known, key=lambda found: (found & own).bit_count())
        needed = tuple(
            next((parse for parse in profile.parses if parse in best), profile.parses[0])
            for profile, best in zip(problem.chosen(nearest), settled, strict=True)
        )
        table, needs = problem.comparisons(list(members(nearest))), list[Need]()
        with suppress(LimitReached):
            if self.space == Space.RANKINGS:
                needs = _rankings(table, values, seconds / 2)
            else:
                needs = _weightings(table, values, self.space, self.quick)
        needs.sort(key=lambda need: -need.runs)
        return Diagnosis(self.space, settled, needed, complete, tuple(needs))

    def _prepared(self, clock: Clock) -> Backtracking[Any] | None:
        """Return the search once some analysis is known to work, or None if none does."""
        while self.search is None:
            problem = Problem(
                self.grammar, self.words, Space.RANKINGS if self.quick else self.space
            )
            if found := decide(problem, clock):
                self.search, self.known = searcher(problem, clock), [found]
            elif self.quick or self.space == self.widest:
                return None
            else:
                self.space = self.widest
        self.search.clock = clock
        return self.search

    def _approach(self, search: Backtracking[Any], own: int) -> None:
        """Branch on whether a word keeps its `own` parse, and add nearer analyses to the known."""
        of_word = search.problem.of_word
        start = max(self.known, key=lambda found: (found & own).bit_count())
        most = (start & own).bit_count()
        branches: list[tuple[int, int | None]] = [(search.viable, start)]
        while branches:
            live, found = branches.pop()
            hopeful = [word for word in of_word if word & own & live]
            if len(hopeful) <= most or not (found := found or search.find(live).found):
                continue
            if (kept := (found & own).bit_count()) > most:
                most = kept
                self.known.append(found)
            if word := next((word for word in hopeful if not word & own & found), 0):
                branches += [(live & ~(word & own), found), (live & ~(word & ~own), None)]


def settled_on(grammar: Grammar, words: Sequence[Word]) -> Parses:
    return tuple(tuple(optima.best_parses(grammar, word)) for word in words)


def briefly(
    grammar: Grammar, words: Sequence[Word], wrong: Sequence[Word], negative: bool | None = None
) -> Iterator[str]:
    """Say in a sentence or two why a learned grammar fails, if a quick search can tell."""
    settled = settled_on(grammar, words)
    diagnoser = Diagnoser(grammar, words, negative, quick=True)
    found = diagnoser.diagnose(settled, grammar.rankings[None], BRIEF)
    if found.needed is None:
        return
    yield found.verdict(grammar.candidates, set(map(words.index, wrong)))
    if found.needs:
        demands = [need.demand for need in found.needs]
        yield f"This grammar lacks {listed(demands, 2)}."


def _profiles(problem: Problem, settled: Parses) -> int:
    pairs = enumerate(zip(problem.profiles, problem.word, strict=True))
    return bits(n for n, (profile, w) in pairs if not set(settled[w]).isdisjoint(profile.parses))


def _rankings(table: Comparisons, values: Floats, seconds: float) -> list[Need]:
    """Return the analysis's ranking arguments that some of the runs break."""
    entailments, names = Entailments(table.rows, seconds), table.grammar.names

    def lacking(above: Sequence[str], below: Sequence[str]) -> int:
        high, low = (values[:, list(map(names.index, side))].max(axis=1) for side in (above, below))
        return int((high <= low).sum())

    broken = [
        (above, low)
        for above, low in entailments.claims
        if lacking([names[c] for c in members(above)], [names[low]])
    ]
    arguments = worded(broken, names, lambda claim: table[entailments.evidence(claim)])
    return [Need(str(each), each.evidence, lacking(each.above, each.below)) for each in arguments]


def _weightings(table: Comparisons, values: Floats, space: Space, quick: bool) -> list[Need]:
    """Return the conditions that some of the runs break, but for those that follow from others."""
    weights = np.array([optima.weights(each, table.grammar.framework) for each in values])
    rows, places = np.unique(table.rows, axis=0, return_index=True)
    runs = (rows @ weights.T <= 0).sum(axis=1)
    broken = np.flatnonzero(runs)
    broken = broken[np.argsort(abs(rows[broken]).sum(axis=1), kind="stable")]
    if not quick:
        from otk.analysis.ercs.weights import essential

        # A run with a weight of 0 or less can break what follows from positivity.
        kept = essential(rows[broken], CONDITIONS, space == Space.SIGNED or weights.min() <= 0)
        broken = broken if kept is None else broken[kept]
    return [
        Need(pair.demand(space), (pair,), int(runs[row]))
        for row in broken[:CONDITIONS]
        for pair in [table[int(places[row])]]
    ]
