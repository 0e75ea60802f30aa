"""Stratal OT: each level is a parallel evaluation, whose winners are the inputs of the next.

A form holds the brackets that are still to be evaluated, each as a unit that knows its level.
"""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import groupby, islice

import numpy as np

from otk.errors import OtkError
from otk.model.grammar import Floats
from otk.model.letters import BOUNDARIES
from otk.serial.steps import Stage, Steps, StepTableau
from otk.serial.structure import labelled
from otk.theory import candidates
from otk.theory.candidates import Candidates
from otk.theory.theory import Theory
from otk.theory.units import EPENTHETIC, IN, Row, Unit, as_input


def _bracket(sign: str, level: int) -> Unit:
    return Unit("", sign, morpheme=level)


class StratalSteps(Steps):
    def __init__(self, theory: Theory, kept: Sequence[int]) -> None:
        super().__init__(theory, kept)
        self.levels, self.evaluated = theory.outline.levels, cache(self._evaluated)
        self.entering = {
            IN + name: self.levels.index(entry["level"].joined())
            for name, entry in theory.entry["morphemes"].items()
            if isinstance(entry.value, Mapping) and entry["level"]
        }

    def start(self, input: Row) -> Stage:
        return Stage(input)

    def read(self, input: str) -> Row:
        pieces = [piece.strip(f"{BOUNDARIES} ") for piece in re.split(r"([][])", input)]
        words = [piece for piece in pieces if piece not in "[]"]
        if len(pieces) == 1:
            return self._by_class(self.theory.read(input))
        whole = self.theory.read("-".join(words))  # a bracket parts morphemes too
        if len(self._by_class(whole)) > len(whole):
            raise OtkError(f'the morphemes of "{input}" have their levels; remove its brackets.')
        units, row = iter(whole), list[Unit]()
        opened: list[int] = []
        inside: list[set[int]] = [set()]  # the levels of the brackets within each open one
        for piece in filter(None, pieces):
            if piece == "[":
                opened.append(len(row))
                inside.append(set())
                row.append(_bracket("[", 0))
            elif piece != "]":
                row += islice(units, len(self.theory.read(piece)))
            elif opened:
                level = max(inside.pop(), default=-1) + 1
                inside[-1].add(level)
                row[opened.pop()] = _bracket("[", level)
                row.append(_bracket("]", level))
            if len(inside[-1]) > 1:
                raise OtkError(f'in "{input}", sister brackets must nest equally deep; add some.')
        if opened or sum(not unit.input for unit in row) != input.count("[") + input.count("]"):
            raise OtkError(f'the brackets of "{input}" do not pair up.')
        depth = max(inside[0]) + 1
        is_whole = not row[0].input and row.index(row[0]._replace(output="]")) == len(row) - 1
        if depth + (not is_whole) > len(self.levels):
            raise OtkError(f'"{input}" nests too deep for its levels; add one, or remove brackets.')
        return tuple(row)

    def _by_class(self, word: Row) -> Row:
        """Bracket, at each level, the stretches of morphemes that have entered by then."""

        def enters(unit: Unit) -> int:
            own = {self.entering[label] for label in unit.labels if label in self.entering}
            if len(own) > 1:
                raise OtkError("a morpheme is in classes that enter at different levels; keep one.")
            return max(own, default=0)

        for level in range(max(map(enters, word), default=0)):
            row: list[Unit] = []
            for waits, run in groupby(word, lambda unit: enters(unit) > level):  # noqa: B023
                ends = [] if waits else [_bracket(sign, level) for sign in "[]"]
                row += *ends[:1], *run, *ends[1:]
            word = tuple(row)
        return word

    def make(self, state: Stage) -> StepTableau:
        form = state.form
        level = min((unit.morpheme for unit in form if not unit.input), default=state.level)
        opens, closes = _bracket("[", level), _bracket("]", level)
        before, piece, after = form[:0], form, form[:0]
        if opens in form:
            start, end = form.index(opens), form.index(closes)
            before, piece, after = form[:start], form[start + 1 : end], form[end + 1 :]
        batch, marks = self.evaluated(piece, level)
        rows = [batch.rows.row(c) for c in range(len(marks))]
        then = level + (opens not in after)
        words = [before + _settled(row, form) + after for row in rows]
        ends = then == len(self.levels)
        return StepTableau(
            level,
            marks,
            tuple(None if ends else Stage(word, then) for word in words),
            (),
            lambda: batch.inputs[0],
            lambda: batch.names,
            lambda c: self.theory.spelling.output(rows[c]) if ends else self._name(words[c]),
        )

    def _evaluated(self, piece: Row, level: int) -> tuple[Candidates, Floats]:
        theory, size = self.theory, len(self.theory.constraints)
        own = {column: k % size for column, k in enumerate(self.kept) if k // size == level}
        constraints, inputs = (
            [theory.constraints[k] for k in own.values()],
            {self._name(piece): piece},
        )
        with theory.entry["gen"].blamed():
            if theory.gen.is_infinite:
                batch = candidates.searched(inputs, theory.gen, theory.spelling, constraints, ())
            else:
                batch = candidates.listed(inputs, theory.gen, theory.spelling, theory.most)
            if not batch.names:
                cause = f'"{batch.inputs[0]}" has no candidate at the level {self.levels[level]}'
                raise OtkError(f"{cause}; allow more, or ban less.")
        marks = np.zeros((len(batch.names), len(self.kept)))
        marks[:, list(own)] = batch.marks(constraints)
        return batch, marks

    def _name(self, form: Row) -> str:
        return self.theory.spelling.input(tuple(unit.output for unit in form))


def _settled(row: Row, form: Row) -> Row:
    """Return a winner as an input: its symbols and morphemes, without its prosody."""
    parted, outside = any(unit.morpheme for unit in form if unit.input), frozenset({EPENTHETIC})
    units = as_input(row, prosody=False)
    return tuple(labelled(u, outside) if parted and not u.morpheme else u for u in units)
