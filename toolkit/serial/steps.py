"""Derivations: a tableau for each state, made on demand, and the paths of winners through them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from otk.errors import OtkError
from otk.model.data import Data
from otk.model.framework import Framework
from otk.model.grammar import Floats, Grammar, Tableau
from otk.model.optima import optima, possible_optima
from otk.theory.theory import NO_TABLEAUX, Theory
from otk.theory.units import LONGEST_WORD, Row

MOST_STEPS = 1000
MOST_STATES = 20_000  # in the branches of one derivation
_SHOWN = 4  # forms of a derivation that does not end


class Stage(NamedTuple):
    """A form, the level that it has reached, and a counter for each `order` constraint."""

    form: Row
    level: int = 0
    counters: tuple[int, ...] = ()


@dataclass(frozen=True, eq=False)
class StepTableau:
    """One tableau. Its `marks` have a column for every constraint, and 0 outside its `level`.

    A directional constraint has the candidates' ranks there, and their `positions` by its column.
    `next` is each candidate's state, or None where the derivation ends with it. If any of the
    `unchanged` rows are among the winners, they alone win. Names are made only when asked for.
    """

    level: int
    marks: Floats
    next: tuple[Stage | None, ...]
    unchanged: tuple[int, ...]
    _input: Callable[[], str]
    _candidates: Callable[[], Sequence[str]]
    form: Callable[[int], str]  # the whole word after one candidate, as a final output
    positions: Mapping[int, tuple[int, Sequence[Sequence[int]]]] = field(default_factory=dict)

    @cached_property
    def input(self) -> str:
        return self._input()

    @cached_property
    def candidates(self) -> tuple[str, ...]:
        return tuple(self._candidates())

    @cached_property
    def forms(self) -> tuple[str, ...]:
        return tuple(map(self.form, range(len(self.next))))

    def cells(self, row: int, k: int) -> str:
        """Return a cell as text: its positions or its number of marks, and nothing for none."""
        if k in self.positions:
            edge, places = self.positions[k]  # a position is a distance from the edge
            return ",".join(str(edge - place) for place in places[row])
        return f"{self.marks[row, k]:g}" if self.marks[row, k] else ""

    def prevailing(self, best: Sequence[int]) -> tuple[int, ...]:
        """Return those of the best rows that win."""
        return tuple(row for row in best if row in self.unchanged) or tuple(best)

    def winners(self, values: Floats, framework: Framework) -> tuple[int, ...]:
        """Positions cannot be pooled, so with them whatever wins under some order is a winner."""
        if self.positions:
            return self.prevailing(possible_optima(self.marks, values).tolist())
        return self.prevailing(optima(self.marks, values, framework).tolist())


class Steps(ABC):
    """What makes the steps of a theory, with the `kept` columns of its outline."""

    def __init__(self, theory: Theory, kept: Sequence[int]) -> None:
        self.theory, self.kept = theory, list(kept)
        self.made: dict[Stage, StepTableau] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.theory, self.kept)

    @abstractmethod
    def start(self, input: Row) -> Stage: ...

    @abstractmethod
    def make(self, state: Stage) -> StepTableau: ...

    def read(self, input: str) -> Row:
        return self.theory.read(input)


class Derivation(NamedTuple):
    """The `steps` from a `start`, in the order met, with their winning rows. Branches merge."""

    input: str
    start: Stage
    steps: dict[Stage, tuple[StepTableau, tuple[int, ...]]]
    outputs: tuple[str, ...]


@dataclass(frozen=True, eq=False, repr=False)
class Derivations:
    """The `outline` has the constraints and their values, and `starts` each input's state."""

    outline: Grammar
    starts: dict[str, Stage]
    data: Data | None
    steps: Steps

    @property
    def levels(self) -> tuple[str, ...]:
        return self.outline.levels

    @cached_property
    def columns(self) -> tuple[range, ...]:
        """The constraints of each level. Harmonic Serialism has one range, of them all."""
        own = [self.outline.level_of(k) for k in range(len(self.outline.names))]
        ends = np.cumsum([0, *map(own.count, self.levels or [""])]).tolist()
        return tuple(map(range, ends, ends[1:]))

    @property
    def directional(self) -> bool:
        return not self.levels and any(
            self.steps.theory.constraints[k].direction for k in self.steps.kept
        )

    def check(self, framework: str) -> None:
        """Refuse a framework that has no derivations with these constraints."""
        if (named := Framework.named(framework)).is_maxent:
            cause = "MaxEnt has no meaning for a serial theory, because a step needs a winner"
            raise OtkError(f"{cause}; use OT or HG, with noise for variation.", self.outline.source)
        if named != Framework.OT and self.directional:
            cause = "directional constraints compare positions, which cannot be weighted"
            raise OtkError(f"{cause}; use OT, or remove direction.", self.outline.source)

    def start(self, input: str) -> Stage:
        """Return the first state of any word, whether or not it is among the `starts`."""
        return self.starts.get(input) or self.steps.start(self.steps.read(input))

    def step(self, state: Stage) -> StepTableau:
        if (step := self.steps.made.get(state)) is None:
            step = self.steps.made[state] = self.steps.make(state)
        return step

    def check_path(self, path: Sequence[Stage], state: Stage) -> None:
        """Refuse to go on from a `path` to a state that shows that it will not end."""
        if state in path:
            cause, path = "goes round in a cycle", path[path.index(state) :]
        elif len(state.form) > LONGEST_WORD and not self.levels:
            cause = f"grows past {LONGEST_WORD} symbols"
        elif len(path) >= MOST_STEPS:
            cause = f"has not ended after {MOST_STEPS:,} steps"
        else:
            return
        forms = " → ".join(self.step(each).input for each in [*path, state][-_SHOWN:])
        raise OtkError(
            f"a derivation {cause}: … → {forms}. Look for a constraint that marks unchanged "
            "segments, or a directional one that insertion can put off.",
            self.outline.source,
        )

    def derive(
        self,
        input: str,
        values: Sequence[float] | Floats | None = None,
        framework: str | None = None,
    ) -> Derivation:
        """Follow every winner, under these values or else the outline's."""
        chosen = Framework.named(framework or self.outline.framework)
        self.check(chosen)
        given = self.outline.rankings if values is None else np.asarray(values, float)
        steps: dict[Stage, tuple[StepTableau, tuple[int, ...]]] = {}
        outputs: set[str] = set()
        path: list[Stage] = []
        waiting = [(0, start := self.start(input))]
        while waiting:
            depth, state = waiting.pop()
            del path[depth:]
            self.check_path(path, state)
            if state in steps:
                continue
            if len(steps) >= MOST_STATES:
                cause = f'ties lead "{input}" to over {MOST_STATES:,} forms'
                raise OtkError(f"{cause}; add a constraint to part them.", self.outline.source)
            path.append(state)
            step = self.step(state)
            steps[state] = step, (winners := step.winners(given, chosen))
            outputs.update(step.form(row) for row in winners if step.next[row] is None)
            waiting += ((depth + 1, then) for row in winners[::-1] if (then := step.next[row]))
        return Derivation(input, start, steps, tuple(sorted(outputs)))


@dataclass(frozen=True, init=False, repr=False)
class SerialGrammar(Grammar):
    """A grammar of `derivations`. Its tableaux are only their first steps."""

    is_serial = True

    _derivations: Derivations = field(compare=False)

    def __init__(self, *args: Any, _derivations: Derivations, **keys: Any) -> None:
        super().__init__(*args, **keys)
        vars(self)["_derivations"] = _derivations

    @classmethod
    def of(cls, derivations: Derivations) -> Self:
        outline, steps = derivations.outline, map(derivations.step, derivations.starts.values())
        first = zip(derivations.starts, steps, strict=True)
        return cls(
            outline.constraints,
            [Tableau(input, step.candidates, step.marks) for input, step in first],
            outline.framework,
            fixed_rankings=outline.fixed_rankings,
            a_priori=outline.a_priori,
            data=derivations.data,
            source=outline.source,
            levels=outline.levels,
            provisos=outline.provisos,
            _derivations=derivations,
        )

    @property
    def derivations(self) -> Derivations:
        """They have this grammar as their outline, and share their steps with all its copies."""
        return replace(self._derivations, outline=self)

    def require_tableaux(self) -> None:
        raise OtkError(f"this command has no meaning here: {NO_TABLEAUX}", self.source)

    def facing(self, data: Data) -> Self:
        own, name = self._derivations, self._derivations.steps.theory.name
        inputs = dict.fromkeys(d.input for column in data.columns for d in column.rows if d.input)
        try:
            more = {name(input): own.start(input) for input in inputs}
        except OtkError as error:
            raise OtkError(error.cause, data.source) from None
        return replace(self, _derivations=replace(own, starts=own.starts | more, data=data))

    def keeping(self, kept: Sequence[int]) -> Self:
        own = self._derivations
        steps = type(own.steps)(own.steps.theory, [own.steps.kept[k] for k in kept])
        return replace(super().keeping(kept), _derivations=replace(own, steps=steps))
