"""Checking the marks of a table, such as one counted by hand, against a theory."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from otk.errors import OtkError
from otk.model.grammar import Grammar
from otk.notation import symbols
from otk.results import Column, Part, Presentable, Table, counted
from otk.theory import notes
from otk.theory.constraints import Definition
from otk.theory.marks import stretches
from otk.theory.theory import Theory
from otk.theory.typed import Typed, pairs_in


class Miscount(NamedTuple):
    """A cell on which they disagree, with the `stretches` that the theory marks."""

    input: str
    candidate: str
    constraint: str
    table: float
    theory: float
    stretches: tuple[str, ...]


@dataclass(frozen=True, repr=False)
class MarkCheck(Presentable):
    """A table beside a theory: the `differences` among the cells that were `compared`.

    The rest was not checked: candidates that are `unread`, each with its input and the reason,
    and constraints that are `only_in_table`. The table lacks those that are `only_in_theory`.
    """

    compared: int
    differences: tuple[Miscount, ...]
    unread: tuple[tuple[str, str, str], ...]
    only_in_table: tuple[str, ...]
    only_in_theory: tuple[str, ...]

    @property
    def agrees(self) -> bool:
        """Whether every candidate could be read, and no cell that was compared differs."""
        return not self.differences and not self.unread

    def parts(self) -> Iterator[Part]:
        cells = f"{counted(self.compared, 'cell')} that could be compared"
        if self.differences:
            yield f"The table and the theory differ in {len(self.differences):,} of the {cells}."
        else:
            yield f"The table and the theory agree in all {cells}."
        if not self.agrees:
            counts = Column("Table", "g"), Column("Theory", "g")
            columns = "Input", "Candidate", "Constraint", *counts, "Stretches"
            rows = [(*each[:5], ", ".join(each.stretches)) for each in self.differences]
            yield Table("differences", "", columns, rows, detail=not rows)
        if self.unread:
            title = f"Not checked: {counted(len(self.unread), 'candidate')} that it cannot read."
            yield Table("unread", title, ["Input", "Candidate", "Reason"], self.unread)
        if self.only_in_table:
            yield f"Not checked, since the theory lacks them: {', '.join(self.only_in_table)}."
        if self.only_in_theory:
            yield f"The table has no column for {', '.join(self.only_in_theory)}."

    def to_dict(self) -> dict[str, Any]:
        return {
            "agrees": self.agrees,
            "compared": self.compared,
            "differences": [
                d._asdict() | {"stretches": list(d.stretches)} for d in self.differences
            ],
            "unread": [{"input": i, "candidate": c, "reason": r} for i, c, r in self.unread],
            "only_in_table": list(self.only_in_table),
            "only_in_theory": list(self.only_in_theory),
        }

    def __repr__(self) -> str:
        return f"<MarkCheck: {len(self.differences):,} of {counted(self.compared, 'cell')} differ>"


def checked(table: Grammar, theory: Theory, constraints: Sequence[Definition]) -> MarkCheck:
    """Compare the columns that have the same name, or whose abbreviation is the theory's name."""
    columns = {_plain(c.abbreviation): k for k, c in enumerate(table.constraints)}
    columns |= {_plain(name): k for k, name in enumerate(table.names)}
    places = {c.name: table.positions.get(c.name, columns.get(_plain(c.name))) for c in constraints}
    shared = [c for c in constraints if places[c.name] is not None]
    if not shared:
        cause = f"none of its constraints ({', '.join(table.names[:10])}) is in the theory"
        raise OtkError(f"{cause}; give them the same names.", table.source)
    own = [k for k in places.values() if k is not None]
    pairs, theirs = pairs_in(table), table.marks[:, own]
    batches = []
    with suppress(OtkError):  # A theory needs no inputs to judge a table, but its own know best.
        batches = theory.batches()
    known = {pair for batch in batches for pair in batch.pairs}
    typed = Typed([p for p in pairs if p not in known], theory.inventory, theory.gen, shared)
    batches.append(typed.as_they_are())
    if len(typed.lost) == len(pairs):
        raise OtkError(typed.problems[pairs[0]], table.source)
    found = []
    for batch in batches:
        rows_of = {pair: row for row, pair in enumerate(batch.pairs)}
        both = [(c, rows_of[pair]) for c, pair in enumerate(pairs) if pair in rows_of]
        lines, rows = np.array(both, int).reshape(-1, 2).T
        ours = batch.marks(shared)[rows]
        for k, constraint in enumerate(shared):
            wrong = (ours[:, k] != theirs[lines, k]).nonzero()[0]
            for w, why in zip(wrong, stretches(batch, constraint, rows[wrong]), strict=True):
                c, counts = lines[w], (float(theirs[lines[w], k]), float(ours[w, k]))
                found.append((c, k, Miscount._make((*pairs[c], constraint.name, *counts, why))))
        if len(rows):
            notes.on_structure(shared, theory.inventory, [batch])
    return MarkCheck(
        (len(pairs) - len(typed.lost)) * len(shared),
        tuple(difference for *_, difference in sorted(found)),
        tuple((*pair, typed.problems[pair]) for pair in typed.lost),
        tuple(name for k, name in enumerate(table.names) if k not in own),
        tuple(c.name for c in constraints if c not in shared),
    )


def _plain(name: str) -> str:
    return "".join(symbols(name).split()).casefold()
