"""From what a user gives to a grammar and its data, by one rule for every function and command."""

import logging
from dataclasses import replace
from typing import Any

from otk.api.reading import DataLike, GrammarLike, Reading, ReadingKeywords, Texts
from otk.api.values import LoadingKeywords, Values
from otk.model import values
from otk.model.data import Data
from otk.model.grammar import Grammar

__all__ = [
    "DataLike",
    "GrammarLike",
    "LoadingKeywords",
    "Reading",
    "ReadingKeywords",
    "Texts",
    "Values",
    "load",
    "load_to_learn",
]

_log = logging.getLogger("otk")


def load(
    grammar: GrammarLike, data: DataLike = None, *, serial: bool = False, **options: Any
) -> tuple[Grammar, Data | None]:
    """Return a grammar and its data, under those options that `Reading` and `Values` declare."""
    loaded, attested, rest = load_to_learn(grammar, data, serial=serial, **options)
    if (initial := rest.pop("initial")) is not None:
        loaded = loaded.with_values(values.assigned(loaded, initial))
    return loaded, attested


def load_to_learn(
    grammar: GrammarLike, data: DataLike = None, *, serial: bool = False, **options: Any
) -> tuple[Grammar, Data | None, dict[str, Any]]:
    """As `load`, but return the other options too, with the values as rules under `initial`."""
    reading, given = Reading.among(options), Values.among(options)
    own = Reading.declared() | Values.declared()
    rest = {name: value for name, value in options.items() if name not in own}
    loaded, attested = reading.load(grammar, data, serial)
    if saved := given.saved(loaded, reading):
        if saved.framework != loaded.framework and rest.get("framework") is None:
            _log.info(f"The framework is that of the saved values, {saved.framework}.")
        loaded = replace(loaded, framework=saved.framework)
        given = Values(initial=saved.values)  # so that the file is read only once
        if saved.pairs is not None or saved.open:  # which say more than values can
            loaded = replace(loaded.with_values(saved.values), pairs=saved.pairs, open=saved.open)
            lexical = saved.lexicon and reading.lexicon is None
            loaded, given = replace(loaded, lexicon=saved.lexicon) if lexical else loaded, Values()
    return loaded, attested, rest | {"initial": given.rules(loaded, reading)}
