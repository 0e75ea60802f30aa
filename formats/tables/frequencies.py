"""A grammar's data as the column of frequencies that a table has beside its candidates."""

from collections import Counter

import numpy as np

from otk.errors import OtkError
from otk.model.grammar import Floats, Grammar
from otk.model.language import Word, match


def has_hidden_structure(grammar: Grammar) -> bool:
    """Whether some frequency belongs to several candidates together."""
    return any(len(word.parses) > 1 for word in _words(grammar))


def by_candidate(grammar: Grammar) -> Floats:
    counts = np.zeros(len(grammar.candidates))
    for word in _words(grammar):
        if len(word.parses) > 1:
            raise OtkError(
                f'"{word.output}" has {len(word.parses)} parses, but this format gives each '
                "frequency to one candidate; use --to hgr or --to prickett."
            )
        counts[word.parses[0]] = word.weight
    return counts


def by_overt_form(grammar: Grammar) -> Floats:
    """Return for each candidate the frequency of its overt form."""
    counts = np.zeros(len(grammar.candidates))
    forms = [form for tableau in grammar.tableaux for form in tableau.overt_forms]
    sizes = [Counter(tableau.overt_forms) for tableau in grammar.tableaux]
    for word in _words(grammar):
        heard, *others = {forms[parse] for parse in word.parses}
        if others or sizes[word.tableaux[0]][heard] != len(word.parses):
            raise OtkError(
                f'"{word.output}" is not one whole overt form, but this format gives frequencies '
                "only to those; use --to otsoft or Praat's format."
            )
        counts[list(word.parses)] = word.weight
    return counts


def _words(grammar: Grammar) -> tuple[Word, ...]:
    if grammar.data is None or not any(row.weight for row in grammar.data):
        return ()
    words = match(grammar, rated=True).words
    for word in words:
        if len(word.tableaux) > 1:
            raise OtkError(
                f'"{word.output}" has parses in {len(word.tableaux)} tableaux, but a table gives '
                "each frequency to one input; give the data inputs, or use Praat's format."
            )
    return words
