"""Constraints, tableaux and grammars."""

import copy
import graphlib
import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import ClassVar, Self, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from otk.errors import OtkError, nearest
from otk.model.data import Data
from otk.model.framework import Framework
from otk.model.letters import composed
from otk.model.lexicon import NOTHING, Morpheme
from otk.model.strings import LEFT_OUT, Strings
from otk.results import Displayable

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

ARROW = " \\-> "  # between a candidate's overt form and its hidden structure
ARROWS = re.compile(r" \\-> | ?→")


def overt_form(candidate: str) -> str:
    """Return what is heard of a candidate: the text before its arrow, or else all of it."""
    return ARROWS.split(candidate, maxsplit=1)[0]


def structure(candidate: str) -> str:
    """Return a candidate without the overt form that precedes its hidden structure."""
    return ARROWS.split(candidate, maxsplit=1)[-1].strip()


@dataclass(frozen=True, init=False)
class Constraint:
    """`ranking` is its value in any framework; `disharmony` is Praat's last noisy copy of it.

    `faithfulness` is None unless a theory says which kind of constraint it is.
    """

    name: str
    ranking: float
    disharmony: float
    plasticity: float
    abbreviation: str
    faithfulness: bool | None = field(compare=False)

    def __init__(
        self,
        name: str,
        ranking: float = 100.0,
        disharmony: float | None = None,
        plasticity: float = 1.0,
        abbreviation: str = "",
        faithfulness: bool | None = None,
    ) -> None:
        disharmony = ranking if disharmony is None else disharmony
        if not all(map(math.isfinite, (ranking, disharmony, plasticity))):
            raise OtkError(f'constraint "{name}" has an undefined value; give it a number.')
        vars(self).update(
            name=composed(name),
            ranking=float(ranking),
            disharmony=float(disharmony),
            plasticity=float(plasticity),
            abbreviation=composed(abbreviation or name),
            faithfulness=faithfulness,
        )


@dataclass(frozen=True, init=False, eq=False)
class Tableau(Displayable):
    """An input, its candidates, and their violation `marks` as (candidates, constraints).

    A candidate with hidden structure is one string, as in "[L L1 L] → /(L L1) L/".
    """

    input: str
    candidates: tuple[str, ...]
    marks: Floats
    constraints = cast(tuple[str, ...], ())  # their names, once it is in a grammar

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
    `fixed_rankings` are (higher, lower) positions of constraints, and those also in `a_priori`
    must hold under noise. `data` holds the frequencies, if the grammar came from a file that has
    them, and `source` names that file. If it is `pruned`, GEN is infinite, and the tableaux hold
    only the candidates that no other bounds.

    Expectation Driven Learning adds two things. `pairs[a][b]` is the probability that constraint
    a dominates b, and the values are then only the likeliest ranking. The `lexicon` supplies the
    inputs of data that name their morphemes.

    A fit adds what it left `open`: directions, each with a number for each constraint, along which
    the weights could move and fit as well.

    A phonotactic grammar has `strings`: its one tableau holds every string up to some length.
    A stratal one has `levels`, and its constraints are called `level:Name`.
    `provisos` are sentences that qualify every result, as when its theory capped insertion.
    """

    is_serial: ClassVar[bool] = False
    marked: ClassVar[bool] = True  # whether it is the marks in its tableaux that pick the outputs

    constraints: tuple[Constraint, ...]
    tableaux: tuple[Tableau, ...]
    framework: Framework
    leak: float
    fixed_rankings: tuple[tuple[int, int], ...]
    data: Data | None
    source: str = field(compare=False)
    name: str = field(compare=False)  # in a Praat Collection
    a_priori: tuple[tuple[int, int], ...] = field(compare=False)
    pruned: bool = field(compare=False)
    pairs: tuple[tuple[float, ...], ...] | None
    lexicon: tuple[Morpheme, ...]
    open: tuple[tuple[float, ...], ...] = field(compare=False)
    strings: Strings | None = field(compare=False)
    levels: tuple[str, ...] = field(compare=False)
    provisos: tuple[str, ...] = field(compare=False)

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
        a_priori: Iterable[tuple[int, int]] = (),
        pruned: bool = False,
        pairs: Iterable[Iterable[float]] | None = None,
        lexicon: Iterable[Morpheme] = (),
        open: Iterable[Iterable[float]] = (),
        strings: Strings | None = None,
        levels: Iterable[str] = (),
        provisos: Iterable[str] = (),
    ) -> None:
        fixed, firm = tuple((int(high), int(low)) for high, low in fixed_rankings), set(a_priori)
        vars(self).update(
            constraints=tuple(Constraint(c) if isinstance(c, str) else c for c in constraints),
            tableaux=tuple(tableaux),
            framework=Framework.named(framework),
            leak=float(leak),
            fixed_rankings=fixed,
            data=data,
            source=source,
            name=name,
            a_priori=tuple(pair for pair in fixed if pair in firm),
            pruned=pruned,
            pairs=None if pairs is None else tuple(tuple(map(float, row)) for row in pairs),
            lexicon=tuple(lexicon),
            open=tuple(tuple(map(float, direction)) for direction in open),
            strings=strings,
            levels=tuple(levels),
            provisos=tuple(provisos),
        )
        if problem := self._problem() or self._problem_with_probabilities():
            raise OtkError(problem, source)
        if strings and [len(t.candidates) for t in self.tableaux] != [len(strings)]:
            vars(self)["strings"] = None  # other tableaux have taken their place
        if any(tableau.constraints != self.names for tableau in self.tableaux):
            vars(self)["tableaux"] = tuple(map(copy.copy, self.tableaux))
            for tableau in self.tableaux:
                vars(tableau)["constraints"] = self.names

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
        for pair in self.fixed_rankings:
            if not 0 <= min(pair) <= max(pair) < len(self.names):
                return f"a fixed ranking names a constraint beyond the {len(self.names)} listed."
            if len({self.level_of(k) for k in pair}) > 1:
                return "a fixed ranking goes across levels; rank each level's constraints apart."
        if any(len(d) != len(self.names) or not math.isfinite(sum(d)) for d in self.open):
            return "each direction that a fit left open needs a number for each constraint."
        return self._cycle(self.fixed_rankings, "the fixed rankings")

    def _cycle(self, pairs: Iterable[Sequence[int]], what: str) -> str | None:
        order = graphlib.TopologicalSorter[str]()
        for high, low in pairs:
            order.add(self.names[low], self.names[high])
        try:
            order.prepare()
        except graphlib.CycleError as error:
            return f"{what} form a cycle, {' >> '.join(error.args[1])}; remove one."
        return None

    def _problem_with_probabilities(self) -> str | None:
        for name, count in Counter(morpheme.name for morpheme in self.lexicon).items():
            if count > 1:
                return f'{count} morphemes are called "{name}"; give each its own name.'
        if self.pairs is None:
            return None
        if {len(self.pairs), *map(len, self.pairs)} != {len(self.names)}:
            return "the pairwise probabilities need a row and a column for each constraint."
        pairs = np.array(self.pairs)
        sound = (pairs >= 0) & (abs(pairs + pairs.T - 1) < 1e-6) | np.eye(len(pairs), dtype=bool)
        for a, b in np.argwhere(~sound):
            return (
                f'the probabilities that "{self.names[a]}" dominates "{self.names[b]}", and the '
                "reverse, must lie from 0 to 1 and sum to 1."
            )
        certain = [(a, b) for a, b in np.argwhere(pairs.T == 0).tolist() if a != b]
        return self._cycle(certain, "the pairs with probability 1")

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(constraint.name for constraint in self.constraints)

    @cached_property
    def positions(self) -> dict[str, int]:
        return {name: k for k, name in enumerate(self.names)}

    @cached_property
    def morphemes(self) -> dict[str, Morpheme]:
        return {morpheme.name: morpheme for morpheme in self.lexicon}

    @property
    def rankings(self) -> Floats:
        return np.array([constraint.ranking for constraint in self.constraints])

    @property
    def values(self) -> dict[str, float]:
        """Each constraint's value, from the highest down."""
        return {c.name: c.ranking for c in sorted(self.constraints, key=lambda c: -c.ranking)}

    @property
    def hierarchies(self) -> list[list[str]]:
        """The constraints that are ranked against each other, from the highest down."""
        return [list(own) for own in self.by_level(self.values)]

    @cached_property
    def starts(self) -> Ints:
        return np.cumsum([0, *(len(tableau.candidates) for tableau in self.tableaux)])

    @cached_property
    def candidates(self) -> tuple[str, ...]:
        return tuple(c for tableau in self.tableaux for c in tableau.candidates)

    @cached_property
    def marks(self) -> Floats:
        """All marks, as (candidates, constraints)."""
        if len(self.tableaux) == 1:  # which may be too large to copy
            return self.tableaux[0].marks
        marks = np.concatenate([tableau.marks for tableau in self.tableaux])
        marks.flags.writeable = False
        return marks

    def level_of(self, constraint: int) -> str:
        return self.names[constraint].partition(":")[0] if self.levels else ""

    def by_level(self, values: Mapping[str, float]) -> list[dict[str, float]]:
        """Split values by level, since those of different levels are never compared."""
        return [
            {name: values[name] for name in values if self.level_of(self.positions[name]) == own}
            for own in self.levels or [""]
        ]

    def tableau_of(self, candidate: int) -> int:
        return int(self.starts.searchsorted(candidate, side="right")) - 1

    def require_tableaux(self) -> None:
        """Refuse if the tableaux are not the whole grammar, as those of a serial one are not."""

    def facing(self, data: Data) -> Self:
        """Return the grammar that judges these data. A serial one takes in their inputs."""
        return self

    def require_every_candidate(self, purpose: str) -> None:
        """Refuse a `purpose`, such as "MaxEnt", for which bounded candidates matter too."""
        if self.pruned:
            raise OtkError(
                f"{purpose} needs every candidate, but unlimited insertion makes them infinite; "
                "add a cap to the theory's [gen], as in max_insertions = 2.",
                self.source,
            )

    def with_values(
        self,
        values: Mapping[str, float] | Sequence[float] | Floats,
        framework: str | None = None,
        open: Iterable[Iterable[float]] = (),
    ) -> Self:
        """Return a copy with new values: by name, or all of them in the order of `names`.

        They take the place of any `pairs`, and of what was `open`.
        """
        if hasattr(values, "keys"):  # a mapping, or a pandas series
            given = dict(cast(Mapping[str, float], values))
            for name in given.keys() - self.positions.keys():
                similar = nearest(str(name), self.names)
                raise OtkError(f'no constraint is called "{name}"; the nearest are {similar}.')
            values = [given.get(c.name, c.ranking) for c in self.constraints]
        if len(values) != len(self.names):
            raise OtkError(f"there are {len(values)} values for {len(self.names)} constraints.")
        constraints = tuple(
            Constraint(c.name, value, value, c.plasticity, c.abbreviation, c.faithfulness)
            for c, value in zip(self.constraints, values, strict=True)
        )
        # Nothing that was checked or cached depends on the values, and every run comes here.
        other, chosen = copy.copy(self), Framework.named(framework or self.framework)
        vars(other).update(constraints=constraints, framework=chosen, pairs=None)
        vars(other)["open"] = tuple(tuple(map(float, direction)) for direction in open)
        return other

    def without_strings(self) -> "Grammar":
        """Return what is worth saving of a grammar whose strings or steps are in its theory."""
        if not (self.strings or self.is_serial):
            return self
        blank = Tableau(LEFT_OUT, [NOTHING], [[0] * len(self.names)])
        own = {each.name: getattr(self, each.name) for each in fields(Grammar)}
        own.update(tableaux=(blank,), data=None, strings=None)
        return Grammar(**own)

    def with_a_priori(self, pairs: Iterable[tuple[int, int]]) -> Self:
        """Return a copy with more fixed rankings, which must hold under noise too."""
        pairs = tuple(pairs)
        fixed = tuple(dict.fromkeys((*self.fixed_rankings, *pairs)))
        return replace(self, fixed_rankings=fixed, a_priori=(*self.a_priori, *pairs))

    def keeping(self, kept: Sequence[int]) -> Self:
        """Return a copy with just these constraints, in this order, and their fixed rankings."""
        place = {k: new for new, k in enumerate(kept)}

        def among(pairs: Sequence[tuple[int, int]]) -> tuple[tuple[int, int], ...]:
            for gone in {k for pair in pairs for k in pair} - place.keys():
                above = [high for high, low in pairs if low == gone]
                through = [(a, low) for high, low in pairs if high == gone for a in above]
                pairs = [pair for pair in dict.fromkeys((*pairs, *through)) if gone not in pair]
            return tuple((place[high], place[low]) for high, low in pairs)

        return replace(
            self,
            constraints=tuple(self.constraints[k] for k in kept),
            tableaux=tuple(replace(t, marks=t.marks[:, list(kept)]) for t in self.tableaux),
            fixed_rankings=among(self.fixed_rankings),
            a_priori=among(self.a_priori),
            pairs=self.pairs and tuple(tuple(self.pairs[a][b] for b in kept) for a in kept),
            open=tuple(filter(any, (tuple(d[k] for k in kept) for d in self.open))),
        )

    def __repr__(self) -> str:
        return (
            f"<Grammar ({self.framework}): {len(self.constraints)} constraints, "
            f"{len(self.tableaux)} tableaux, {self.starts[-1]} candidates>"
        )
