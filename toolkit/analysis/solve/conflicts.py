"""Why no grammar generates the data: a few words that cannot all be right."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from itertools import combinations, islice, product
from math import prod
from typing import Any

import numpy as np

from otk.analysis.ercs.comparisons import Comparison, compared, least_contradiction
from otk.analysis.limits import Clock, LimitReached
from otk.analysis.search.backtracking import Backtracking
from otk.analysis.search.deciding import searcher
from otk.analysis.search.problem import Problem
from otk.model.bits import members, union
from otk.model.language import Word
from otk.results import advised

_CASES = 50  # combinations of parses that are refuted one by one


class Obstacle(StrEnum):
    IDENTICAL = "identical candidates"
    BOUNDED = "harmonically bounded"
    VARIATION = "variation"
    FIXED = "fixed rankings"
    CONTRADICTION = "contradiction"
    UNDERIVABLE = "no derivation"


_EXPLANATIONS = {
    Obstacle.IDENTICAL: "Another candidate has the same marks as this form, so at best they tie; "
    "add a constraint that tells them apart.",
    Obstacle.BOUNDED: "This form is harmonically bounded: some rival always beats it.",
    Obstacle.VARIATION: advised(
        "One input has several outputs, and a grammar without noise gives it one.",
        "model the variation with otk learn or otk fit.",
    ),
    Obstacle.FIXED: "The data contradict the fixed rankings.",
    Obstacle.CONTRADICTION: "These forms make contradictory demands.",
    Obstacle.UNDERIVABLE: "No grammar derives this form, or only in a tie with other forms.",
}


@dataclass(frozen=True)
class Conflict:
    """No grammar generates these `words`. If `minimal`, one does once any of them is left out.

    The `comparisons` are the proof: they refute each way to parse the words or, if the proof is
    not `complete`, the first few ways.

    The `reason` is "harmonically bounded", "identical candidates", "variation", "fixed rankings",
    "contradiction" or "no derivation".
    """

    words: tuple[Word, ...]
    reason: Obstacle
    comparisons: tuple[Comparison, ...]
    minimal: bool
    complete: bool

    @property
    def explanation(self) -> str:
        return _EXPLANATIONS[self.reason]

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {
            "words": [{"input": word.input, "output": word.output} for word in self.words],
            "comparisons": [comparison.to_dict() for comparison in self.comparisons],
            "explanation": self.explanation,
        }


def conflict(problem: Problem, clock: Clock) -> Conflict:
    """Explain a problem that has no solution."""
    search = searcher(problem, clock)
    words, minimal = list(range(len(problem.words))), False
    with suppress(LimitReached):
        words = _blamed(search, _plain_suspects(search) or words) or words
        for word in words[::-1]:
            if word in words:
                words = _blamed(search, [other for other in words if other != word]) or words
        minimal = True
    guilty = tuple(problem.words[word] for word in words)
    if _is_variation(guilty):
        return Conflict(guilty, Obstacle.VARIATION, (), minimal, True)
    # With other words in the conflict, parses that lose even alone are beside the point.
    relevant = search.viable if len(words) > 1 else (1 << len(problem.profiles)) - 1
    choices = [list(members(problem.of_word[word] & relevant)) for word in words]
    cases = islice(product(*choices), _CASES)
    proof = tuple(dict.fromkeys(c for case in cases for c in _refutation(problem, case)))
    if any(comparison.input is None for comparison in proof):
        reason = Obstacle.FIXED
    elif len(words) > 1:
        reason = Obstacle.CONTRADICTION
    else:
        reason = Obstacle.BOUNDED if all(c.differences for c in proof) else Obstacle.IDENTICAL
    return Conflict(guilty, reason, proof, minimal, prod(map(len, choices)) <= _CASES)


def _plain_suspects(search: Backtracking[Any]) -> list[int]:
    """Return a word that is hopeless alone, or else two outputs of one input, if there are any."""
    problem, rivals = search.problem, dict[tuple[int, ...], list[int]]()
    for number, word in enumerate(problem.words):
        if not problem.of_word[number] & search.viable:
            return [number]
        rivals.setdefault(word.tableaux, []).append(number)
    for pair in (pair for numbers in rivals.values() for pair in combinations(numbers, 2)):
        if _is_variation([problem.words[number] for number in pair]):
            return list(pair)
    return []


def _is_variation(words: Sequence[Word]) -> bool:
    return (
        len(words) == 2
        and len({tableau for word in words for tableau in word.tableaux}) == 1
        and set(words[0].parses).isdisjoint(words[1].parses)
    )


def _blamed(search: Backtracking[Any], words: list[int]) -> list[int]:
    """Return some of the words that conflict, or none if a grammar generates them all."""
    problem = search.problem
    waived = union(map(problem.waiver, set(range(len(problem.words))).difference(words)))
    return problem.waivers(search.find(search.viable | waived).nogood)


def _refutation(problem: Problem, case: Sequence[int]) -> list[Comparison]:
    table = problem.comparisons(case)
    own, fixed = np.split(table.rows, [len(table.losers)])
    for profile in map(problem.profiles.__getitem__, case):
        if profile.twins and not least_contradiction(own, fixed[:0], problem.space):
            return [compared(problem.grammar, profile.parses[0], profile.twins[0])]
    return [table[row] for row in least_contradiction(own, fixed, problem.space)]
