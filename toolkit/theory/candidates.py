"""The candidates that GEN makes: all of a finite set, or the contenders of an infinite one."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, chain, pairwise

import numpy as np

from otk.errors import OtkError
from otk.model.grammar import Floats
from otk.theory.constraints import Definition
from otk.theory.contenders import CAP, ContenderSearch
from otk.theory.gen import Gen
from otk.theory.lattice import Lattice
from otk.theory.plans import Plan, filled, rearranged
from otk.theory.prosody import Prosody
from otk.theory.sizes import check_plans, too_many
from otk.theory.spelling import Spelling
from otk.theory.units import MOST_CANDIDATES, Row, Rows


@dataclass(frozen=True)
class Candidates:
    """Some inputs, with how many candidates each has, and all the candidates in order."""

    inputs: Sequence[str]
    sizes: Sequence[int]
    names: Sequence[str]
    rows: Rows
    spelling: Spelling
    typed: Sequence[str] = ()  # the candidates as they were typed, if they were

    @property
    def spans(self) -> list[tuple[str, slice]]:
        ends = pairwise([0, *accumulate(self.sizes)])
        return [(input, slice(*pair)) for input, pair in zip(self.inputs, ends, strict=True)]

    @property
    def pairs(self) -> list[tuple[str, str]]:
        return [(input, name) for input, span in self.spans for name in self.names[span]]

    def marks(self, constraints: Sequence[Definition]) -> Floats:
        typed = replace(self, names=self.typed or self.names)
        columns = np.empty((len(constraints), len(self.rows)))
        for column, c in zip(columns, constraints, strict=True):
            column[:] = c.marks(self.rows, lambda: (typed if c.by_hand else self).pairs)  # noqa: B023
        return columns.T


def listed(inputs: Mapping[str, Row], gen: Gen, spelling: Spelling, most: int) -> Candidates:
    # A base must be settled before it is copied, and then nothing more is inserted.
    lattice = Lattice(replace(gen, insert=(), delete=()) if gen.copy else gen, most)
    if gen.rearranges:
        roots = lattice.forked(_plans(gen, row) for row in inputs.values())
    else:
        slots = {unit: gen.choices(unit) for unit in set(chain(*inputs.values()))}
        roots = lattice.roots([slots[unit] for unit in row] for row in inputs.values())
    rows, sizes = lattice.rows(roots)
    return Candidates(list(inputs), sizes, spelling.names(rows, sizes), rows, spelling)


def _plans(gen: Gen, input: Row) -> list[Plan]:
    plans = list(rearranged(gen, input))
    if not gen.copy:
        return plans
    bare = Lattice(replace(gen, prosody=Prosody(), never=()))
    bases, _ = bare.rows(bare.forked([plans]))
    copies = sum(unit.input == gen.copy for unit in input)
    lengths = np.array([bool(u.output) for u in bases.units])[bases.table].sum(axis=1) - copies
    check_plans(sum(k * (2**n - 1) ** copies for n, k in Counter(lengths.tolist()).items()))
    return [plan for k in range(len(bases)) for plan in filled(gen, bases.row(k))]


def searched(
    inputs: Mapping[str, Row],
    gen: Gen,
    spelling: Spelling,
    constraints: Sequence[Definition],
    attested: Iterable[tuple[str | None, str]],
) -> Candidates:
    """Find the candidates that no other bounds. An attested form gets its best parses anyhow."""
    if gen.rearranges:
        raise OtkError(
            f"with move, swap, fuse or copy, unlimited insertion cannot be searched exactly; {CAP}"
        )
    for constraint in constraints:
        if not constraint.is_local:
            kind = (
                "is a Python function"
                if constraint.function
                else "uses ... or *, or looks at morphemes or at the whole word"
            )
            raise OtkError(
                f'constraint "{constraint.name}" {kind}, so unlimited insertion cannot be '
                f"searched exactly; {CAP}"
            )
    search = ContenderSearch(gen, [constraint.matchers for constraint in constraints])
    found, total = {}, 0
    for name in sorted(inputs, key=lambda name: [unit.input for unit in inputs[name]]):
        found[name] = search.contenders(inputs[name])
        if (total := total + len(found[name])) > MOST_CANDIDATES:
            raise too_many(f"at least {total:,} unbounded", MOST_CANDIDATES)
    for input, form in attested:
        target, own = spelling.target(form), list(inputs) if input is None else [input]
        heard = ("".join(map(spelling.overt, row)) for name in own for row in found[name])
        if not any(text in (target, target[1:]) for text in heard):
            aimed = search.aimed_at(target, spelling.overt)
            for name in own:
                found[name] += aimed.contenders(inputs[name])
    tableaux = [sorted(found[input], key=_edits) for input in inputs]
    rows, sizes = Rows.of(list(chain(*tableaux))), list(map(len, tableaux))
    return Candidates(list(inputs), sizes, spelling.names(rows, sizes), rows, spelling)


def _edits(row: Row) -> tuple[int, list[str]]:
    return sum(unit.input != unit.output for unit in row), [unit.output for unit in row]
