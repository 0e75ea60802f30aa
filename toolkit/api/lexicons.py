"""From what a user gives to a grammar's lexicon."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from otk.errors import OtkError
from otk.formats import lexicon
from otk.formats.hints import Hints
from otk.formats.source import Source, as_name, is_readable
from otk.model.data import Data
from otk.model.grammar import Grammar
from otk.model.lexicon import Morpheme
from otk.model.segmentation import lexicon_for

_log = logging.getLogger("otk")


def with_lexicon(
    grammar: Grammar, given: Any, hints: Hints, read: Callable[[Any], Grammar | Data]
) -> Grammar:
    """Add forms that are `given` by morpheme, in a saved lexicon, or as words to find them from."""
    if isinstance(given, Mapping):
        listed = {
            as_name(str(name)): list(map(as_name, f.split() if isinstance(f, str) else f))
            for name, f in given.items()
        }
        return replace(grammar, lexicon=tuple(map(Morpheme.among, listed, listed.values())))
    if is_readable(given) and (morphemes := lexicon.read(Source.open(given, hints))):
        return replace(grammar, lexicon=morphemes)
    other = read(given)
    if isinstance(other, Grammar) and other.lexicon:
        return replace(grammar, lexicon=other.lexicon)
    if isinstance(other, Data) and any(datum.morphemes for datum in other):
        return replace(grammar, lexicon=lexicon_for(grammar, other), data=other)
    cause = "is no lexicon; give a table with the columns morpheme and forms, or a Suite UR file."
    raise OtkError(cause if other.source else f"the lexicon {cause}", other.source)


def with_inputs(grammar: Grammar, data: Data, listed: bool) -> Grammar:
    """Find a lexicon for words that have only their morphemes, unless one is `listed` or saved."""
    rows = [datum for column in data.columns for datum in column.rows]
    if listed and (bare := [d for d in rows if not d.morphemes]):
        cause = f'"{bare[0].output}" names no morphemes; --lexicon needs a column of them.'
        raise OtkError(cause, data.source, bare[0].line)
    if grammar.lexicon and any(datum.morphemes and datum.input for datum in rows):
        _log.info("The words' inputs come from the lexicon, and not from the data.")
    if not grammar.lexicon and any(datum.morphemes and not datum.input for datum in rows):
        if any(datum.input for datum in rows):
            cause = "some words have an input and others only morphemes; give all an input, or "
            raise OtkError(cause + "list the known forms in a --lexicon file.", data.source)
        from otk.serial.learning import to_learn  # late, as it is slow to import

        return replace(grammar, lexicon=lexicon_for(to_learn(grammar), data))
    return grammar
