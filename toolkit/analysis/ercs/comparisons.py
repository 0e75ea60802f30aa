"""Winner-loser pairs, the evidence for every ranking and weighting."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from otk.analysis.search.problem import Problem, Profile
from otk.model.framework import Framework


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

    A fixed ranking is a comparison with no input and no candidates.
    """

    input: str | None
    winner: str | None
    loser: str | None
    differences: tuple[tuple[str, float], ...]

    def demand(self, framework: Framework) -> str:
        """Say what it takes for the winner to win."""
        if not self.differences:
            return "impossible: the same marks"
        above = {name: number for name, number in self.differences if number > 0}
        below = {name: -number for name, number in self.differences if number < 0}
        if not above:
            return f"impossible: worse on {', '.join(below)}, better on none"
        if framework == Framework.OT:
            return domination(list(above), list(below))
        return " > ".join(
            " + ".join(name if n == 1 else f"{n:g} × {name}" for name, n in side.items())
            for side in (above, below)
        )

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"differences": dict(self.differences)}

    def __str__(self) -> str:
        return "fixed" if self.input is None else f"{self.input}: {self.winner} ~ {self.loser}"


class Comparisons:
    """All that it takes for some profiles to win, as `rows`. The fixed rankings come last."""

    def __init__(self, problem: Problem, profiles: Sequence[Profile]) -> None:
        self.grammar = problem.grammar
        losers, rows = zip(*(profile.comparisons() for profile in profiles), strict=True)
        self.winners = np.repeat(
            [profile.parses[0] for profile in profiles], list(map(len, losers))
        )
        self.losers = np.concatenate(losers)
        self.rows = np.concatenate([*rows, problem.fixed])

    def __getitem__(self, row: int) -> Comparison:
        grammar = self.grammar
        pairs = zip(grammar.names, self.rows[row].tolist(), strict=True)
        differences = tuple((name, number) for name, number in pairs if number)
        if row >= len(self.losers):
            return Comparison(None, None, None, differences)
        winner, loser = self.winners[row], self.losers[row]
        input = grammar.tableaux[grammar.tableau_of(winner)].input
        return Comparison(input, grammar.candidates[winner], grammar.candidates[loser], differences)
