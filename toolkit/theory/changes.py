"""What each symbol may become, by pairs and by flipping features."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations, permutations

from otk.errors import OtkError
from otk.theory.entries import TheoryEntry
from otk.theory.inventory import Inventory, is_vowel
from otk.theory.ipa import ALONG, FEATURE
from otk.theory.patterns import alternatives
from otk.theory.units import Unit, Word

_log = logging.getLogger("otk")


def changes_of(entry: TheoryEntry, inventory: Inventory, once: bool = False) -> dict[str, Word]:
    """Return what each symbol may become when pairs follow one another and features flip.

    If only `once`, it is by one pair, or by one feature or group.
    """
    symbols = inventory.symbols
    steps: dict[str, set[str]] = {symbol: {symbol} for symbol in symbols}
    with entry.blamed():
        texts = (
            " ".join(name for word in text.split() for name in inventory.groups.get(word, [word]))
            for text in entry.texts()
        )
        items = [item for text in texts for item in alternatives(text, inventory).items]
        flipped = [item.text for item in items if item.text in inventory.classes]
        for item in items:
            if item.text in flipped:
                continue
            pair = alternatives(item.text, inventory)
            found = [(a, b) for a in symbols for b in symbols if a != b and pair.admits(Unit(a, b))]
            if ">" not in pair.names or not found:
                raise OtkError(
                    f'"{item.text}" is neither a feature nor a pair such as n>m. '
                    "For segments that go or come, use delete or insert."
                )
            for a, b in found:
                steps[a].add(b)
        grouped = {n for word in entry.joined().split() for n in inventory.groups.get(word, ())}
        flips = flips_of(flipped, inventory)
        _check(flipped, grouped, {s: flips[s] | steps[s] for s in symbols}, inventory)
    if once:
        groups = [inventory.groups[w] for w in entry.joined().split() if w in inventory.groups]
        for group in *groups, *([name] for name in flipped if name not in grouped):
            for symbol, partners in flips_of(group, inventory).items():
                steps[symbol] |= partners
        return {a: tuple(b for b in symbols if b in steps[a] - {a}) for a in symbols}
    for middle in symbols:
        for symbol in (s for s in symbols if middle in steps[s]):
            steps[symbol] |= steps[middle]
    changes = {}
    for symbol in symbols:
        flipped_to = {other for s in steps[symbol] for other in flips[s]}
        reached = steps[symbol].union(*(steps[other] for other in flipped_to))
        changes[symbol] = tuple(s for s in symbols if s in reached and s != symbol)
    return {symbol: others for symbol, others in changes.items() if others}


def flips_of(flipped: Sequence[str], inventory: Inventory) -> dict[str, set[str]]:
    """Pair the symbols that differ in some `flipped` classes and no others.

    With a chart, those left over are then paired, the nearest first, if the rest of what parts
    them goes along with the flip: so e pairs with a in backness where there is no æ or ɤ.
    """
    flipped = [inventory.synonyms.get(name, [name])[0] for name in flipped]
    pairs = []
    for a, b in permutations(inventory.symbols if flipped else (), 2):
        differences = inventory.differences(a, b, flipped)
        flip, rest = differences.intersection(flipped), differences.difference(flipped)
        along = " ".join(ALONG.get(FEATURE.get(f, f), "") for f in flip if f in inventory.synonyms)
        if flip and {FEATURE.get(name, name) for name in rest} <= set(along.split()):
            pairs.append((len(rest), a, b, flip))
    nearest: dict[tuple[str, frozenset[str]], int] = {}
    groups = defaultdict[tuple[str, frozenset[str]], list[str]](list)
    for distance, a, b, flip in sorted(pairs, key=lambda pair: pair[0]):
        if nearest.get((a, flip), distance) == nearest.get((b, flip), distance) == distance:
            nearest[a, flip] = nearest[b, flip] = distance
            groups[a, flip].append(b)
    for (symbol, _), group in [(key, group) for key, group in groups.items() if len(group) > 1][:1]:
        if not inventory.differences(*group[:2]):
            _log.info(
                f"No class tells {' from '.join(group[:2])}, so {symbol} may become any of "
                f"{', '.join(group)}. To prevent that, add a class, or write pairs such as "
                f'"{symbol}>{group[0]}".'
            )
    partners: dict[str, set[str]] = {symbol: set() for symbol in inventory.symbols}
    for (symbol, _), group in groups.items():
        partners[symbol].update(group)
    return partners


def _check(
    flipped: Sequence[str], grouped: set[str], partners: dict[str, set[str]], inventory: Inventory
) -> None:
    """Refuse a flip that pairs nothing, or that a class which tells nothing apart may block."""
    for name in (name for name in flipped if name not in grouped):
        members = inventory.classes[name]
        pairs = [(a, b) for a in partners for b in partners[a] if (a in members) != (b in members)]
        if not pairs:
            raise OtkError(
                f'no two symbols differ in "{name}" alone, so it cannot flip; write pairs such as '
                '"b>p", or put the classes that tell symbols apart under [features].'
            )
        paired = {symbol for pair in pairs for symbol in pair}
        left = [s for s in partners if s not in paired and not inventory.synonyms.get(name)]
        for a, b in combinations(left, 2):
            rest = inventory.differences(a, b, flipped).difference(flipped)
            if len(rest) != 1 or (a in members) == (b in members) or is_vowel(a) != is_vowel(b):
                continue
            if all(
                inventory.differences(*two, flipped) != rest for two in combinations(partners, 2)
            ):
                written = " ".join(f"{x}>{y}" for x, y in sorted(pairs))
                raise OtkError(
                    f'{a} and {b} have no partners in "{name}", since they also differ in '
                    f'"{min(rest)}". If they alternate, add "{a}>{b} {b}>{a}" to this list; if '
                    f'not, write "{written}" in place of "{name}".'
                )
