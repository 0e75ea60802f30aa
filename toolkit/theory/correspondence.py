"""The constraints that no pattern can state: on order, on splitting and fusing, and on edges.

A rule takes a candidate's corresponding pairs, and yields the places of the units behind each mark.
A class, as in `Contiguity(root)`, keeps it to the segments of that class.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import combinations, groupby, pairwise
from typing import NamedTuple

from otk.errors import OtkError
from otk.theory.inventory import Inventory
from otk.theory.library import Standard
from otk.theory.matching import WholeMatcher
from otk.theory.patterns import BOUNDARY, alternatives
from otk.theory.units import (
    CLOSES_FOOT,
    CLOSES_SYLLABLE,
    COPY,
    OPENS_FOOT,
    OPENS_SYLLABLE,
    Rows,
    Unit,
    indexed,
    morphemes_of,
)


class _Link(NamedTuple):
    """A corresponding pair, or a segment that is in none. An inserted one has `source` 0."""

    place: int
    source: int
    morpheme: int
    chosen: bool
    unit: Unit


_Links = Sequence[_Link]
_Found = Iterator[Sequence[int]]


class RuleMatcher(WholeMatcher):
    def __init__(self, entry: Standard, inventory: Inventory) -> None:
        chosen, *domain = entry.given or ["X"]
        rule, *side = entry.rule.split()
        own, self.faithful = alternatives(chosen, inventory), entry.family == "faithfulness"
        if not self.faithful and BOUNDARY not in own.names and chosen != "X":
            raise OtkError(f'"{chosen}" is no class of morphemes; list it under [morphemes].')
        if domain and domain[0] not in _DOMAINS:
            raise OtkError(f'"{domain[0]}" must be syllable or foot.')
        edges = [_DOMAINS[name][side == ["right"]] for name in domain]
        names = {BOUNDARY, *[">", ">0"] * self.faithful, *(edge.strip("<>") for edge in edges)}
        super().__init__(entry.says, own.names | names)
        self.chosen = own
        self.rule, self.step = partial(_RULES[rule], *edges), -1 if side == ["right"] else 1
        self.links = cache(self._links)

    def stretches(self, rows: Rows) -> Iterator[tuple[int, int, int]]:
        for number in range(len(rows)):
            row = indexed(rows.row(number))
            links = [link for place, unit in enumerate(row) for link in self.links(place, unit)]
            for places in self.rule(links[:: self.step]):
                yield number, min(places), max(places) + 1

    def _links(self, place: int, unit: Unit) -> list[_Link]:
        """A rule for the right edge is that for the left, on the word read backwards."""
        return [
            _Link(
                place,
                self.step * sum(pair.sources),
                sum(morphemes_of(pair)),
                self.chosen.admits(pair),
                pair,
            )
            for pair in unit.pairs
            if not (self.faithful and COPY in unit.labels)
        ]


def _kept(links: _Links) -> list[_Link]:
    return [link for link in links if link.source and link.unit.output and link.chosen]


def _reversed(links: _Links) -> _Found:
    pairs = combinations(_kept(links), 2)
    crossed = ((a, b) for a, b in pairs if a.source > b.source and a.place < b.place)
    yield from {(a.source, b.source): (a.place, b.place) for a, b in crossed}.values()


def _fused(links: _Links) -> _Found:
    return ([b.place] for a, b in pairwise(_kept(links)) if a.place == b.place)


def _split(links: _Links) -> _Found:
    pairs = pairwise(sorted(_kept(links), key=lambda link: link.source))
    return ([a.place, b.place] for a, b in pairs if a.source == b.source)


def _interrupted(links: _Links) -> _Found:
    for own in _morphemes(_kept(links)):
        morpheme, sources = own[0].morpheme, [link.source for link in own]
        present = {link.place for link in links if link.morpheme == morpheme}
        said = (k.place for k in links if k.unit.output and own[0].place < k.place < own[-1].place)
        yield from (list(run) for is_own, run in groupby(said, present.__contains__) if not is_own)
        inner = sorted((k for k in links if min(sources) < k.source < max(sources)), key=_source)
        runs = groupby(inner, lambda link: not link.unit.output)
        yield from ([link.place for link in run] for skipped, run in runs if skipped)


def _unanchored(links: _Links) -> _Found:
    edge = next((link.place for link in links if link.unit.output), None)
    first = min((link for link in links if link.source and link.chosen), key=_source, default=None)
    if first and not any(link.place == edge and link.source == first.source for link in links):
        yield [first.place]


def _apart(links: _Links) -> _Found:
    said = [link for link in links if link.unit.output]
    places = list(dict.fromkeys(link.place for link in said))
    for first, *_ in _morphemes(said):
        yield from ([place, first.place] for place in places[: places.index(first.place)])


def _misaligned(edge: str, links: _Links) -> _Found:
    firsts = (own[0] for own in _morphemes([link for link in links if link.unit.output]))
    return ([first.place] for first in firsts if edge not in first.unit.labels)


def _morphemes(links: _Links) -> list[list[_Link]]:
    found: dict[int, list[_Link]] = {}
    for link in links:
        if link.chosen and link.morpheme:
            found.setdefault(link.morpheme, []).append(link)
    return list(found.values())


def _source(link: _Link) -> int:
    return link.source


_DOMAINS = {"syllable": (OPENS_SYLLABLE, CLOSES_SYLLABLE), "foot": (OPENS_FOOT, CLOSES_FOOT)}
_RULES: dict[str, Callable[..., _Found]] = {
    "reversed": _reversed,
    "fused": _fused,
    "split": _split,
    "interrupted": _interrupted,
    "unanchored": _unanchored,
    "apart": _apart,
    "misaligned": _misaligned,
}
