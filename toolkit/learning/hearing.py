"""Realistic input: some words are commoner than others, and speakers make mistakes."""

import hashlib
import math
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property, lru_cache

import numpy as np

from otk.errors import OtkError, nearest
from otk.model.grammar import Grammar, Tableau
from otk.model.language import Language, Word
from otk.model.letters import bare_input
from otk.model.sayable import require_inputs, sayable
from otk.results import listed


class InputFrequencies(str):
    """The name of a table, which carries the table's frequency for each input."""

    of_input: Mapping[str, float]
    lines: Mapping[str, int]

    @classmethod
    def of(cls, name: str, rows: Mapping[str, tuple[float, int]]) -> "InputFrequencies":
        """Each input, as `bare_input` spells it, has a frequency and a line."""
        named = cls(name)
        named.of_input = {input: frequency for input, (frequency, _) in rows.items()}
        named.lines = {input: line for input, (_, line) in rows.items()}
        return named

    @cached_property
    def digest(self) -> str:
        """Stands for the content in an experiment's record."""
        return hashlib.sha256(ascii(sorted(self.of_input.items())).encode()).hexdigest()


def with_frequencies(grammar: Grammar, language: Language, table: InputFrequencies) -> Language:
    """Give each input its frequency, which its variants share as they did before."""
    return _with_frequencies(grammar.tableaux, language, table, table.digest)


@lru_cache(maxsize=8)  # an experiment makes many runs on one language
def _with_frequencies(
    tableaux: tuple[Tableau, ...], language: Language, table: InputFrequencies, _digest: str
) -> Language:
    require_inputs(language, "--frequencies")
    inputs = [bare_input(word.input or "") for word in language.words]
    known = {*inputs, *(bare_input(tableau.input) for tableau in tableaux)}
    lexical = any(word.morphemes for word in language.words)  # then no tableau names the words
    for input in () if lexical else (each for each in table.of_input if each not in known):
        cause = f'no tableau has the input "{input}"; the nearest are {nearest(input, known)}.'
        raise OtkError(cause, str(table), table.lines[input])
    if missing := [each for each in dict.fromkeys(inputs) if each not in table.of_input]:
        cause = (
            f"has no frequency for {listed(missing)}; add a row for each, with 0 to leave it out."
        )
        raise OtkError(cause, str(table))
    totals = defaultdict[str, float](float)
    for input, word in zip(inputs, language.words, strict=True):
        totals[input] += word.weight
    if all(math.isclose(total, table.of_input[input]) for input, total in totals.items()):
        return language
    weights = [
        word.weight / totals[input] * table.of_input[input]
        for input, word in zip(inputs, language.words, strict=True)
    ]
    words = [w.weighing(x) for w, x in zip(language.words, weights, strict=True) if x]
    if not words:
        raise OtkError("gives every word the frequency 0; give at least one more.", str(table))
    return _language(words)


def with_errors(grammar: Grammar, language: Language, rate: float) -> Language:
    """At this rate, put for a word one of the other forms of its input, all equally often."""
    return _with_errors(grammar.tableaux, language, rate)


@lru_cache(maxsize=8)
def _with_errors(tableaux: tuple[Tableau, ...], language: Language, rate: float) -> Language:
    every, inputs = sayable(tableaux, language)
    form_of, sizes = every.form_of, np.bincount(every.inputs).tolist()
    spread, weights = np.zeros(len(sizes)), np.zeros(len(every.words))
    own: dict[int, Word] = {}  # the words that are just one of the forms
    others = []
    for word, input in zip(language.words, inputs.tolist(), strict=True):
        forms = list({form_of[input, parse] for parse in word.parses})
        kept = word.weight
        if rivals := sizes[input] - len(forms):
            spread[input] += (share := word.weight * rate / rivals)
            weights[forms] -= share
            kept *= 1 - rate
        if word.parses == every.words[forms[0]].parses:
            own[forms[0]] = word.weighing(kept)
        else:
            others.append(word.weighing(kept))
    for f, weight in enumerate((weights + spread[every.inputs]).tolist()):
        word = own.get(f, every.words[f])
        others.append(word.weighing(weight + word.weight * (f in own)))
    return _language([word for word in others if word.weight > 0])


def _language(words: list[Word]) -> Language:
    return Language(tuple(words), tuple(enumerate(word.weight for word in words)))
