"""Which output symbol goes with which input symbol, when a candidate does not say."""

from collections.abc import Iterator
from functools import cache

from otk.theory.gen import Gen
from otk.theory.units import Row, Unit, Word

_UNLICENSED = 1000  # the cost of an edit that GEN does not make, so that it is a last resort


class Aligner:
    """An edit is a change, a deletion or an insertion."""

    def __init__(self, gen: Gen) -> None:
        self.gen, self.price = gen, cache(self._price)

    def shortest(self, input: Word, output: Row) -> Iterator[Row]:
        """Yield every alignment with the fewest edits."""
        heard = tuple(unit.output for unit in output)
        if input == heard:
            yield output
            return
        least, waiting = self._costs(input, heard), [(len(input), len(heard), output[:0])]
        while waiting:
            i, o, row = waiting.pop()
            if i == o == 0:
                yield row
            for before, after in (i, o - 1), (i - 1, o), (i - 1, o - 1):
                if min(before, after) >= 0:
                    pair = "".join(input[before:i]), "".join(heard[after:o])
                    if least[before][after] + self.price(*pair) == least[i][o]:
                        unit = Unit(*pair, output[after].labels) if pair[1] else Unit(*pair)
                        waiting.append((before, after, (unit, *row)))

    def _costs(self, input: Word, heard: Word) -> list[list[int]]:
        """Return the least cost of turning each beginning of one into each of the other."""
        price, insertions = self.price, [self.price("", symbol) for symbol in heard]
        table = [[sum(insertions[:o]) for o in range(len(heard) + 1)]]
        for symbol in input:
            above, deletion = table[-1], price(symbol, "")
            table.append(costs := [above[0] + deletion])
            for o, other in enumerate(heard):
                changed = above[o] + price(symbol, other)
                costs.append(min(changed, above[o + 1] + deletion, costs[o] + insertions[o]))
        return table

    def _price(self, input: str, output: str) -> int:
        if input == output:
            return 0
        made = self.gen.slot(input) if input else self.gen.insertions
        return 1 if not self.gen.edits or Unit(input, output) in made else _UNLICENSED
