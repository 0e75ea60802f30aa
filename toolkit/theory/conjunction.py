"""Local conjunction: a mark for each domain in which several constraints are all violated."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from otk.choices import Choice
from otk.theory.units import (
    CLOSES_FOOT,
    CLOSES_SYLLABLE,
    COPY,
    OPENS_FOOT,
    OPENS_SYLLABLE,
    Row,
    Rows,
)

Stretch = tuple[int, int, int]  # a candidate, its first place, and the one after its last


class Domain(Choice):
    SEGMENT = "segment"
    SYLLABLE = "syllable"
    FOOT = "foot"
    MORPHEME = "morpheme"
    WORD = "word"


_EDGES = {
    Domain.SYLLABLE: (OPENS_SYLLABLE, CLOSES_SYLLABLE),
    Domain.FOOT: (OPENS_FOOT, CLOSES_FOOT),
}


def conjoined(
    parts: Sequence[Callable[[Rows], Iterable[Stretch]]], domain: Domain, rows: Rows
) -> Iterator[Stretch]:
    """Yield each domain that holds a whole violation of every part.

    A part that is given twice must be violated twice. A deleted segment is in a syllable or a
    foot, and an inserted one in a morpheme, only if it stands between two of its segments.
    """
    needed = Counter(parts)
    found = [defaultdict[int, list[tuple[int, int]]](list) for _ in needed]
    for part, own in zip(needed, found, strict=True):
        for row, start, end in part(rows):
            # A mark for an edge alone belongs to the unit before it, or else to the first.
            own[row].append((max(min(start, end - 1), 0), max(end - 1, 0)))
    for row in sorted(set(found[0]).intersection(*found)):
        for places in _domains(rows.row(row), domain):
            inside = (sum(a in places and b in places for a, b in own[row]) for own in found)
            if all(have >= need for have, need in zip(inside, needed.values(), strict=True)):
                yield row, places[0], places[-1] + 1


def _domains(row: Row, domain: Domain) -> list[Sequence[int]]:
    """Return the places in each domain. An infix is no part of the morpheme around it."""
    if domain == Domain.WORD:
        return [range(max(len(row), 1))]
    if domain == Domain.SEGMENT:
        return [[place] for place in range(len(row))]
    if domain in _EDGES:
        ends = ([p for p, u in enumerate(row) if edge in u.labels] for edge in _EDGES[domain])
        return [range(first, last + 1) for first, last in zip(*ends, strict=False)]
    morphemes = defaultdict[int, list[int]](list)
    for place, unit in enumerate(row):
        if unit.input or COPY in unit.labels:
            morphemes[unit.morpheme].append(place)
    inserted = {*range(len(row))}.difference(*morphemes.values())
    return [
        [p for p in range(own[0], own[-1] + 1) if p in own or p in inserted]
        for own in morphemes.values()
    ]
