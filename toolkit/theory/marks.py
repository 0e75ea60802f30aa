"""What each mark is for: the stretch of the candidate that fits the constraint's pattern."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from otk.model.grammar import Floats
from otk.results import Column, Part, Presentable, Table, counted
from otk.theory.candidates import Candidates
from otk.theory.constraints import Definition

_MOST_SHOWN = 2000  # marks; past this, they are listed only on request


class MarkedCell(NamedTuple):
    """A cell of a tableau. Each of its `stretches` is the candidate, with « » around one mark."""

    input: str
    candidate: str
    constraint: str
    marks: float
    stretches: tuple[str, ...]


def stretches(
    batch: Candidates, constraint: Definition, chosen: Iterable[int]
) -> list[tuple[str, ...]]:
    """Return the stretches that earn marks, for each of the chosen candidates."""
    rows = batch.rows.take(chosen)
    found: list[list[tuple[int, int]]] = [[] for _ in range(len(rows))]
    for row, start, end in constraint.stretches(rows):
        found[row].append((start, end))
    aligned = ">" in constraint.names
    return [
        tuple(batch.spelling.showing(rows.row(row), *span, aligned) for span in sorted(spans))
        for row, spans in enumerate(found)
    ]


@dataclass(frozen=True, repr=False)
class Marks(Presentable):
    """The marks that a theory gives. `cells` has each cell that is not empty, and why."""

    _batches: Sequence[Candidates]
    _constraints: Sequence[Definition]

    @cached_property
    def _marks(self) -> list[Floats]:
        return [batch.marks(self._constraints) for batch in self._batches]

    @cached_property
    def cells(self) -> list[MarkedCell]:
        cells = []
        for batch, marks in zip(self._batches, self._marks, strict=True):
            pairs, constraints = batch.pairs, self._constraints
            why = [
                iter(stretches(batch, c, marks[:, k].nonzero()[0]))
                for k, c in enumerate(constraints)
            ]
            cells += [
                MarkedCell(*pairs[row], constraints[k].name, float(marks[row, k]), next(why[k]))
                for row, k in np.argwhere(marks).tolist()
            ]
        return cells

    def parts(self) -> Iterator[Part]:
        marks = np.concatenate(self._marks)
        many = abs(marks).sum() > _MOST_SHOWN
        yield (
            f"The theory gives {counted(round(marks.sum()), 'mark')} to "
            f"{counted(len(marks), 'candidate')}. Each is for the stretch between « and »."
            + " To see those of one word, add --input."
            * bool(many)
        )
        each = Table("marks", "", ["Input", "Candidate", "Constraint", "Stretch"], self._each, many)
        columns = "Constraint", "Pattern", Column("Marks", ",.10g"), "Example"
        summary = Table("constraints", "", columns, lambda: self._summary(marks), not many)
        yield from (summary, each) if many else (each, summary)

    def _each(self) -> Iterator[tuple[str, ...]]:
        origins = {
            c.name: "by hand" if c.by_hand else "from its function" for c in self._constraints
        }
        for cell in self.cells:
            for stretch in cell.stretches or [f"{cell.marks:g} {origins[cell.constraint]}"]:
                yield *cell[:3], stretch

    def _summary(self, marks: Floats) -> Iterator[tuple[object, ...]]:
        for k, constraint in enumerate(self._constraints):
            examples = (
                stretch
                for batch, own in zip(self._batches, self._marks, strict=True)
                for found in stretches(batch, constraint, own[:, k].nonzero()[0][:1])
                for stretch in found
            )
            patterns = "; ".join(matcher.pattern.text for matcher in constraint.matchers)
            yield constraint.name, patterns, float(marks[:, k].sum()), next(examples, None)

    def to_dict(self) -> dict[str, Any]:
        return {"cells": [c._asdict() | {"stretches": list(c.stretches)} for c in self.cells]}

    def __repr__(self) -> str:
        return f"<Marks: {counted(sum(map(len, self._marks)), 'candidate')}>"
