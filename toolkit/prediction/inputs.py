"""Which input a word comes from, when the data do not say."""

from collections.abc import Hashable
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from otk.choices import Choice
from otk.model import optima, underlying
from otk.model.grammar import Floats, Grammar, Ints
from otk.model.language import Language, Word


class HiddenInputs(Choice):
    """The rule for a word that has parses in several tableaux, and no morphemes."""

    PARSED = "parsed"
    ANY = "any"
    UNIFORM = "uniform"

    @property
    def meaning(self) -> str:
        return {
            "parsed": "is taken to come from the input of its best parse",
            "any": "counts as produced if any input yields it",
            "uniform": "is taken to come equally often from each input that has a parse of it",
        }[self]

    def is_joint(self, word: Word) -> bool:
        """Whether the word's input depends on the evaluation, so that its chance is no sum."""
        return word.has_hidden_input and self != HiddenInputs.UNIFORM


class Terms(NamedTuple):
    """Each word's chance as a sum of `shares` of its `parses`' chances, but for the `joint` ones.

    Words with the same number in `groups` are variants, which compete for one input.
    """

    words: Ints
    parses: Ints
    shares: Floats
    joint: list[int]
    groups: Ints

    def summed(self, candidates: Floats) -> Floats:
        sums = np.bincount(self.words, self.shares * candidates[self.parses], len(self.groups))
        return np.minimum(sums, 1.0)


def terms(grammar: Grammar, language: Language, rule: HiddenInputs) -> Terms:
    return _terms(language, rule, grammar if grammar.lexicon else None)


@lru_cache(maxsize=8)  # an experiment makes many runs on one language
def _terms(language: Language, rule: HiddenInputs, lexical: Grammar | None) -> Terms:
    parses: list[int] = []
    shares: list[float] = []
    sizes, joint, groups = [], [], []
    numbers: dict[Hashable, int] = {}
    for w, word in enumerate(language.words):
        own = () if rule.is_joint(word) else word.parses
        if lexical and word.morphemes:
            chances = underlying.chances(lexical, word.morphemes)
            by_input = np.bincount(word.inputs, chances)
            shares += (by_input[lexical.tableau_of(parse)] for parse in own)
        else:
            shares += [1 / len(word.tableaux)] * len(own)
        parses += own
        sizes.append(len(own))
        joint += [w] * (not own)
        groups.append(numbers.setdefault(word.source if own else w, len(numbers)))
    words = np.repeat(np.arange(len(sizes)), sizes).astype(np.int64)
    places = np.array(parses, np.int64)
    return Terms(words, places, np.array(shares), joint, np.array(groups, np.int64))


def within(grammar: Grammar, word: Word, tableau: int) -> Word:
    """Give a word this input."""
    start, stop = grammar.starts[tableau : tableau + 2].tolist()
    own = tuple(parse for parse in word.parses if start <= parse < stop)
    return replace(word, parses=own, tableaux=(tableau,))


def as_judged(grammar: Grammar, word: Word, rule: HiddenInputs, pooled: bool) -> Word:
    """Give a word the input on which its verdict turns. A best parse finds its own."""
    if word.morphemes:
        likeliest = underlying.chances(grammar, word.morphemes).argmax()
        return within(grammar, word, word.inputs[likeliest])
    if not word.has_hidden_input or rule == HiddenInputs.PARSED:
        return word
    choose = min if rule == HiddenInputs.ANY else max
    readings = (within(grammar, word, t) for t in word.tableaux)
    return choose(readings, key=lambda each: bool(optima.wrong_outputs(grammar, each, pooled)))
