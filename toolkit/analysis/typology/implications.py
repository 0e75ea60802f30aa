"""T-orders (Anttila & Andrus 2006): which input-output pairs imply which others."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from otk.model.bits import bits, members, union
from otk.model.grammar import Ints


class Implication(NamedTuple):
    """Every language in which `input` has `output` gives `then_input` the `then_output`."""

    input: str
    output: str
    then_input: str
    then_output: str


@dataclass(frozen=True, eq=False)
class TOrder:
    """The input-output `pairs` that win somewhere, and for each the set of those it implies.

    That set includes the pair itself.
    """

    pairs: list[tuple[str, str]]
    implied: list[int]

    @cached_property
    def implications(self) -> tuple[Implication, ...]:
        return tuple(
            Implication(*self.pairs[one], *self.pairs[other])
            for one, implied in enumerate(self.implied)
            for other in members(implied ^ 1 << one)
        )

    def reduced(self) -> tuple[list[list[tuple[str, str]]], list[tuple[int, int]]]:
        """Group the pairs that imply each other, and link the groups with no third between."""
        groups: dict[int, list[int]] = {}
        for pair, implied in enumerate(self.implied):
            groups.setdefault(implied, []).append(pair)
        place = {pair: n for n, group in enumerate(groups.values()) for pair in group}
        below = [bits({place[p] for p in members(own)} - {n}) for n, own in enumerate(groups)]
        links = [
            (n, low)
            for n, lows in enumerate(below)
            for low in members(lows & ~union(below[middle] for middle in members(lows)))
        ]
        return [[self.pairs[pair] for pair in group] for group in groups.values()], links


def t_order(table: Ints, inputs: Sequence[str], outputs: Mapping[int, str]) -> TOrder:
    """`table` has the winners, as (languages, tableaux). Those with the same output are one."""
    numbers, place = dict[tuple[int, str], int](), np.zeros(table.max() + 1, np.int32)
    for t, column in enumerate(table.T):
        for winner in np.unique(column).tolist():
            place[winner] = numbers.setdefault((t, outputs[winner]), len(numbers))
    places, implied = place[table], []
    for (t, _), number in numbers.items():
        languages = places[places[:, t] == number]
        implied.append(bits(languages[0, (languages == languages[0]).all(axis=0)].tolist()))
    return TOrder([(inputs[t], output) for t, output in numbers], implied)
