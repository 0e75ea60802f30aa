"""Constraint demotion when words have several parses.

A constraint that harms no live profile is ranked at once, as in Recursive Constraint Demotion. One
that harms all the profiles of a word must wait. Only when neither kind is left to choose from does
the search guess which constraint comes next, giving up the profiles that it harms.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from otk.analysis.limits import Clock
from otk.analysis.search.backtracking import Backtracking, Node
from otk.analysis.search.problem import Problem
from otk.model.bits import bits, members, union


class Top(NamedTuple):
    """The constraints `placed` so far, and the `threats` to each profile that has not yet won.

    A threat is the set of rivals still unbeaten, and the constraints that prefer one of them.
    """

    placed: int
    threats: dict[int, tuple[int, list[int]]]


class RankingSearch(Backtracking[Top]):
    """`also` are (higher, lower) rankings to obey beside the grammar's fixed ones."""

    def __init__(self, problem: Problem, clock: Clock, also: Iterable[tuple[int, int]] = ()):
        super().__init__(problem, clock)
        self.constraints = (1 << len(problem.grammar.names)) - 1
        self.fixed = (*problem.grammar.fixed_rankings, *also)
        threats = {
            number: (profile.ercs.rows, profile.ercs.demoted)
            for number, profile in enumerate(problem.profiles)
            if clock.left() and not profile.hopeless
        }
        self.viable = bits(threats)
        self.start = Top(0, threats)

    def examine(self, live: int, state: Top | None) -> Node[Top]:
        top, problem = state or self.start, self.problem
        wanted = live & ~union(problem.of_word[word] for word in problem.waivers(live))
        while self.clock.left():
            held = {low for high, low in self.fixed if not top.placed >> high & 1}
            ready = self.constraints & ~top.placed & ~bits(held)
            fears = [feared for number, (_, feared) in top.threats.items() if wanted >> number & 1]
            if not (safe := ready & ~bits(set[int]().union(*fears))):
                break
            top = self._place(top, safe)
        if top.placed == self.constraints:
            return Node(live, top, found=wanted)
        return self._branch(live, top, ready)

    def _place(self, top: Top, constraints: int) -> Top:
        stratum, threats = list(members(constraints)), {}
        for number, (rivals, feared) in top.threats.items():
            ercs, left = self.problem.profiles[number].ercs, rivals
            for c in stratum:
                left &= ~ercs.w[c]
            if left != rivals:
                feared = [c for c in feared if left & ercs.l[c]]
            if feared:
                threats[number] = left, feared
        return Top(top.placed | constraints, threats)

    def _branch(self, live: int, top: Top, ready: int) -> Node[Top]:
        """One of the `ready` constraints comes next, and the profiles that fear it lose."""
        harmed = defaultdict[int, int](int)
        words = defaultdict[int, set[int]](set)
        for number, (_, feared) in top.threats.items():
            profile, word = 1 << number, self.problem.word[number]
            for c in feared:
                harmed[c] |= profile
                words[c].add(word)
        node, of_word = Node(live, top), self.problem.of_word
        for c in members(ready):
            spared = live & ~harmed[c]
            if lost := [of_word[w] & ~harmed[c] for w in words[c] if not of_word[w] & spared]:
                fresh = self.viable & ~node.blame
                node.blame |= min(lost, key=lambda each: ((each & fresh).bit_count(), each))
            else:
                node.cuts.append(harmed[c])
        # A constraint that harms many profiles and yet no word is unlikely to do so by chance.
        node.cuts.sort(key=lambda cut: (cut & live).bit_count())
        return node
