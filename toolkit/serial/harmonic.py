"""Harmonic Serialism: a step's candidates are its input, and each result of one operation."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from otk.errors import OtkError, nearest
from otk.model.grammar import Floats
from otk.serial.marking import Marker
from otk.serial.operations import Operation, edits
from otk.serial.steps import Stage, Steps, StepTableau
from otk.serial.structure import labelled, lasting, parses, stressings
from otk.theory.constraints import Definition
from otk.theory.theory import Theory
from otk.theory.transcriptions import read_input
from otk.theory.units import EPENTHETIC, WAS, WEIGHTS, Row, Rows, Unit, prosody_in

_REFUSED = {
    "max_insertions": "each step inserts at most one segment, and needs no cap; remove it.",
    **dict.fromkeys(
        ("move", "swap", "fuse", "copy"),
        'Harmonic Serialism has no such step; write it among the operations, as in "a>b b>a".',
    ),
}


class HarmonicSteps(Steps):
    def __init__(self, theory: Theory, kept: Sequence[int]) -> None:
        super().__init__(theory, kept)
        self.gen, self.constraints, entry = theory.gen, theory.constraints, theory.entry["gen"]
        for key in (key for key in _REFUSED if entry[key]):
            entry[key].fail(_REFUSED[key])
        self.operations = {}
        for name, own in entry["operations"].items():
            with own.blamed():
                self.operations[name] = Operation(own.texts(), theory.inventory)
        self.marker, self.banned = (
            Marker(self.constraints),
            Marker([Definition("", self.gen.never)]),
        )
        self.orders = [(k, *self._ordered(c)) for k, c in enumerate(self.constraints) if c.order]
        # Only faithfulness asks what stress a unit had, and forms recur more without it.
        self.remembers = self.gen.prosody.stress and any(
            ">" in c.names for c in (*self.constraints, *self.banned.constraints)
        )
        self.after, self.spelled = cache(self._after), cache(theory.spelling.output)

    def _ordered(self, constraint: Definition) -> list[int]:
        names = {c.name: k for k, c in enumerate(self.constraints) if not c.order}
        names |= {n.removesuffix("-LR"): k for n, k in names.items() if n[:-3] not in names}
        for name in (name for name in constraint.order if name not in names):
            self.theory.entry["constraints"][constraint.name].fail(
                f'there is no "{name}" to reduce; the nearest are {nearest(name, names)}.'
            )
        return [names[name] for name in constraint.order]

    def read(self, input: str) -> Row:
        """Stress and feet that an input shows are there from the start."""
        row = read_input(input, self.theory.inventory, nuclei=self.gen.prosody.nuclei)
        if self.gen.prosody.stress:
            return tuple(lasting(labelled(_now(unit), _earlier(unit))) for unit in row)
        if any(WAS + "stressed" in unit.labels or WAS + "footed" in unit.labels for unit in row):
            raise OtkError(f'"{input}" has stress or feet; to keep them, add stress to [gen].')
        return row

    def start(self, input: Row) -> Stage:
        return Stage(input, 0, (0,) * len(self.orders))

    def make(self, state: Stage) -> StepTableau:
        form = tuple(map(_remembering, state.form)) if self.remembers else state.form
        same = self._parses(form)
        made = self._candidates(form, same)
        rows = [row for row in made if not (self.gen.never and self.banned.tally(row).counts[0])]
        if not rows:
            self.theory.entry["gen"].fail(
                f'the step from "{self._input(state)}" has no candidate; allow more, or ban less.'
            )
        marks = self._counts(state, rows)
        for k, constraint in enumerate(self.constraints):
            if constraint.operations:
                marks[:, k] = [not made[row].isdisjoint(constraint.operations) for row in rows]
        counters = self._order(state, same, marks)
        unchanged = tuple(c for c, row in enumerate(rows[: len(same)]) if row in same)
        states = [Stage(self.after(row), 0, own) for row, own in zip(rows, counters, strict=True)]
        tallies = zip(*(self.marker.tally(row).places for row in rows), strict=True)
        places = dict(zip(self.marker.directed, tallies, strict=True))
        for k, tally in places.items():
            ranks = {own: rank for rank, own in enumerate(sorted({*tally}))}
            marks[:, k] = [ranks[own] for own in tally]
        return StepTableau(
            0,
            marks[:, self.kept],
            (*[None] * len(unchanged), *states[len(unchanged) :]),
            unchanged,
            lambda: self._input(state),
            lambda: self._names(rows),
            lambda c: self.spelled(rows[c]),
            {
                column: (len(form) * (self.constraints[k].direction == "RL"), places[k])
                for column, k in enumerate(self.kept)
                if k in places
            },
        )

    def _candidates(self, form: Row, same: list[Row]) -> dict[Row, set[str]]:
        """Return each with the named operations that make it. The unchanged ones come first."""
        built = (row for parse in same for row in stressings(self.gen.prosody, parse))
        edited = (row for edit in edits(self.gen, form) for row in self._parses(edit))
        made: dict[Row, set[str]] = {row: set() for row in (*same, *built, *edited)}
        for name, operation in self.operations.items():
            results = (row for parse in same or [form] for row in operation.results(parse))
            for edit in dict.fromkeys(tuple(map(lasting, row)) for row in results):
                for row in self._parses(edit):
                    made.setdefault(row, set()).add(name)
        return made

    def _parses(self, row: Row) -> list[Row]:
        found = parses(self.gen.prosody, row)
        return list(map(self.gen.weight.labelled, found)) if self.gen.weight.heavy else found

    def _counts(self, state: Stage, rows: Sequence[Row]) -> Floats:
        marks = np.array([self.marker.tally(row).counts for row in rows], float)
        for k, constraint in enumerate(self.constraints):
            if constraint.function:
                marks[:, k] = [constraint.call(self._input(state), self.spelled(r)) for r in rows]
        return marks

    def _order(self, state: Stage, same: list[Row], marks: Floats) -> list[tuple[int, ...]]:
        """Fill in the `order` constraints, and return each candidate's counters.

        To reduce a constraint is to have fewer marks than any parse of the unchanged form.
        """
        if not self.orders:
            return [()] * len(marks)
        reduces = marks < self._counts(state, same or [state.form]).min(axis=0)
        counters = np.array(state.counters) + reduces[:, [second for *_, second in self.orders]]
        for (k, first, _), own in zip(self.orders, counters.T, strict=True):
            marks[:, k] = reduces[:, first] * own
        return list(map(tuple, counters.tolist()))

    def _after(self, row: Row) -> Row:
        said = (unit for unit in row if unit.output)
        return tuple([_settled(u, not u.input and any(v.morpheme for v in row)) for u in said])

    def _input(self, state: Stage) -> str:
        if any(prosody_in(unit.labels) for unit in state.form):
            return self.spelled((self._parses(state.form) or [state.form])[0])
        return self.theory.spelling.input(tuple(unit.output for unit in state.form))

    def _names(self, rows: Sequence[Row]) -> list[str]:
        return self.theory.spelling.names(Rows.of(rows), [len(rows)])


def _earlier(unit: Unit) -> frozenset[str]:
    return frozenset(n.removeprefix(WAS) for n in unit.labels if n.startswith(WAS)) - {""}


def _now(unit: Unit) -> Unit:
    return unit._replace(labels=frozenset(n for n in unit.labels if not n.startswith(WAS)))


@cache
def _remembering(unit: Unit) -> Unit:
    return labelled(unit, frozenset(WAS + label for label in ["", *prosody_in(unit.labels)]))


@cache
def _settled(unit: Unit, epenthetic: bool) -> Unit:
    """Return an output as the next input."""
    labels = lasting(_now(unit)).labels - WEIGHTS | ({EPENTHETIC} if epenthetic else set())
    return Unit(unit.output, unit.output, labels, unit.morpheme)
