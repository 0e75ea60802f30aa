"""A chart of features, from the IPA or from a spreadsheet, as an inventory."""

from otk.model.letters import composed
from otk.theory import ipa
from otk.theory.entries import TheoryEntry
from otk.theory.inventory import MINUSES, Inventory
from otk.theory.units import Word


def charted(entry: TheoryEntry, symbols: Word) -> Inventory:
    """Read `features = "ipa"`, or the rows of a chart. The result has the symbols that it knows.

    A chart has the features in its first row, and then a row for each symbol, with +, - or 0.
    A symbol with 0, or an empty cell, fits neither +F nor -F. The IPA's features have no 0.
    """
    if entry.value == "ipa":
        if not symbols:
            entry.fail('list the sounds that are to have features, as in symbols = "p t a".')
        known = {s: own for s in symbols if (own := ipa.features_of(s, symbols)) is not None}
        classes = {
            name: frozenset(s for s in known if feature in known[s])
            for name, feature in ipa.FEATURE.items()
        }
        same = {name: tuple(ipa.NAMES[feature]) for name, feature in ipa.FEATURE.items()}
        features, groups = frozenset(ipa.NAMES), ipa.GROUPS
        return Inventory(tuple(known), classes, features, groups=groups, synonyms=same)
    if len(rows := [row.texts() for row in entry.each()]) < 2 or len(rows[0]) < 2:
        entry.fail(
            'this must be "ipa", a table of classes, or a chart with a row for each symbol. '
            "A theory file names the chart's file; in Python, give its rows as lists."
        )
    names, chart = rows[0][1:], {}
    for name in (n for n in names if n.split() != [n] or n in ("X", "0") or names.count(n) > 1):
        entry.fail(f'the chart has a feature "{name}"; give each a name of its own, in one word.')
    for symbol, *values in filter(None, rows[1:]):
        if symbol in chart or symbol.split() != [symbol]:
            entry.fail(f'the chart has a row for "{symbol}"; give each symbol just one row.')
        if len(values) > len(names) or not set(values) <= {"+", "0", "", *MINUSES}:
            entry.fail(f'in the chart, "{symbol}" needs +, - or 0 under each feature, and no more.')
        chart[composed(symbol)] = dict(zip(names, values, strict=False))
    classes = {n: frozenset(s for s in chart if chart[s].get(n) == "+") for n in names}
    for name in names:
        minus = frozenset(s for s in chart if chart[s].get(name) in MINUSES)
        if len(minus | classes[name]) < len(chart):
            classes |= {sign + name: minus for sign in MINUSES}
    usual = {ipa.FEATURE.get(name): name for name in names}
    place = tuple(usual[feature] for feature in ipa.GROUPS["place"] if feature in usual)
    groups = {"place": place} if len(place) > 2 and "place" not in names else {}
    same = {name: (name,) for name in names}
    return Inventory(tuple(chart), classes, frozenset(names), groups=groups, synonyms=same)
