"""Restrictive rankings: constraint demotion that keeps faithfulness as low as it can.

Both methods rank every markedness constraint that is free. When none is, they differ in which
faithfulness constraints they choose among the active ones, those that prefer some winner.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import count
from typing import NamedTuple

import numpy as np

from otk.analysis.limits import BCD_STEPS, LimitReached
from otk.analysis.options import Method
from otk.errors import OtkError
from otk.model.bits import Bools, bits, bitsets, flags, members, union
from otk.model.ercs import Ercs
from otk.model.grammar import Floats, Grammar
from otk.model.values import named
from otk.notation import symbols
from otk.results import advised, listed

_FAITHFUL_NAME = re.compile(r"(?i:ident|id\(|faith|max|dep|\*?map)|F:")
# What else OTSoft takes for faithfulness, and words of its kind anywhere in a name.
_DOUBTFUL_NAME = re.compile(
    r"^(?i:ide|fai|\*ma)|(?<![A-Z*])(IO|OO|BR)(?![A-Za-z])|(?:(?<![A-Za-z])|(?=[A-Z]))"
    r"(?i:id(?![a-z])|ident|faith|max|dep|anchor|linear|contig|uniform|integr|parse|fill|preserv)"
)
_WHOLE_SET = 50  # what a set that frees something counts for, since it must then be scored


class Hierarchy(NamedTuple):
    """Strata, and for those where the method had to choose, the others that were as good."""

    strata: list[list[int]]
    ties: dict[int, list[list[int]]]


class Bias:
    """A method and the `faithful` constraints, which are known from their `source`."""

    def __init__(self, grammar: Grammar, method: str, patterns: Sequence[str]) -> None:
        self.grammar, self.method = grammar, method
        if patterns:
            self.source = "as named"
            self.faithful = sorted({c for text in patterns for c in named(grammar, text)})
            return
        stated = [constraint.faithfulness for constraint in grammar.constraints]
        self.source = "guessed from the names" if None in stated else "as the theory says"
        self.faithful = [
            c
            for c, (name, known) in enumerate(zip(grammar.names, stated, strict=True))
            if (_FAITHFUL_NAME.match(symbols(name)) if known is None else known)
        ]
        if doubtful := [
            name
            for c, name in enumerate(grammar.names)
            if stated[c] is None and c not in self.faithful and _DOUBTFUL_NAME.search(symbols(name))
        ]:
            every = ",".join([*(grammar.names[c] for c in self.faithful), *doubtful])
            raise OtkError(
                f"cannot tell whether to take {listed(doubtful)} for faithfulness; name all the "
                f'constraints of that kind, as in --faithfulness "{every}".'
            )

    def __str__(self) -> str:
        """Say which method is used, and what it takes for faithfulness."""
        names = ", ".join(self.grammar.names[c] for c in self.faithful)
        which = f"{names}. The rest are markedness" if names else "none, so there is no bias"
        method = "Biased" if self.method == Method.BCD else "Low Faithfulness"
        text = f"Ranked by {method} Constraint Demotion.\nFaithfulness, {self.source}: {which}."
        guessed = "guess" in self.source
        return advised(text, "to correct that, use --faithfulness.") if guessed else text

    def hierarchy(self, rows: Floats, pairs: int) -> Hierarchy:
        """Rank for comparisons, of which the first are `pairs` and the rest fixed rankings."""
        ercs, ties, faithful, tries = Ercs(rows), {}, set(self.faithful), _Tries()
        evidence = (1 << pairs) - 1
        if self.method == Method.LFCD:
            evidence &= union(ercs.l)

        def choose(free: list[int], pending: int, level: int) -> list[int]:
            if markedness := [c for c in free if c not in faithful]:
                return markedness
            if not (active := [c for c in free if ercs.w[c] & pending & evidence]):
                return free
            if self.method == Method.LFCD:
                return self._most_autonomous(active, rows[flags(pending & evidence, len(rows))] > 0)
            waiting = [c for c in ercs.demoted if c not in faithful and ercs.l[c] & pending]
            best, *others = _most_freeing(ercs, active, waiting, pending, tries) or [active]
            if others:
                ties[level] = others
            return best

        return Hierarchy(ercs.strata(choose), ties)

    def r_measure(self, values: Floats) -> int:
        """Count how often markedness dominates faithfulness (Prince & Tesar 2004)."""
        return int((np.delete(values, self.faithful)[:, None] > values[self.faithful]).sum())

    @cached_property
    def _general(self) -> Bools:
        """Whether faithfulness constraint [i] has marks, but never more than [j] has."""
        marks = self.grammar.marks[:, self.faithful].T.copy()
        general = np.zeros((len(self.grammar.names),) * 2, bool)
        for c, own in zip(self.faithful, marks, strict=True):
            general[c, self.faithful] = own.any() & (own <= marks).all(axis=1)
        return general

    def _most_autonomous(self, active: list[int], ws: Bools) -> list[int]:
        """Low Faithfulness Constraint Demotion (Hayes 2004), given the Ws of the pending pairs.

        Of the most specific constraints, take those with the fewest helpers in any one pair.
        """
        among = self._general[np.ix_(active, active)]
        outdone = np.ravel((among & ~among.T).any(axis=0))
        helpers = {
            c: ws[ws[:, c]][:, ~self._general[c]].sum(axis=1).min()
            for c, general in zip(active, outdone, strict=True)
            if not general
        }
        return [c for c, number in helpers.items() if number == min(helpers.values())]


def _most_freeing(
    ercs: Ercs, active: list[int], markedness: list[int], pending: int, tries: "_Tries"
) -> list[list[int]]:
    """Biased Constraint Demotion (Prince & Tesar 2004).

    Of the smallest sets of active constraints that free any markedness, return those that free
    most. A set frees a constraint by having a W wherever that has an L, so only such are tried.
    """
    reach = union(ercs.w[c] for c in active)
    demands = {ercs.l[c] & pending for c in markedness if not ercs.l[c] & pending & ~reach}
    if not demands:
        return []
    size = ercs.rows.bit_length()
    ws = np.array([flags(ercs.w[c], size) for c in active]).T
    covers = [_Covers(ws[flags(rows, size)], tries) for rows in demands]
    sizes = ({found for each in covers for found in each.of_size(n)} for n in count(1))
    sets = sorted([active[k] for k in members(found)] for found in next(filter(None, sizes)))
    held = ~bits(markedness)
    stuck = [
        ercs.demote(pending & ~union(ercs.w[c] for c in chosen), held)[0].bit_count()
        for chosen in sets
    ]
    fewest = min(stuck)
    return [chosen for chosen, number in zip(sets, stuck, strict=True) if number == fewest]


class _Tries:
    spent = 0

    def spend(self, tries: int) -> None:
        self.spent += tries
        if self.spent > BCD_STEPS:
            raise LimitReached(
                f"bcd stopped at its limit of {BCD_STEPS:,} steps in choosing among "
                "faithfulness constraints; use --method lfcd, which does not search."
            )


class _Covers:
    """The sets of columns that have a W in every row. Rows count from 1, the hardest last."""

    def __init__(self, ws: Bools, tries: _Tries) -> None:
        self.ways = [0, *sorted(set(bitsets(ws)), key=int.bit_count, reverse=True)]
        self.listed = [list(members(way)) for way in self.ways]
        lacking = ~np.array([flags(way, ws.shape[1]) for way in self.ways[1:]])
        self.spared = bitsets(lacking.T)  # the rows that each column leaves
        self.apart = [~union(~self.spared[c] for c in way) for way in self.listed]
        self.below = [(1 << row) - 1 >> 1 for row in range(len(self.ways))]
        self.tries = tries

    def of_size(self, size: int) -> Iterator[int]:
        """Yield those of this size, given that there are no smaller ones."""
        ways, below, spared = self.ways, self.below, self.spared
        stack = [((1 << len(ways) - 1) - 1, 0, (1 << len(spared)) - 1)]
        while stack:
            left, chosen, allowed = stack.pop()
            room, hardest = size - chosen.bit_count(), left.bit_length()
            if not left:
                self.tries.spend(_WHOLE_SET)
                yield chosen
            elif self._could_do(left, room):
                self.tries.spend(len(self.listed[hardest]))
                for c in self.listed[hardest]:
                    if allowed >> c & 1:
                        rest, useful = left & spared[c], (allowed := allowed ^ 1 << c)
                        while room == 2 and rest and useful:  # a last column needs every row
                            row = rest.bit_length()
                            rest, useful = rest & below[row], useful & ways[row]
                        if useful or not left & spared[c]:
                            stack.append((left & spared[c], chosen | 1 << c, useful))

    def _could_do(self, rows: int, room: int) -> bool:
        """Rows that have no W in common need a column each."""
        while rows and room:
            rows, room = rows & self.apart[rows.bit_length()], room - 1
        return not rows
