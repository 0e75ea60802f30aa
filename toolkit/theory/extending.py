"""Adding columns to a table that already exists."""

import logging
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from otk.errors import OtkError
from otk.model.framework import Framework
from otk.model.grammar import Constraint, Grammar, Tableau
from otk.model.values import STRATUM_GAP
from otk.theory import notes
from otk.theory.constraints import Definition, check_new, definitions
from otk.theory.entries import TheoryEntry
from otk.theory.inventory import Inventory
from otk.theory.theory import Theory
from otk.theory.typed import Typed, pairs_in

_log = logging.getLogger("otk")


def extended(
    grammar: Grammar, added: Mapping[str, Any], theory: Theory, inventory: Inventory
) -> Grammar:
    """Return the grammar with more constraints, whose patterns read its candidates as typed."""
    if grammar.pruned:
        cause = "holds only the candidates that could win before; add the constraint to its theory."
        raise OtkError(cause, grammar.source or "the grammar")
    check_new(added, grammar.positions)
    new, pairs = (
        list(definitions(TheoryEntry({"constraints": added}), inventory)),
        pairs_in(grammar),
    )
    columns = {c.name: np.array([c.call(*pair) for pair in pairs]) for c in new if c.function}
    if patterned := [c for c in new if not c.function]:
        typed = Typed(pairs, inventory, theory.gen, patterned)
        batch = typed.as_they_are()
        for cause in typed.problems.values():
            raise OtkError(cause, grammar.source)
        columns |= {c.name: c.count(batch.rows) for c in patterned}
        notes.on_structure(patterned, inventory, [batch])
    marks = np.column_stack([grammar.marks, *(columns[c.name] for c in new)])
    notes.on_marks(new, marks[:, len(grammar.names) :])
    blocks = zip(grammar.tableaux, np.split(marks, grammar.starts[1:-1]), strict=True)
    more = (
        Constraint(c.name, _value(grammar, c), faithfulness=c.faithfulness or None) for c in new
    )
    return replace(
        grammar,
        constraints=(*grammar.constraints, *more),
        tableaux=tuple(Tableau(t.input, t.candidates, own) for t, own in blocks),
        strings=None,  # their theory does not know the new constraints
    )


def _value(grammar: Grammar, constraint: Definition) -> float:
    """A new constraint joins equal values. Among unequal ones it ranks last, or weighs 0."""
    lowest, highest = float(grammar.rankings.min()), float(grammar.rankings.max())
    if constraint.value is not None or lowest == highest:
        return lowest if constraint.value is None else constraint.value
    from_zero = grammar.framework != Framework.OT and not grammar.framework.is_exponential
    value = 0.0 if from_zero else lowest - STRATUM_GAP
    _log.info(f"{constraint.name} gets the value {value:g}; set another with --initial.")
    return value
