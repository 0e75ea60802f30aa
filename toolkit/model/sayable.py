"""All that could be said for a language's inputs, and languages that say it at other rates."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from otk.errors import OtkError
from otk.model.grammar import Floats, Ints, Tableau
from otk.model.language import Language, Word
from otk.model.lookup import Index, index_of


@dataclass(frozen=True, eq=False)
class Sayable:
    """Every form of some inputs, as `words`, with the number of each one's input in `inputs`."""

    words: tuple[Word, ...]
    inputs: Ints

    @cached_property
    def language(self) -> Language:
        return Language(self.words, ())

    @cached_property
    def form_of(self) -> dict[tuple[int, int], int]:
        """The place among `words` of each input's candidates."""
        each = enumerate(zip(self.inputs.tolist(), self.words, strict=True))
        return {(input, parse): f for f, (input, word) in each for parse in word.parses}

    def weighted(self, weights: Floats) -> Language:
        """Return the language of those forms that have some weight."""
        said = np.flatnonzero(weights > 0)
        tokens = tuple(enumerate(weights[said].tolist()))
        words = (self.words[w].weighing(x) for w, (_, x) in zip(said, tokens, strict=True))
        return Language(tuple(words), tokens)


def require_inputs(language: Language, purpose: str) -> None:
    for word in (word for word in language.words if word.has_hidden_input):
        cause = f'{purpose} needs each word\'s input, but "{word.output}" could have several'
        raise OtkError(f"{cause}; add the inputs to the data.")


@lru_cache(maxsize=8)  # an experiment makes many runs on one language
def sayable(tableaux: tuple[Tableau, ...], language: Language) -> tuple[Sayable, Ints]:
    """Return the forms of the language's inputs, and the number of each word's input.

    They are overt forms, unless the language shows its words' whole structures.
    """
    numbers: dict[object, int] = {}
    models: dict[int, Word] = {}
    inputs = []
    for word in language.words:
        inputs.append(numbers.setdefault(word.source, len(numbers)))
        models.setdefault(inputs[-1], word)
    index = index_of(tableaux)
    whole = any(_is_structure(index, word) for word in language.words)
    sources = tuple((w.input, w.morphemes, w.inputs or w.tableaux) for w in models.values())
    return _forms(tableaux, sources, whole), np.array(inputs, np.int64)


def _is_structure(index: Index, word: Word) -> bool:
    """Whether the word says more of its candidate than can be heard."""
    tableau = index.tableaux[t := word.tableaux[0]]
    row = word.parses[0] - index.starts[t]
    form = tableau.overt_forms[row]
    if len(word.parses) > 1 or form == tableau.candidates[row]:
        return False
    return word.output == tableau.candidates[row] or tableau.overt_forms.count(form) > 1


@lru_cache(maxsize=8)  # the generations of a chain have the same inputs
def _forms(
    tableaux: tuple[Tableau, ...],
    sources: tuple[tuple[str | None, tuple[str, ...], tuple[int, ...]], ...],
    whole: bool,
) -> Sayable:
    starts, words, inputs = index_of(tableaux).starts, [], []
    for number, (input, morphemes, own) in enumerate(sources):
        choices = own if morphemes else ()
        found = defaultdict[str, dict[int, int]](dict)  # each form's parses, with their tableaux
        for t in sorted(set(own)):
            forms = tableaux[t].candidates if whole else tableaux[t].overt_forms
            for parse, form in enumerate(forms, starts[t]):
                found[form][parse] = t
        for form, parses in found.items():
            homes, partial = tuple(dict.fromkeys(parses.values())), len(parses) > 1
            words.append(Word(input, form, 1.0, tuple(parses), homes, partial, morphemes, choices))
            inputs.append(number)
    return Sayable(tuple(words), np.array(inputs, np.int64))
