"""What a theory says beside GEN and CON: values, fixed rankings, faithfulness, attested forms."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from otk.model import values
from otk.model.data import Datum
from otk.model.framework import Framework
from otk.model.grammar import Constraint, Grammar, Tableau
from otk.options import choice, number
from otk.theory import notes
from otk.theory.constraints import VALUE, Definition
from otk.theory.entries import TheoryEntry


def outline_of(theory: TheoryEntry, constraints: Sequence[Definition]) -> Grammar:
    """Return a grammar with one empty tableau, in which names can be looked up."""
    if not constraints:
        theory.fail('there are no constraints; add a table [constraints], or library = ["..."].')
    usual = Framework.MAXENT if theory["strings"] else Framework.OT
    levels = theory["levels"].texts()
    if theory["levels"] and (
        len({*levels}) < max(len(levels), 1) or not all(re.fullmatch(r"[\w-]+", n) for n in levels)
    ):
        theory["levels"].fail('give each level a word of its own, as in ["word", "phrase"].')
    stratal = [replace(c, name=f"{level}:{c.name}") for level in levels for c in constraints]
    constraints = stratal or constraints
    grammar = Grammar(
        [Constraint(c.name, faithfulness=c.faithfulness) for c in constraints],
        [Tableau("", [""], [[0] * len(constraints)])],
        theory["framework"].checked(choice(Framework), usual),
        source=theory.file,
        levels=levels,
    )
    with theory["fixed"].blamed():
        for ranking in theory["fixed"].texts():
            grammar = grammar.with_a_priori(values.dominations(grammar, ranking))
    if listed := theory["faithfulness"]:
        with listed.blamed():
            own = {k for text in listed.texts() for k in values.named(grammar, text)}
        kinds = (replace(c, faithfulness=k in own) for k, c in enumerate(grammar.constraints))
        grammar = replace(grammar, constraints=tuple(kinds))
    return grammar.with_values(_values(theory, constraints, grammar))


def _values(
    theory: TheoryEntry, constraints: Sequence[Definition], grammar: Grammar
) -> dict[str, float]:
    given = {c.name: c.value for c in constraints if c.value is not None}
    for name, entry in theory["values"].items():
        with entry.blamed():
            given |= {grammar.names[k]: entry.checked(VALUE) for k in values.named(grammar, name)}
    if ranking := theory["ranking"]:
        if given or (len(ranking.texts()) != 1 and not grammar.levels):
            ranking.fail('give either values or one ranking, as in "A >> B, C".')
        with ranking.blamed():
            return values.ranked(grammar, "; ".join(ranking.texts()))
    missing = [name for name in grammar.names if given and name not in given]
    notes.listing("These constraints have no value, and get 100", missing)
    return given


def attested_in(theory: TheoryEntry) -> list[Datum]:
    """Read a list of forms, or a table from each input to a form, several, or their frequencies.

    Strings have no inputs, so their table gives each form its frequency.
    """
    attested = theory["attested"]
    by_input = isinstance(attested.value, Mapping) and not theory["strings"]
    rows = []
    for input, entry in attested.items() if by_input else [(None, attested)]:
        if isinstance(entry.value, Mapping):
            counts = [(form, n.checked(number(0, 1e15)), n.line) for form, n in entry.items()]
        else:
            counts = [(form, 1.0, entry.line) for form in entry.texts()]
        rows += [Datum(input, form, count, line=line) for form, count, line in counts]
    return rows
