"""From the entries of a theory to its symbols and classes."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import chain

from otk.errors import OtkError
from otk.model.letters import BOUNDARIES, BOUNDARY, composed, letters, subscripted
from otk.theory.entries import TheoryEntry
from otk.theory.features import charted
from otk.theory.inventory import MINUSES, PROSODY, Inventory, inferred
from otk.theory.patterns import symbols_in
from otk.theory.units import LABELS, WEIGHTS

_log = logging.getLogger("otk")


def inventory_of(theory: TheoryEntry, words: Iterable[str]) -> Inventory:
    words = list(words)
    inventory, weighed = _segments(theory, words), bool(theory["heavy"])
    for name in sorted(WEIGHTS & inventory.classes.keys()) if weighed else ():
        theory["heavy"].fail(f'this makes "{name}" a class of syllables; rename your own "{name}".')
    taken = {*inventory.classes, *inventory.groups, *inventory.symbols, *LABELS, *WEIGHTS, *"X0"}
    morphemes = {}
    for name, entry in theory["morphemes"].items():
        if name in taken or name.split() != [name]:
            entry.fail("a class of morphemes needs a name of its own, in one word.")
        if isinstance(entry.value, Mapping):
            entry.table(("members", "level"))
            if entry["level"] and entry["level"].joined() not in theory["levels"].texts():
                entry["level"].fail('its level must be one of those in levels = ["...", "..."].')
            entry = entry["members"]
        morphemes[name] = frozenset(m.strip(BOUNDARIES) for m in entry.joined().split())
        if not morphemes[name] or any(not m or BOUNDARY.search(m) for m in morphemes[name]):
            entry.fail('list single morphemes, parted by spaces, as in "um in".')
        met = {_letters(m) for word in words for m in BOUNDARY.split(word)}
        if unmet := sorted(m for m in morphemes[name] if _letters(m) not in met):
            _log.info(f'No listed word has these morphemes of "{name}": {" ".join(unmet)}.')
    return replace(inventory, morphemes=morphemes, weighed=weighed)


def _letters(morpheme: str) -> str:
    return "".join(c for c in subscripted(composed(morpheme)) if c not in f"{PROSODY} ")


def _segments(theory: TheoryEntry, words: Iterable[str]) -> Inventory:
    """A class lists symbols or, in brackets, is made of other classes: `[obs +voice]`.

    One that lists features, as `place = "lab cor dor"` does, is a group. One with the name of a
    chart's feature replaces it. A theory that declares no symbols has the letters of its `words`.
    """
    has_chart = bool(theory["features"]) and not isinstance(theory["features"].value, Mapping)
    own = [] if has_chart else list(theory["features"].items())
    entries = [*own, *theory["classes"].items()]
    declared = [s for s in theory["symbols"].joined().split() if s.strip(BOUNDARIES)]
    listed = {name: e.joined().split() for name, e in entries if not _is_derived(e)}
    chart = Inventory(())
    if has_chart:
        chart = charted(theory["features"], tuple(chain(declared, *listed.values())))
        declared = declared or list(chart.symbols)
    # Words that name classes. A single letter, or a class that holds itself, is a symbol too.
    names = {n for n in (*chart.classes, *dict(entries), *LABELS) if len(letters(n)) > 1}
    names -= {*declared, *(name for name in listed if name in listed[name])}
    groups = {n: g for n, g in chart.groups.items() if n not in dict(entries)}
    for name, entry in entries:
        if len(members := listed.get(name, [])) > 1 and set(members) <= names - LABELS:
            groups[name] = tuple(listed.pop(name))
        else:
            _check_members(entry, members, names)
    symbols = tuple(dict.fromkeys(chain(declared, *listed.values())))
    if not symbols and not entries:
        return inferred(words)
    classes = {name: members & set(symbols) for name, members in chart.classes.items()}

    def define(name: str, members: Iterable[str]) -> None:
        classes.update(dict.fromkeys(chart.synonyms.get(name, [name]), frozenset(members)))
        for sign in MINUSES if name in chart.features else ():
            classes.pop(sign + name, None)

    for name, members in listed.items():
        define(name, members)
    if (vowels := classes.get("syllabic")) is not None and has_chart:
        for name in {"V", "C"} - {*classes, *symbols}:
            define(name, vowels if name == "V" else set(symbols) - vowels)
    features = chart.features or frozenset(dict(own) or listed).difference(groups)
    inventory = Inventory(symbols, classes, features, groups=groups, synonyms=chart.synonyms)
    for place, (name, entry) in enumerate(entries):
        if name == "0" or name.split() != [name] or name in dict(entries[:place]):
            entry.fail("a class needs a name of its own, in one word.")
        if name in groups and (name in classes or groups.keys() & groups[name]):
            entry.fail("a group lists features, and needs a name of its own.")
        if _is_derived(entry):
            with entry.blamed():
                define(name, symbols_in(entry.joined(), inventory))
        if name == "X" and classes.get(name) != frozenset(symbols):
            entry.fail("X stands for any symbol; give this class another name.")
    for name, held in {**classes, "X": frozenset(symbols)}.items():
        if name in symbols and held != {name}:
            _log.info(
                f'"{name}" is both a class and a symbol. In patterns it is the class, and '
                f"'{name}' is the symbol. A class of classes is written in braces: {{A B}}."
            )
    for symbol in (s for s in symbols if s == "0" or "," in s[1:]):
        cause = "0 stands for nothing, and symbols are parted by spaces, not commas."
        raise OtkError(f'"{symbol}" cannot be a symbol: {cause}')
    for symbol in (s for s in symbols if has_chart and s not in chart.symbols):
        if not (given := " ".join(f"+{f}" for f in sorted(features) if symbol in classes[f])):
            theory["features"].fail(
                f'"{symbol}" has no features here. Respell it, as y for ü or ʃ for sh, or give '
                f'it its features under [classes], as in nasal = "{{nasal {symbol}}}".'
            )
        _log.info(f'"{symbol}" is not in the chart, so it is {given}, and minus for all else.')
    return inventory


def _check_members(entry: TheoryEntry, members: list[str], names: set[str]) -> None:
    for member in members:
        if not member.strip(BOUNDARIES):
            entry.fail(f'"{member}" parts morphemes and is no segment; in a pattern, write "-".')
        if member in names & LABELS:
            entry.fail(
                f'"{member}" is prosody, and a class holds symbols. For weight, remove this class '
                'and write heavy = ["aː", "coda"] above the first [heading].'
            )
        if member in names:
            entry.fail(f'"{member}" is a class; to take it in, write "{{{" ".join(members)}}}".')


def _is_derived(entry: TheoryEntry) -> bool:
    text = entry.joined().strip()
    return text[:1] + text[-1:] in ("[]", "{}")
