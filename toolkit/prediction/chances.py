"""The chances of a grammar's candidates and words: what every source provides, and exact ones."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from otk.model import optima
from otk.model.bounding import unbounded
from otk.model.ercs import fixed_rows
from otk.model.framework import Framework
from otk.model.grammar import Floats, Grammar, Ints
from otk.model.language import Language, Word
from otk.prediction.harmonies import best_other
from otk.prediction.inputs import HiddenInputs, as_judged, terms, within

UNSEEN = 0.5  # the occurrences granted to a word that can win, but never did in a simulation


@dataclass(frozen=True, eq=False)
class Chances(ABC):
    """They come from `trials` evaluations of each input, or are exact if that is None.

    A source needs only `candidates` and `method`. The rest are there for it to do more quickly.
    """

    grammar: Grammar
    trials: int | None = field(default=None, kw_only=True)

    @cached_property
    @abstractmethod
    def candidates(self) -> Floats:
        """Each candidate's chance for its input, numbered through the whole grammar."""

    @abstractmethod
    def method(self) -> str:
        """Finish the sentence "The probabilities are ..."."""

    @property
    def pooled(self) -> bool:
        """Whether constraints with equal values add up their marks, as nothing parts them."""
        return self.trials is None

    def words(self, language: Language, rule: HiddenInputs) -> Floats:
        sums = terms(self.grammar, language, rule)
        found = sums.summed(self.candidates)
        if sums.joint:
            found[sums.joint] = self.joint([language.words[w] for w in sums.joint], rule)
        return found

    def spoken(self, shares: Floats, draws: int) -> Floats:
        """As `candidates`, from about so many `draws` that the tableaux have these `shares` of."""
        return self.candidates

    def logs(self, language: Language, rule: HiddenInputs, words: Floats) -> Floats:
        """Return the logarithms of the `words`' chances."""
        with np.errstate(divide="ignore"):
            return np.asarray(np.log(words))

    def joint(self, words: Sequence[Word], rule: HiddenInputs) -> Floats:
        """Return the chances of words whose input depends on the evaluation."""
        raise NotImplementedError

    def along(self, states: Floats, language: Language, rule: HiddenInputs, trials: int) -> Floats:
        """Return the words' chances under each of a learner's states, as (states, words)."""
        raise NotImplementedError

    def wrong(self, language: Language, rule: HiddenInputs) -> tuple[Word, ...]:
        """Return the words that do not come out without noise."""
        return tuple(word for word in language.words if self.rivals(word, rule))

    def rivals(self, word: Word, rule: HiddenInputs) -> list[int]:
        """Return the candidates that come out in a word's place without noise."""
        judged = as_judged(self.grammar, word, rule, self.pooled)
        return optima.wrong_outputs(self.grammar, judged, self.pooled)


@dataclass(frozen=True, eq=False)
class Exact(Chances):
    """Without noise: as exp(harmony) in MaxEnt, and otherwise shared among the optima.

    Whoever has the candidates' `harmonies` already may give them.
    """

    harmonies: Floats | None = None

    @cached_property
    def candidates(self) -> Floats:
        grammar = self.grammar
        if grammar.framework.is_maxent:
            return np.exp(self._logs)
        judged = grammar.rankings, grammar.framework
        return np.concatenate([optima.probabilities(t.marks, *judged) for t in grammar.tableaux])

    def method(self) -> str:
        return "exact"

    def logs(self, language: Language, rule: HiddenInputs, words: Floats) -> Floats:
        found = super().logs(language, rule, words)
        if self.grammar.framework.is_maxent:  # a chance that rounds to 0 is not impossible
            sums = terms(self.grammar, language, rule)
            for w in np.flatnonzero(words < 1e-300).tolist():
                if w in sums.joint:
                    word = language.words[w]
                    parses, shares = list(word.parses), self._shares(word, rule)
                else:
                    parses, shares = sums.parses[sums.words == w], sums.shares[sums.words == w]
                logs = self._logs[parses] + super().logs(language, rule, shares)
                found[w] = np.logaddexp.reduce(logs)
        return found

    def joint(self, words: Sequence[Word], rule: HiddenInputs) -> Floats:
        def chance(word: Word) -> float:
            if rule == HiddenInputs.PARSED:
                return float(self._shares(word, rule) @ self.candidates[list(word.parses)])
            some = 0.0
            for t in word.tableaux:
                own = self.candidates[list(within(self.grammar, word, t).parses)].sum()
                some += (1 - some) * own
            return some

        return np.minimum(list(map(chance, words)), 1.0)

    def along(self, states: Floats, language: Language, rule: HiddenInputs, trials: int) -> Floats:
        return np.array([Exact(self.grammar.with_values(s)).words(language, rule) for s in states])

    def wrong(self, language: Language, rule: HiddenInputs) -> tuple[Word, ...]:
        maxent = self.grammar.framework.is_maxent
        others = best_other(self.candidates, self.grammar.starts)

        def is_wrong(word: Word, chance: float) -> bool:
            if len(word.tableaux) == 1:  # the chances mostly tell, which spares a long tableau
                if chance >= (0.51 if maxent else 1):
                    return False
                if len(word.parses) == 1 and others[word.parses[0]] >= chance:
                    return True
                if maxent and self.grammar.strings:  # each of which is a form of its own
                    return bool(others[word.parses[0]] >= chance * (1 - 1e-9))
            return bool(self.rivals(word, rule))

        chances = zip(language.words, self.words(language, rule).tolist(), strict=True)
        return tuple(word for word, chance in chances if is_wrong(word, chance))

    @cached_property
    def _logs(self) -> Floats:
        grammar = self.grammar
        firsts, sizes = grammar.starts[:-1], np.diff(grammar.starts)
        if (harmonies := self.harmonies) is None:
            harmonies = -optima.penalties(grammar.marks, grammar.rankings, grammar.framework)
        best = np.repeat(np.maximum.reduceat(harmonies, firsts), sizes)
        harmonies = harmonies - best  # huge ones may tie
        totals = np.log(np.add.reduceat(np.exp(harmonies), firsts))
        return np.asarray(harmonies - np.repeat(totals, sizes))

    def _shares(self, word: Word, rule: HiddenInputs) -> Floats:
        """Return for each parse the chance that its input is the one to be tried."""
        grammar, parses = self.grammar, list(word.parses)
        if rule == HiddenInputs.ANY:
            return np.ones(len(parses))
        homes = grammar.starts.searchsorted(parses, side="right")
        best = optima.probabilities(grammar.marks[parses], grammar.rankings, grammar.framework)
        return np.asarray(np.bincount(homes, best)[homes], np.float64)


def contenders(marks: Floats, framework: Framework) -> Ints:
    """Return the rows of a tableau but for some that no amount of noise can make win."""
    if framework == Framework.OT:
        return optima.possible_optima(marks, np.zeros(marks.shape[1]))
    positive = framework.is_exponential or framework.floor > 0
    return unbounded(marks) if positive and not framework.is_maxent else np.arange(len(marks))


def can_win(grammar: Grammar, word: Word) -> bool:
    """Whether enough noise, or some ranking that the pairs allow, makes a parse of the word win."""
    framework, size = grammar.framework, len(grammar.names)
    if framework.is_maxent or framework == Framework.LINEAR_OT:  # where all can tie at weight 0
        return True
    certain = np.argwhere(np.array(grammar.pairs or [[0]]) == 1)
    known = fixed_rows([(a, b) for a, b in certain.tolist() if a != b], size)
    for parse in word.parses:
        margins = grammar.tableaux[grammar.tableau_of(parse)].marks - grammar.marks[parse]
        if framework == Framework.OT:
            if optima.can_win(np.vstack([margins, known]), [np.arange(size)]):
                return True
        elif _has_weights(margins[margins.any(axis=1)], framework):
            return True
    return False


def _has_weights(margins: Floats, framework: Framework) -> bool:
    from scipy.optimize import linprog  # slow to load

    if framework != Framework.HG and (margins <= 0).all(axis=1).any():  # simply bounded
        return False
    lead = framework != Framework.POSITIVE_HG  # there a tie has some chance, on the floor
    least = None if framework == Framework.HG else 1
    nothing, needed = np.zeros(margins.shape[1]), np.full(len(margins), -float(lead))
    return bool(linprog(nothing, -margins, needed, bounds=(least, None)).status != 2)
