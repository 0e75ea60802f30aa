"""Which output symbol goes with which input symbol, when a candidate does not say."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import accumulate, islice
from typing import NamedTuple

from otk.errors import OtkError
from otk.theory.gen import Gen
from otk.theory.plans import rearranged
from otk.theory.units import Row, Unit, indexed

MOST_ALIGNMENTS = 2000
_UNLICENSED = 1000  # the cost of an edit that GEN does not make, so that it is a last resort
_NEVER = 10**9


class _Free(NamedTuple):
    """A segment with no index. Its `zone` says which of the indexed pairs stand before it."""

    unit: Unit
    zone: tuple[bool, ...] = ()


_NOTHING = _Free(Unit("", ""))


class Aligner:
    """An edit is a change, a deletion, an insertion, or a rearrangement that GEN makes."""

    def __init__(self, gen: Gen) -> None:
        self.gen, self.price = gen, cache(self._price)

    def makes(self, input: str, output: str) -> bool:
        return Unit(input, output) in (self.gen.slot(input) if input else self.gen.insertions)

    def shortest(self, input: Row, output: Row) -> list[Row]:
        """Return the alignments with the fewest edits that respect the output's indices."""
        pins = [(source, k) for k, unit in enumerate(output) for source in unit.sources]
        if not pins and [u.input for u in input] == [u.output for u in output]:
            return [tuple(map(paired, input, output))]
        heard = [
            _Free(unit, tuple(place < k for _, place in pins))
            for k, unit in enumerate(output)
            if not unit.sources
        ]
        input, taken, ways = indexed(input), dict(pins), []
        for layout in [input] if pins or not self.gen.rearranges else self._layouts(input):
            free = [
                _Free(unit, tuple(source < unit.sources[0] for source, _ in pins))
                for unit in layout
                if unit.sources[0] not in taken
            ]
            least, order = self._costs(free, heard), [unit.sources for unit in layout]
            cost = least[-1][-1] + (order != sorted(order))
            ways.append((cost, layout, self._paths(free, heard, least)))
        fewest = min(cost for cost, _, _ in ways)
        found = (
            path if layout == input and not pins else merged(input, output, path)
            for cost, layout, paths in ways
            if cost == fewest
            for path in paths
        )
        return list(dict.fromkeys(islice(found, MOST_ALIGNMENTS + 1)))

    def _layouts(self, input: Row) -> list[Row]:
        plans = rearranged(replace(self.gen, delete=()), input)
        found = [tuple(slot[0] for slot in plan) for plan in islice(plans, MOST_ALIGNMENTS + 1)]
        if len(found) > MOST_ALIGNMENTS:
            raise OtkError(
                f"may be rearranged in over {MOST_ALIGNMENTS:,} ways; number the correspondents "
                "of some of its segments, as in a{1}k{3}s{2} for /ask/."
            )
        return found

    def _paths(
        self, input: Sequence[_Free], heard: Sequence[_Free], least: list[list[int]]
    ) -> Iterator[Row]:
        waiting: list[tuple[int, int, Row]] = [(len(input), len(heard), ())]
        while waiting:
            i, o, row = waiting.pop()
            if i == o == 0:
                yield row
            for before, after in (i, o - 1), (i - 1, o), (i - 1, o - 1):
                if min(before, after) >= 0:
                    a = input[before] if before < i else _NOTHING
                    b = heard[after] if after < o else _NOTHING
                    if least[before][after] + self.price(a, b) == least[i][o]:
                        waiting.append((before, after, (paired(a.unit, b.unit), *row)))

    def _costs(self, input: Sequence[_Free], heard: Sequence[_Free]) -> list[list[int]]:
        """Return the least cost of turning each beginning of one into each of the other."""
        price, insertions = self.price, [self.price(_NOTHING, other) for other in heard]
        table = [[0, *accumulate(insertions)]]
        for own in input:
            above, deletion = table[-1], price(own, _NOTHING)
            table.append(costs := [above[0] + deletion])
            for o, other in enumerate(heard):
                changed = above[o] + price(own, other)
                costs.append(min(changed, above[o + 1] + deletion, costs[o] + insertions[o]))
        return table

    def _price(self, a: _Free, b: _Free) -> int:
        input, output = a.unit.input, b.unit.output
        unlicensed = _UNLICENSED if self.gen.edits else 1
        if a.unit.fused:
            return 1 if a.unit.output == output else _NEVER
        if input and output and a.zone != b.zone:
            return unlicensed if input == output else _NEVER
        return 0 if input == output else 1 if self.makes(input, output) else unlicensed


def paired(input: Unit, output: Unit) -> Unit:
    return input._replace(output=output.output, labels=input.labels | output.labels)


def merged(input: Row, output: Row, free: Row) -> Row:
    """Join the output's indexed segments with the others, which are already aligned."""
    others, row = (unit for unit in free if unit.output), []
    for unit in output:
        if unit.sources:
            first, *rest = (input[place - 1] for place in unit.sources)
            fused = tuple(other.input for other in rest)
            origins = tuple((other.morpheme, other.labels) for other in rest)
            one = first._replace(sources=unit.sources, fused=fused, fused_from=origins)
            row.append(paired(one, unit))
        elif unit.output:
            row.append(next(others))
    for gone in sorted((unit for unit in free if not unit.output), key=lambda unit: unit.sources):
        before = (k for k, unit in enumerate(row, 1) if gone.sources[0] - 1 in unit.sources)
        row.insert(max(before, default=0), gone)
    return tuple(row)
