"""A depth-first search through the derivations of all rankings, or of all weightings.

It carries the comparisons that the winners so far demand, and branches wherever they leave a step's
winner open. So the leaves partition the grammars, and only states that one reaches are expanded.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from otk.analysis.given import Given
from otk.analysis.limits import Clock
from otk.analysis.options import Space
from otk.errors import OtkError
from otk.model.bounding import unbounded
from otk.model.ercs import fixed_rows
from otk.model.grammar import Floats, Grammar
from otk.serial.regions import RankingRegions, Regions, WeightRegions
from otk.serial.steps import Derivations, SerialGrammar, Stage, StepTableau


@dataclass(frozen=True, eq=False)
class Win:
    """Candidates of a `step` that have equal marks, and the comparisons that they need to win.

    Those that are `going` on end the derivation with the `finals`, or lead to the `next` states.
    """

    step: StepTableau
    tied: tuple[int, ...]
    going: tuple[int, ...]
    rows: int
    finals: tuple[str, ...]
    next: tuple[Stage, ...]


class Reached(NamedTuple):
    """An input's outputs under the grammars that satisfy the `rows`, and the steps to them."""

    input: str
    rows: int
    outputs: tuple[str, ...]
    wins: dict[Stage, Win]


class Goal(NamedTuple):
    """One of the `inputs` is to be derived, and with `accepts`, only to outputs that it accepts."""

    inputs: Sequence[str]
    accepts: Callable[[str], bool] | None = None


Leaf = tuple[Reached, ...]


class Search:
    """The derivations of all the grammars in `regions` that obey the `fixed` rankings.

    With `weights`, candidates are compared by their weighted sums, which leaves nothing open.
    """

    def __init__(
        self,
        derivations: Derivations,
        regions: Regions,
        fixed: Iterable[tuple[int, int]] = (),
        weights: Floats | None = None,
    ) -> None:
        self.derivations, self.regions, self.weights = derivations, regions, weights
        self.fixed = regions.numbered(fixed_rows(fixed, derivations.columns[-1].stop))
        self._wins: dict[Stage, list[Win]] = {}

    @classmethod
    def of(cls, grammar: SerialGrammar, space: Space) -> Self:
        derivations = grammar.derivations
        derivations.check(space.framework)
        if space == Space.SIGNED:
            raise OtkError("derivations are searched with positive weights only; drop --negative.")
        ranked = space == Space.RANKINGS
        regions = (
            RankingRegions(derivations.columns) if ranked else WeightRegions(len(grammar.names))
        )
        return cls(derivations, regions, grammar.fixed_rankings)

    @classmethod
    def within(cls, derivations: Derivations, given: Given) -> Self:
        """Search just the given values. In OT, equal ones may stand in any allowed order."""
        regions = RankingRegions(derivations.columns)
        if given.space == Space.RANKINGS:
            return cls(derivations, regions, given.dominations(derivations.columns))
        return cls(derivations, regions, weights=given.grammar.rankings)

    def leaves(self, goals: Sequence[Goal], clock: Clock) -> Iterator[Leaf]:
        """Yield each way to meet all the goals. The last one's `rows` hold what all need."""
        path: list[Reached] = []
        stack = [self.derive(goals[0], self.fixed, clock)]
        while stack:
            del path[len(stack) - 1 :]
            if (derived := next(stack[-1], None)) is None:
                stack.pop()
            elif len(stack) == len(goals):
                yield (*path, derived)
            else:
                path.append(derived)
                stack.append(self.derive(goals[len(stack)], derived.rows, clock))

    def derive(self, goal: Goal, rows: int, clock: Clock) -> Iterator[Reached]:
        """Yield each way to meet a goal that the rows allow.

        A derivation that does not end has no acceptable output. If any would do, it is an error.
        """
        for input in goal.inputs:
            yield from self._derive(input, goal.accepts, rows, clock)

    def _derive(
        self, input: str, accepts: Callable[[str], bool] | None, rows: int, clock: Clock
    ) -> Iterator[Reached]:
        allows = self.regions.allows
        stack: list[tuple[int, tuple[str, ...], dict[Stage, Win], list[tuple[Stage, ...]]]]
        stack = [(rows, (), {}, [(self.derivations.start(input),)])]
        while stack:
            clock.left()
            rows, outputs, wins, paths = stack.pop()
            if not paths:
                yield Reached(input, rows, tuple(sorted(set(outputs))), wins)
                continue
            *paths, path = paths
            state = path[-1]
            try:
                self.derivations.check_path(path[:-1], state)
            except OtkError:
                if accepts:
                    continue
                raise
            if state in wins:  # tied branches have met
                stack.append((rows, outputs, wins, paths))
                continue
            possible = [win for win in self.wins(state) if allows(rows, win.rows)]
            for win in reversed(possible):
                if not accepts or all(map(accepts, win.finals)):
                    needed = rows | win.rows if len(possible) > 1 else rows
                    onward = paths + [(*path, after) for after in win.next]
                    stack.append((needed, outputs + win.finals, wins | {state: win}, onward))

    def wins(self, state: Stage) -> list[Win]:
        """Return the groups of candidates that win a state's step under some grammar."""
        if (found := self._wins.get(state)) is None:
            found = self._wins[state] = list(self._possible(self.derivations.step(state)))
        return found

    def _possible(self, step: StepTableau) -> Iterator[Win]:
        groups: dict[tuple[float, ...], list[int]] = {}
        table = step.marks if self.weights is None else (step.marks @ self.weights)[:, None]
        for row, marks in enumerate(table.round(9).tolist()):
            groups.setdefault(tuple(marks), []).append(row)
        profiles, rows = np.array(list(groups)), list(groups.values())
        kept = unbounded(profiles).tolist()
        rivals = profiles[kept]
        for group in kept:
            needed = self.regions.numbered(rivals - profiles[group])
            if self.regions.allows(0, needed):
                going = step.prevailing(rows[group])
                finals = tuple(step.form(row) for row in going if step.next[row] is None)
                onward = tuple(after for row in going if (after := step.next[row]) is not None)
                yield Win(step, tuple(rows[group]), going, needed, finals, onward)


def comparisons(leaf: Leaf, grammar: Grammar) -> Floats:
    """Return each loser's marks minus its winner's in a leaf's steps, and the fixed rankings."""
    wins = dict.fromkeys(win for derived in leaf for win in derived.wins.values())
    rows = np.concatenate([win.step.marks - win.step.marks[win.tied[0]] for win in wins])
    fixed = fixed_rows(grammar.fixed_rankings, len(grammar.names))
    return np.concatenate([rows[rows.any(axis=1)], fixed])
