"""Constraints, tableaux and grammars."""

import graphlib
import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from otk.display import Displayable
from otk.errors import OtkError
from otk.model.data import Data
from otk.model.framework import Framework

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

ARROW = " \\-> "  # between a candidate's overt form and its hidden structure
_ARROWS = re.compile(r" \\-> | ?→")


def overt_form(candidate: str) -> str:
    """Return what is heard of a candidate: the text before its arrow, or else all of it."""
    return _ARROWS.split(candidate, maxsplit=1)[0]


@dataclass(frozen=True, init=False)
class Constraint:
    """`ranking` is its value in any framework; `disharmony` is Praat's last noisy copy of it."""

    name: str
    ranking: float
    disharmony: float
    plasticity: float
    abbreviation: str

    def __init__(
        self,
        name: str,
        ranking: float = 100.0,
        disharmony: float | None = None,
        plasticity: float = 1.0,
        abbreviation: str = "",
    ) -> None:
        disharmony = ranking if disharmony is None else disharmony
        if not all(map(math.isfinite, (ranking, disharmony, plasticity))):
            raise OtkError(f'constraint "{name}" has an undefined value; give it a number.')
        vars(self).update(
            name=name,
            ranking=float(ranking),
            disharmony=float(disharmony),
            plasticity=float(plasticity),
            abbreviation=abbreviation or name,
        )


@dataclass(frozen=True, init=False, eq=False)
class Tableau(Displayable):
    """An input, its candidates, and their violation `marks` as (candidates, constraints)."""

    input: str
    candidates: tuple[str, ...]
    marks: Floats

    def __init__(self, input: str, candidates: Iterable[str], marks: ArrayLike) -> None:
        candidates = tuple(candidates)
        if not candidates:
            raise OtkError(f'input "{input}" has no candidates; give it at least one.')
        try:
            table = np.array(marks, dtype=np.float64, order="C")
        except ValueError:
            table = np.empty(0)
        if table.ndim != 2 or len(table) != len(candidates) or not np.isfinite(table).all():
            raise OtkError(f'input "{input}" needs one equally long row of numbers per candidate.')
        table.flags.writeable = False
        vars(self).update(input=input, candidates=candidates, marks=table)

    @cached_property
    def overt_forms(self) -> tuple[str, ...]:
        return tuple(map(overt_form, self.candidates))

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Tableau)
            and (self.input, self.candidates) == (other.input, other.candidates)
            and np.array_equal(self.marks, other.marks)
        )

    def __hash__(self) -> int:
        return hash((self.input, len(self.candidates)))


@dataclass(frozen=True, init=False, repr=False)
class Grammar(Displayable):
    """Constraints with their values, and the tableaux they judge.

    Strings may repeat, so tableaux and candidates are known by position: candidates are numbered
    from 0 through the whole grammar, and tableau t has `starts[t]` up to `starts[t + 1]`.
    `fixed_rankings` are (higher, lower) positions of constraints. `data` holds the frequencies,
    if the grammar came from a file that has them, and `source` names that file.
    """

    constraints: tuple[Constraint, ...]
    tableaux: tuple[Tableau, ...]
    framework: Framework
    leak: float
    fixed_rankings: tuple[tuple[int, int], ...]
    data: Data | None
    source: str = field(compare=False)
    name: str = field(compare=False)  # in a Praat Collection

    def __init__(
        self,
        constraints: Iterable[Constraint | str],
        tableaux: Iterable[Tableau],
        framework: str = Framework.OT,
        leak: float = 0.0,
        fixed_rankings: Iterable[tuple[int, int]] = (),
        data: Data | None = None,
        source: str = "",
        name: str = "",
    ) -> None:
        vars(self).update(
            constraints=tuple(Constraint(c) if isinstance(c, str) else c for c in constraints),
            tableaux=tuple(tableaux),
            framework=Framework.named(framework),
            leak=float(leak),
            fixed_rankings=tuple((int(high), int(low)) for high, low in fixed_rankings),
            data=data,
            source=source,
            name=name,
        )
        if problem := self._problem():
            raise OtkError(problem, source)

    def _problem(self) -> str | None:
        if not self.constraints or not self.tableaux:
            return "a grammar needs at least one constraint and one tableau."
        name, count = Counter(self.names).most_common(1)[0]
        if count > 1:
            return f'{count} constraints are called "{name}"; give each its own name.'
        for tableau in self.tableaux:
            if tableau.marks.shape[1] != len(self.names):
                return (
                    f'the candidates of "{tableau.input}" have {tableau.marks.shape[1]} violation '
                    f"counts, but there are {len(self.names)} constraints."
                )
        order = graphlib.TopologicalSorter[str]()
        for pair in self.fixed_rankings:
            if not 0 <= min(pair) <= max(pair) < len(self.names):
                return f"a fixed ranking names a constraint beyond the {len(self.names)} listed."
            order.add(self.names[pair[1]], self.names[pair[0]])
        try:
            order.prepare()
        except graphlib.CycleError as error:
            return f"the fixed rankings form a cycle, {' >> '.join(error.args[1])}; remove one."
        return None

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(constraint.name for constraint in self.constraints)

    @property
    def rankings(self) -> Floats:
        return np.array([constraint.ranking for constraint in self.constraints])

    @property
    def values(self) -> dict[str, float]:
        """Each constraint's value, from the highest down."""
        return {c.name: c.ranking for c in sorted(self.constraints, key=lambda c: -c.ranking)}

    @cached_property
    def starts(self) -> Ints:
        return np.cumsum([0, *(len(tableau.candidates) for tableau in self.tableaux)])

    @cached_property
    def candidates(self) -> tuple[str, ...]:
        return tuple(c for tableau in self.tableaux for c in tableau.candidates)

    @cached_property
    def marks(self) -> Floats:
        """All marks, as (candidates, constraints)."""
        marks = np.concatenate([tableau.marks for tableau in self.tableaux])
        marks.flags.writeable = False
        return marks

    def tableau_of(self, candidate: int) -> int:
        return int(self.starts.searchsorted(candidate, side="right")) - 1

    def with_values(self, values: Sequence[float] | Floats, framework: str | None = None) -> Self:
        """Return a copy with these rankings, and disharmonies equal to them."""
        constraints = tuple(
            replace(constraint, ranking=value, disharmony=value)
            for constraint, value in zip(self.constraints, values, strict=True)
        )
        chosen = Framework.named(framework or self.framework)
        return replace(self, constraints=constraints, framework=chosen)

    def __repr__(self) -> str:
        return (
            f"<Grammar ({self.framework}): {len(self.constraints)} constraints, "
            f"{len(self.tableaux)} tableaux, {self.starts[-1]} candidates>"
        )
