"""Which constraints the data need, and the smallest sets of them that suffice."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from otk.analysis.limits import SETS_SHARE, SUFFICIENT_SETS, Clock, LimitReached
from otk.analysis.options import Space
from otk.analysis.search.deciding import decide
from otk.analysis.search.problem import Problem
from otk.analysis.solve.analyses import Analysis
from otk.model.bits import bits, members
from otk.model.ercs import Ercs

_SUSPECTS = 6  # words tried first, since a few that fail together settle the matter
_STEPS_A_SECOND = 200  # counted, not timed, so that the answer seldom depends on the machine
_STEPS_A_TEST = 10


class Sufficient(NamedTuple):
    """Sets of constraints that generate the data, and from which no one constraint can go.

    If the first is `smallest`, no set of fewer suffices. If they are `complete`, every set that
    suffices includes one of them.
    """

    sets: tuple[tuple[str, ...], ...]
    smallest: bool
    complete: bool

    def to_dict(self) -> dict[str, Any]:
        return self._asdict() | {"sets": list(map(list, self.sets))}


class Necessity:
    """Deletes constraints from a solved problem, and starts from the analysis that is known."""

    def __init__(self, analysis: Analysis, seconds: float) -> None:
        self.analysis, self.problem, self.seconds = analysis, analysis.problem, seconds
        grammar, table = self.problem.grammar, analysis.comparisons
        self.names, self.every = grammar.names, (1 << len(grammar.names)) - 1
        # A constraint can do no harm unless a fixed ranking keeps it from the bottom.
        self.risky = bits({high for high, _ in grammar.fixed_rankings})
        # With its input known, a word is right if one parse beats all the other forms.
        harmless = [
            np.isin(table.losers[table.words == w], word.parses) & (len(word.tableaux) == 1)
            if len(word.parses) > 1
            else np.zeros(np.count_nonzero(table.words == w), bool)
            for w, word in enumerate(self.problem.words)
        ]
        kept = np.flatnonzero(~np.concatenate(harmless))
        self.words, self.rows = table.words[kept], np.vstack([table.rows[kept], self.problem.fixed])
        self.ercs = Ercs(self.rows)
        self.known = {self.every: True}

    def suffice(self, kept: int, clock: Clock) -> bool:
        """Tell whether some grammar with only these constraints generates the data."""
        clock.left()
        if kept not in self.known:
            self.known[kept] = self._test(list(members(self.every & ~kept)), clock)
        return self.known[kept]

    def unneeded(self) -> int:
        """Return the constraints of which any one could be deleted."""
        clock = Clock(self.seconds)
        return bits(c for c in members(self.every) if self.suffice(self.every ^ 1 << c, clock))

    def sufficient(self) -> Sufficient:
        """Return the smallest sets or, if they are hard to find, one that cannot be reduced."""
        spare, found, complete = self.unneeded(), [], False
        with suppress(LimitReached):
            search = self._smallest_first(self.every & ~spare, Clock(self.seconds * SETS_SHARE))
            for kept in islice(search, SUFFICIENT_SETS + 1):
                found.append(kept)  # those found before the limit still count
            complete = len(found) <= SUFFICIENT_SETS
        sets = found[:SUFFICIENT_SETS] or [self._irreducible(spare, Clock(self.seconds))]
        named = tuple(tuple(self.names[c] for c in members(kept)) for kept in sets)
        return Sufficient(named, bool(found), complete)

    def _smallest_first(self, needed: int, clock: Clock) -> Iterator[int]:
        """Grow sets a constraint at a time, as Reiter (1987) grows diagnoses.

        Each test leaves a rule: a new set that has all of `given` needs one of `more`.
        """
        rules = [(self.risky & ~(1 << c), 1 << c) for c in members(needed)]
        level, steps = {0 if self.risky else needed}, self.seconds * _STEPS_A_SECOND
        while level:
            larger = set[int]()
            for kept in sorted(level, key=lambda kept: list(members(kept))):
                if (steps := steps - 1) < _STEPS_A_TEST * len(self.known):
                    raise LimitReached("too many sets of constraints to try.")
                ways = [more for given, more in rules if not (given & ~kept or more & kept)]
                if not ways and self.suffice(kept, clock):
                    rules.append((kept, 0))
                    yield kept
                    continue
                if not ways:
                    failing = self._widened(kept, self.every & ~kept & ~self.risky, clock)
                    ways.append(self.every & ~failing)
                    rules.append((kept & self.risky, ways[0]))
                larger.update(kept | 1 << c for c in members(min(ways, key=int.bit_count)))
            level = larger

    def _widened(self, failing: int, others: int, clock: Clock) -> int:
        """Add as many of the `others` as leave the set insufficient."""
        for c in members(others):
            wider = failing | 1 << c
            enough = any(
                works and not kept & ~wider and kept & self.risky == wider & self.risky
                for kept, works in self.known.items()
            )
            if not (enough or self.suffice(wider, clock)):
                failing = wider
        return failing

    def _irreducible(self, spare: int, clock: Clock) -> int:
        kept, before = self.every, 0
        while kept != before:
            before = kept
            for c in reversed(list(members(kept if self.risky else kept & spare))):
                if self.suffice(kept ^ 1 << c, clock):
                    kept ^= 1 << c
        return kept

    def _test(self, deleted: list[int], clock: Clock) -> bool:
        problem = self.problem
        if not (failing := self._failing(deleted)):
            return True
        if not problem.ambiguous:
            return False
        suspects = [problem.words[w] for w in np.unique(self.words[list(members(failing))])]
        return all(
            decide(Problem(problem.grammar, words, problem.space, deleted), clock)
            for words in (suspects[:_SUSPECTS], problem.words)
        )

    def _failing(self, deleted: list[int]) -> int:
        """Return comparisons of the known analysis that then fail: none if it still stands."""
        own = (1 << len(self.words)) - 1
        ercs = self.ercs.without(deleted, own)
        failing = ercs.demote(ercs.rows)[1]
        if failing and self.problem.space != Space.RANKINGS:
            from otk.analysis.ercs.weights import weigh

            rows, signed = self.rows.copy(), self.problem.space == Space.SIGNED
            rows[: len(self.words), deleted] = 0
            failing = bits(weigh(rows, signed, self.analysis.rankings).contradiction.tolist())
        return failing & own
