"""Linear programming when words have several parses.

Find weights for the words that have one profile left. If they get every other word right too, that
is a solution; if not, branch on the profiles of a word that they get wrong.
"""

from typing import NamedTuple

import numpy as np

from otk.analysis.ercs.weights import SLACK, weigh
from otk.analysis.limits import Clock
from otk.analysis.options import Space
from otk.analysis.search.backtracking import Backtracking, Node
from otk.analysis.search.problem import Problem
from otk.model.bits import Bools, bits, flags, members
from otk.model.grammar import Floats, Ints


class Program(NamedTuple):
    """The comparisons that have mattered so far, each one's word (or -1), and weights for them."""

    rows: Floats
    words: Ints
    weights: Floats | None


class WeightSearch(Backtracking[Program]):
    def __init__(self, problem: Problem, clock: Clock) -> None:
        super().__init__(problem, clock)
        self.signed = signed = problem.space == Space.SIGNED
        profiles = problem.profiles
        self.viable = bits(
            number
            for number, profile in enumerate(profiles)
            if clock.left() and not profile.twins and (signed or not profile.ercs.unwinnable())
        )
        self.start = Program(problem.fixed, np.full(len(problem.fixed), -1), None)
        self.failures = np.ones(len(problem.words))  # words that often fail are tried first
        fields = {field: n for n, field in enumerate({o.field: 0 for o in profiles})}
        self.field = np.array([fields[profile.field] for profile in profiles])
        self.entrants = np.concatenate([field.candidates for field in fields])
        self.sizes = np.array([len(field.candidates) for field in fields])
        self.starts = np.cumsum(self.sizes) - self.sizes
        self.word = np.array(problem.word)
        self.parse = np.array([profile.parses[0] for profile in profiles])
        self.tied = np.array([len(profile.parses) for profile in profiles])

    def examine(self, live: int, state: Program | None) -> Node[Program]:
        problem, (rows, words, weights) = self.problem, state or self.start
        alive = flags(live, len(self.word) + len(problem.words))
        alive = alive[: len(self.word)] & ~alive[len(self.word) :][self.word]
        choices = np.bincount(self.word[alive], minlength=len(problem.words))
        while self.clock.left():
            if weights is None:
                weights, contradiction = weigh(rows, self.signed)
                if weights is None:
                    blamed = list(set(words[contradiction].tolist()) - {-1})
                    self.failures[blamed] += 1
                    return Node(live, None, blame=sum(problem.of_word[w] for w in blamed) & ~live)
            penalties = problem.marks @ weights
            wins = alive & self._wins(penalties)
            failing = np.flatnonzero(alive & ~wins & (choices[self.word] == 1))
            if not len(failing):
                break
            rows = np.vstack(
                [rows, *(self._threat(number, penalties) for number in failing.tolist())]
            )
            words, weights = np.append(words, self.word[failing]), None
        node = Node(live, Program(rows, words, weights))
        choices[self.word[wins]] = 0
        if not choices.any():
            node.found = bits(np.flatnonzero(wins).tolist())
            return node
        wrong = np.flatnonzero(choices)
        profiles = problem.of_word[wrong[np.argmin(choices[wrong] / self.failures[wrong])]]
        best_last = sorted(members(profiles & live), key=lambda n: -penalties[self.parse[n]])
        node.cuts = [profiles & ~(1 << number) for number in best_last]
        node.blame = profiles & ~live
        return node

    def _wins(self, penalties: Floats) -> Bools:
        """Tell which profiles have their field to themselves."""
        scores = penalties[self.entrants]
        bar = np.minimum.reduceat(scores, self.starts) + SLACK
        leaders = np.add.reduceat(scores <= bar.repeat(self.sizes), self.starts, dtype=np.int64)
        return np.asarray(
            (penalties[self.parse] <= bar[self.field]) & (leaders[self.field] == self.tied)
        )

    def _threat(self, number: int, penalties: Floats) -> Floats:
        """Return the comparison of a profile with its strongest rival."""
        profile = self.problem.profiles[number]
        candidates = profile.field.candidates
        scores = penalties[candidates]
        scores[candidates.searchsorted(profile.parses)] = np.inf
        return np.asarray(profile.field.marks[scores.argmin()] - profile.marks)
