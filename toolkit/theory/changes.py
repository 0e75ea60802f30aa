"""What each symbol may become, by pairs and by flipping features."""

import logging
from collections.abc import Sequence

from otk.errors import OtkError
from otk.theory.entries import TheoryEntry
from otk.theory.inventory import Inventory
from otk.theory.patterns import alternatives
from otk.theory.units import Unit, Word

_log = logging.getLogger("otk")


def changes_of(entry: TheoryEntry, inventory: Inventory) -> dict[str, Word]:
    """Return what each symbol may become when pairs follow one another and features flip."""
    symbols = inventory.symbols
    steps: dict[str, set[str]] = {symbol: {symbol} for symbol in symbols}
    with entry.blamed():
        items = [item for text in entry.texts() for item in alternatives(text, inventory).items]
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
        flips = _flips(flipped, inventory)
    for middle in symbols:
        for symbol in (s for s in symbols if middle in steps[s]):
            steps[symbol] |= steps[middle]
    changes = {}
    for symbol in symbols:
        flipped_to = {other for s in steps[symbol] for other in flips.get(s, ())}
        reached = steps[symbol].union(*(steps[other] for other in flipped_to))
        changes[symbol] = tuple(s for s in symbols if s in reached and s != symbol)
    return {symbol: others for symbol, others in changes.items() if others}


def _flips(flipped: Sequence[str], inventory: Inventory) -> dict[str, set[str]]:
    groups = {s: inventory.partners(s, flipped) for s in inventory.symbols if flipped}
    partners = {s: {other for group in own for other in group} for s, own in groups.items()}
    for name in flipped:
        if not any(partners[s] - inventory.classes[name] for s in inventory.classes[name]):
            raise OtkError(
                f'no two symbols differ in "{name}" alone, so it cannot flip; write pairs such as '
                '"b>p", or put the classes that tell symbols apart under [features].'
            )
    for symbol, group in [(s, g) for s, own in groups.items() for g in own if len(g) > 1][:1]:
        _log.info(
            f"No class tells {' from '.join(group[:2])}, so {symbol} may become any of "
            f"{', '.join(group)}. To prevent that, add a class, or write pairs such as "
            f'"{symbol}>{group[0]}".'
        )
    return partners
