"""Linear programming when words have several parses.

Find weights for the words that have one option left. If they get every other word right too, that
is a solution; if not, branch on the options of a word that they get wrong.
"""

from typing import NamedTuple

import numpy as np

from otk.analysis.bits import Bools, bits, flags, members
from otk.analysis.limits import Clock
from otk.analysis.problem import Problem
from otk.analysis.search import Node, Search
from otk.analysis.weights import SLACK, weigh
from otk.model.grammar import Floats, Ints


class Program(NamedTuple):
    """The comparisons that have mattered so far, each one's word (or -1), and weights for them."""

    rows: Floats
    words: Ints
    weights: Floats | None


class WeightSearch(Search[Program]):
    """Weights are positive unless `signed`."""

    def __init__(self, problem: Problem, clock: Clock, signed: bool = False) -> None:
        super().__init__(problem, clock)
        self.signed = signed
        options = problem.options
        self.viable = bits(
            number
            for number, option in enumerate(options)
            if clock.left() and not option.twins and (signed or not option.ercs.unwinnable())
        )
        self.start = Program(problem.fixed, np.full(len(problem.fixed), -1), None)
        self.failures = np.ones(len(problem.words))  # words that often fail are tried first
        contests = {contest: n for n, contest in enumerate({o.contest: 0 for o in options})}
        self.contest = np.array([contests[option.contest] for option in options])
        self.entrants = np.concatenate([contest.candidates for contest in contests])
        self.sizes = np.array([len(contest.candidates) for contest in contests])
        self.starts = np.cumsum(self.sizes) - self.sizes
        self.word = np.array([option.word for option in options])
        self.parse = np.array([option.parses[0] for option in options])
        self.tied = np.array([len(option.parses) for option in options])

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
        options = problem.of_word[wrong[np.argmin(choices[wrong] / self.failures[wrong])]]
        best_last = sorted(members(options & live), key=lambda n: -penalties[self.parse[n]])
        node.cuts = [options & ~(1 << number) for number in best_last]
        node.blame = options & ~live
        return node

    def _wins(self, penalties: Floats) -> Bools:
        """Tell which options have their contest to themselves."""
        scores = penalties[self.entrants]
        bar = np.minimum.reduceat(scores, self.starts) + SLACK
        leaders = np.add.reduceat(scores <= bar.repeat(self.sizes), self.starts, dtype=np.int64)
        return np.asarray(
            (penalties[self.parse] <= bar[self.contest]) & (leaders[self.contest] == self.tied)
        )

    def _threat(self, number: int, penalties: Floats) -> Floats:
        """Return the comparison of an option with its strongest rival."""
        option = self.problem.options[number]
        candidates = option.contest.candidates
        scores = penalties[candidates]
        scores[candidates.searchsorted(option.parses)] = np.inf
        return np.asarray(option.contest.marks[scores.argmin()] - option.marks)
