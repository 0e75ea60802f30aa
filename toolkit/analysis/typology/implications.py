"""T-orders (Anttila & Andrus 2006): which input-output pairs imply which others."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from otk.analysis.bits import bits, members, union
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
    """`table` is (languages, tableaux), of numbers that rise from one tableau to the next."""
    winners = np.unique(table)
    places, pairs, implied = winners.searchsorted(table).astype(np.int32), [], []
    for input, column in zip(inputs, places.T, strict=True):
        for place in np.unique(column):
            languages = places[column == place]
            pairs.append((input, outputs[int(winners[place])]))
            implied.append(bits(languages[0, (languages == languages[0]).all(axis=0)].tolist()))
    return TOrder(pairs, implied)
