"""Realistic input: some words are commoner than others, and speakers make mistakes."""

import hashlib
import math
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property, lru_cache

from otk.errors import OtkError, nearest
from otk.model.grammar import Grammar, Tableau
from otk.model.language import Language, Word
from otk.model.letters import subscripted, unbracketed
from otk.model.sayable import require_inputs, sayable
from otk.results import listed


def spelling(input: str) -> str:
    """As in data, the bars, slashes or brackets around an input need not match."""
    return subscripted(unbracketed(input))


class InputFrequencies(str):
    """The name of a table, which carries the table's frequency for each input."""

    of_input: Mapping[str, float]
    lines: Mapping[str, int]

    @classmethod
    def of(cls, name: str, rows: Mapping[str, tuple[float, int]]) -> "InputFrequencies":
        """Each input, by its `spelling`, has a frequency and a line."""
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
    inputs = [spelling(word.input or "") for word in language.words]
    known = {*inputs, *(spelling(tableau.input) for tableau in tableaux)}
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
    require_inputs(language, "--speech-errors")
    grammar.require_every_candidate("--speech-errors")
    return _with_errors(grammar.tableaux, language, rate)


@lru_cache(maxsize=8)
def _with_errors(tableaux: tuple[Tableau, ...], language: Language, rate: float) -> Language:
    every, inputs = sayable(tableaux, language)
    forms = defaultdict[int, list[Word]](list)
    for form, input in zip(every.words, every.inputs.tolist(), strict=True):
        forms[input].append(form)
    words = {(word.morphemes, word.parses): word for word in language.words}
    weights = dict.fromkeys(words, 0.0)
    for word, input in zip(language.words, inputs.tolist(), strict=True):
        others = [form for form in forms[input] if set(word.parses).isdisjoint(form.parses)]
        weights[word.morphemes, word.parses] += word.weight * (1 - rate * bool(others))
        for form in others:
            words.setdefault(key := (form.morphemes, form.parses), form)
            weights[key] = weights.get(key, 0.0) + word.weight * rate / len(others)
    return _language([words[key].weighing(x) for key, x in weights.items() if x])


def _language(words: list[Word]) -> Language:
    return Language(tuple(words), tuple(enumerate(word.weight for word in words)))
