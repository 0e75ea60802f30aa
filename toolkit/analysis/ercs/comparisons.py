"""Winner-loser pairs, the evidence for every ranking and weighting, and against one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from otk.analysis.options import Space
from otk.model.bits import members
from otk.model.ercs import Ercs
from otk.model.grammar import Floats, Grammar, Ints


def hierarchy(strata: Iterable[Sequence[str]]) -> str:
    return " >> ".join(
        names[0] if len(names) == 1 else f"{{{', '.join(names)}}}" for names in strata
    )


def domination(above: Sequence[str], below: Sequence[str]) -> str:
    """Say that at least one of `above` dominates all of `below`."""
    return hierarchy([above if len(above) == 1 else [f"({' or '.join(above)})"], below])


@dataclass(frozen=True)
class Comparison:
    """Two candidates for an input, and the loser's marks minus the winner's where they differ.

    The numbers count the candidates from 0 through the whole grammar. A fixed ranking is a
    comparison with no input and no candidates.
    """

    input: str | None
    winner: str | None
    loser: str | None
    differences: tuple[tuple[str, float], ...]
    winner_number: int | None = None
    loser_number: int | None = None

    def demand(self, space: Space) -> str:
        """Say what it takes for the winner to win."""
        if not self.differences:
            return "impossible: the same marks"
        above = {name: number for name, number in self.differences if number > 0}
        below = {name: -number for name, number in self.differences if number < 0}
        if not above and space != Space.SIGNED:
            return f"impossible: worse on {', '.join(below)}, better on none"
        if space == Space.RANKINGS:
            return domination(list(above), list(below))
        return " > ".join(
            " + ".join(name if n == 1 else f"{n:g} × {name}" for name, n in side.items()) or "0"
            for side in (above, below)
        )

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"differences": dict(self.differences)}

    def __str__(self) -> str:
        return "fixed" if self.input is None else f"{self.input}: {self.winner} ~ {self.loser}"


def compared(grammar: Grammar, winner: int, loser: int) -> Comparison:
    input = grammar.tableaux[grammar.tableau_of(winner)].input
    differences = _named(grammar, grammar.marks[loser] - grammar.marks[winner])
    forms = grammar.candidates
    return Comparison(input, forms[winner], forms[loser], differences, winner, loser)


@dataclass(frozen=True, eq=False)
class Comparisons:
    """Winner-loser pairs as `rows`, each with its word. The fixed rankings come last."""

    grammar: Grammar
    words: Ints
    winners: Ints
    losers: Ints
    rows: Floats

    def __getitem__(self, row: int) -> Comparison:
        if row >= len(self.losers):
            return Comparison(None, None, None, _named(self.grammar, self.rows[row]))
        return compared(self.grammar, int(self.winners[row]), int(self.losers[row]))


def _named(grammar: Grammar, row: Floats) -> tuple[tuple[str, float], ...]:
    return tuple((grammar.names[c], float(row[c])) for c in np.flatnonzero(row))


def _contradiction(rows: Floats, space: Space) -> list[int]:
    """Return some comparisons that no grammar satisfies together: none, if one satisfies all."""
    ercs = Ercs(rows)
    if space != Space.SIGNED and (alone := ercs.unwinnable()):
        return [next(members(alone))]
    if not (found := ercs.contradiction()) or space == Space.RANKINGS:
        return found
    from otk.analysis.ercs.weights import weigh  # scipy is slow to load

    return list(map(int, weigh(rows, space == Space.SIGNED).contradiction))


def least_contradiction(rows: Floats, fixed: Floats, space: Space) -> list[int]:
    """Return a contradiction from which no row can be spared.

    The `fixed` rows are numbered after the others, and take part only if they must.
    """
    found = _contradiction(rows, space)
    if not found and len(fixed):
        found = _contradiction(rows := np.vstack([rows, fixed]), space)
    for row in found[::-1]:
        rest = [other for other in found if other != row]
        if rest and _contradiction(rows[rest], space):
            found = rest
    return found
