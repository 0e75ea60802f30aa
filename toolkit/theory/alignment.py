"""Which output symbol goes with which input symbol, when a candidate does not say."""

from collections.abc import Iterator
from functools import cache

from otk.theory.gen import Gen
from otk.theory.units import NOTHING, Row, Unit, Word

_UNLICENSED = 1000  # the cost of an edit that GEN does not make, so that it is a last resort


def alignments(input: Word, output: Row, gen: Gen) -> Iterator[Row]:
    """Yield every alignment with the fewest edits. An edit is a change, deletion or insertion."""
    if input == tuple(unit.output for unit in output):
        yield output
        return

    def price(unit: Unit) -> int:
        if unit.input == unit.output:
            return 0
        possible = gen.slot(unit.input) if unit.input else gen.insertions
        return 1 if not gen.edits or unit[:2] in (p[:2] for p in possible) else _UNLICENSED

    @cache
    def best(i: int, o: int) -> tuple[int, list[tuple[Unit, int, int]]]:
        """Return the least cost of what is left, and the first steps that attain it."""
        steps = [
            (Unit(input[i] if di else "", *(output[o] if do else NOTHING)[1:]), i + di, o + do)
            for di, do in ((1, 1), (1, 0), (0, 1))
            if i + di <= len(input) and o + do <= len(output)
        ]
        costs = [price(unit) + best(*rest)[0] for unit, *rest in steps]
        least = min(costs, default=0)
        return least, [step for step, cost in zip(steps, costs, strict=True) if cost == least]

    def paths(i: int, o: int, row: Row) -> Iterator[Row]:
        if not (steps := best(i, o)[1]):
            yield row
        for unit, next_input, next_output in steps:
            yield from paths(next_input, next_output, (*row, unit))

    yield from paths(0, 0, ())
