"""From the entries of a theory to its symbols and classes."""

import logging
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain

from otk.errors import OtkError
from otk.theory.entries import TheoryEntry
from otk.theory.inventory import Inventory, inferred
from otk.theory.patterns import symbols_in

_log = logging.getLogger("otk")


def inventory_of(theory: TheoryEntry, words: Iterable[str]) -> Inventory:
    morphemes = {name: frozenset(e.joined().split()) for name, e in theory["morphemes"].items()}
    return replace(_segments(theory, words), morphemes=morphemes, weighed=bool(theory["heavy"]))


def _segments(theory: TheoryEntry, words: Iterable[str]) -> Inventory:
    """A class lists symbols or, in brackets, is made of other classes: `[obs +voice]`.

    A theory that declares no symbols has the letters of its `words`.
    """
    entries = [*theory["features"].items(), *theory["classes"].items()]
    listed = {name: e.joined().split() for name, e in entries if not _is_derived(e)}
    symbols = tuple(dict.fromkeys(chain(theory["symbols"].joined().split(), *listed.values())))
    if not symbols and not entries:
        return inferred(words)
    classes = {name: frozenset(members) for name, members in listed.items()}
    features = {name for name, _ in theory["features"].items()} or listed.keys()
    inventory = Inventory(symbols, classes, frozenset(features))
    for place, (name, entry) in enumerate(entries):
        if name == "0" or name.split() != [name] or name in dict(entries[:place]):
            entry.fail("a class needs a name of its own, in one word.")
        if _is_derived(entry):
            with entry.blamed():
                classes[name] = frozenset(symbols_in(entry.joined(), inventory))
        if name == "X" and classes[name] != set(symbols):
            entry.fail("X stands for any symbol; give this class another name.")
    for name, members in {**classes, "X": frozenset(symbols)}.items():
        if name in symbols and members != {name}:
            _log.info(
                f'"{name}" is both a class and a symbol. In patterns it is the class, and '
                f"'{name}' is the symbol. A class of classes is written in braces: {{A B}}."
            )
    for symbol in (s for s in symbols if s == "0" or "," in s[1:]):
        cause = "0 stands for nothing, and symbols are parted by spaces, not commas."
        raise OtkError(f'"{symbol}" cannot be a symbol: {cause}')
    return inventory


def _is_derived(entry: TheoryEntry) -> bool:
    text = entry.joined().strip()
    return text[:1] + text[-1:] in ("[]", "{}")
