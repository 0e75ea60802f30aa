"""The probability of the data in any framework, also when it comes from a simulation."""

import math
from dataclasses import dataclass

import numpy as np

from otk.model.bounding import unbounded
from otk.model.framework import Framework
from otk.model.grammar import Floats, Grammar, Ints
from otk.model.language import Language, Word
from otk.model.optima import penalties, possible_optima
from otk.results import listed

UNSEEN = 0.5  # the occurrences granted to a word that can win, but never did in a simulation


@dataclass(frozen=True)
class Likelihood:
    """The `total` log-likelihood, from `trials` of each input, or exact if that is None.

    The grammar cannot produce the `impossible` words, and in those trials did not the `unseen`.
    """

    total: float
    trials: int | None
    impossible: tuple[str, ...]
    unseen: tuple[str, ...]

    def __str__(self) -> str:
        if self.impossible:
            words = listed(list(self.impossible))
            return f"Log-likelihood: minus infinity, because the grammar cannot produce {words}."
        text = f"Log-likelihood: {self.total:z,.3f} ({'simulated' if self.trials else 'exact'})."
        if self.unseen:
            text += (
                f"\nThe true figure may be much lower: {self.trials:,} trials never gave "
                f"{listed(list(self.unseen))}, and each such word counts as half an occurrence."
            )
        return text


def likelihood(
    grammar: Grammar, language: Language, probabilities: Floats, trials: int | None
) -> Likelihood:
    """Sum count · log P(word). A hidden input is equally likely to be any that has a parse."""
    total, impossible, unseen = 0.0, [], []
    exact_maxent = grammar.framework.is_maxent and not trials
    logs = maxent_logs(grammar) if exact_maxent else None
    for word in language.words:
        parses = list(word.parses)
        if logs is not None:
            log = float(np.logaddexp.reduce(logs[parses]))
        elif chance := probabilities[parses].sum():
            log = math.log(chance)
        elif trials and _can_win(grammar, word):
            log = math.log(UNSEEN / trials)
            unseen.append(word.output)
        else:
            log = -math.inf
            impossible.append(word.output)
        total += word.weight * min(log - math.log(len(word.tableaux)), 0.0)
    return Likelihood(total, trials, tuple(impossible), tuple(unseen))


def maxent_logs(grammar: Grammar) -> Floats:
    """Return each candidate's log probability, since one that rounds to 0 is not impossible."""
    firsts, sizes = grammar.starts[:-1], np.diff(grammar.starts)
    harmonies = -penalties(grammar.marks, grammar.rankings, grammar.framework)
    harmonies -= np.repeat(np.maximum.reduceat(harmonies, firsts), sizes)  # huge ones may tie
    return np.asarray(harmonies - np.repeat(np.logaddexp.reduceat(harmonies, firsts), sizes))


def contenders(marks: Floats, framework: Framework) -> Ints:
    """Return the rows of a tableau but for those that no amount of noise can make win."""
    if framework == Framework.OT:
        return possible_optima(marks, np.zeros(marks.shape[1]))
    positive = framework.is_exponential or framework.floor > 0
    return unbounded(marks) if positive and not framework.is_maxent else np.arange(len(marks))


def _can_win(grammar: Grammar, word: Word) -> bool:
    return any(
        grammar.starts[t] + row in word.parses
        for t in word.tableaux
        for row in contenders(grammar.tableaux[t].marks, grammar.framework)
    )
