"""The operations on segments: one change, deletion, insertion or named pattern, in one place."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from otk.errors import OtkError
from otk.theory.changes import flips_of
from otk.theory.gen import Gen
from otk.theory.inventory import MINUSES, Inventory
from otk.theory.matching import Matcher
from otk.theory.patterns import BOUNDARY, END, START, Item, alternatives, parse
from otk.theory.units import (
    CLOSES_FOOT,
    CLOSES_SYLLABLE,
    OPENS_FOOT,
    OPENS_SYLLABLE,
    PADDING,
    Row,
    Unit,
    Word,
    morphemes_of,
)
from otk.theory.variables import expanded

Rewrite = Callable[[Unit], Word]  # what a unit may become; none, if it does not fit
_ZEROS = ("0", "∅")


def edits(gen: Gen, form: Row) -> Iterator[Row]:
    """Yield each result of one change, deletion or insertion."""
    for k, unit in enumerate(form if gen.edits else ()):
        for edited in gen.choices(unit)[1:]:
            yield *form[:k], edited, *form[k + 1 :]
    for inserted in gen.insertions:
        for k in range(len(form) + 1):
            yield *form[:k], inserted, *form[k:]


@dataclass(frozen=True)
class _Part:
    item: Item
    rewrite: Rewrite | None = None  # None for an edge
    inserts: bool = False
    in_foot: bool = False


class Operation:
    """Patterns in which `A>B` rewrites, and all else is context."""

    def __init__(self, texts: list[str], inventory: Inventory) -> None:
        self.patterns = [_parts(own, inventory) for t in texts for own in expanded(t, inventory)]

    def results(self, form: Row) -> Iterator[Row]:
        """Yield the result of every way to fit it, if that changes anything."""
        before = [unit.output for unit in form]
        for parts in self.patterns:
            fits = {(k, form[:k], 0): None for k in range(len(form) + 1)}
            for part in parts:
                moved = [then for fit in fits for then in _moves(part, form, *fit)]
                for fit in moved if part.item.repeated else ():
                    moved += _moves(part, form, *fit)
                fits = (fits if part.item.optional else {}) | dict.fromkeys(moved)
            rows = ((*done, *form[k:]) for k, done, _ in fits)
            yield from (row for row in rows if [u.output for u in row if u.output] != before)


def _moves(part: _Part, form: Row, k: int, done: Row, opened: int) -> list[tuple[int, Row, int]]:
    """Go on from place `k`, before which the form has become `done` and a foot has `opened`."""
    last, unit = form[k - 1] if k else PADDING, form[k] if k < len(form) else PADDING
    if not part.rewrite:
        return [(k, done, k if part.item.text == "(" else opened)] * _is_edge(
            part.item.text, last, unit
        )
    if part.inserts:
        return [(k, (*done, Unit("", symbol)), opened) for symbol in part.rewrite(PADDING)]
    if unit == PADDING:
        return []
    if part.in_foot and opened != k and CLOSES_FOOT in last.labels:
        return []
    return [(k + 1, (*done, unit._replace(output=symbol)), opened) for symbol in part.rewrite(unit)]


def _is_edge(edge: str, before: Unit, after: Unit) -> bool:
    return {
        START: before == PADDING,
        END: after == PADDING,
        "(": OPENS_FOOT in after.labels,
        ")": CLOSES_FOOT in before.labels,
        ".": OPENS_SYLLABLE in after.labels or CLOSES_SYLLABLE in before.labels,
        BOUNDARY: morphemes_of(before) != morphemes_of(after),
    }[edge]


def _parts(text: str, inventory: Inventory) -> list[_Part]:
    pattern = parse(text, inventory)
    if not any(">" in item.text for item in pattern.items):
        raise OtkError(f'"{text}" rewrites nothing; write A>B in it, as in "t>0 #".')
    inside = Matcher(pattern).within_foot
    return [replace(_part(i, inventory), in_foot=k in inside) for k, i in enumerate(pattern.items)]


def _part(item: Item, inventory: Inventory) -> _Part:
    if not (test := item.test):
        return _Part(item)
    if ">" not in item.text:
        return _Part(item, lambda unit: (unit.output,) * test(unit, unit.output))
    left, _, right = (side.strip() for side in item.text.partition(">"))
    if left.count("[") + left.count("{") != left.count("]") + left.count("}"):
        raise OtkError(f'in "{item.text}", put the ">" outside the brackets, as in [C coda]>0.')
    becomes = _becoming(right, inventory)
    if left in _ZEROS:
        if item.repeated or right.strip("'") not in inventory.symbols:
            raise OtkError(f'"{item.text}" must insert one symbol, once, as in 0>a.')
        return _Part(item, becomes, inserts=True)
    fits = alternatives(left, inventory).admits
    return _Part(item, lambda unit: becomes(unit) if fits(unit) else ())


def _becoming(text: str, inventory: Inventory) -> Rewrite:
    if text in _ZEROS or text.strip("'") in inventory.symbols:
        return lambda unit: ("" if text in _ZEROS else text.strip("'"),)
    if text[0] not in ("+", *MINUSES) or text[1:] not in inventory.classes:
        raise OtkError(f'after ">" comes a symbol, 0, or a value such as -voice, not "{text}".')
    has, partners = alternatives(text, inventory).admits, flips_of([text[1:]], inventory)
    if not any(partners.values()):
        raise OtkError(f'no two symbols differ in "{text[1:]}" alone; write pairs such as b>p.')
    found = {
        s: (s,) if has(Unit(s, s)) else tuple(p for p in sorted(partners[s]) if has(Unit(p, p)))
        for s in inventory.symbols
    }
    return lambda unit: found[unit.output]
