"""Evaluation as a circuit over the statements "a dominates b", so that it can be done on masks.

A candidate wins if each constraint that prefers a rival is dominated by one that prefers the
candidate to that rival. It needs only the strongest of these clauses, and words share them.
"""

from bisect import bisect
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache, singledispatch
from itertools import groupby

from otk.model.bits import bitsets, members
from otk.model.bounding import unbounded
from otk.model.ercs import Ercs
from otk.model.grammar import Floats, Grammar, Tableau

Clause = tuple[int, ...]  # the cells a·n + b, of which one must hold
ANY, ALL, ONE = range(3)  # of a gate's parts must hold, where the ONE is drawn at random
_Erc = tuple[int, int]  # the W constraints and the L constraints, a bit for each
_members = lru_cache(maxsize=2**12)(lambda bitset: tuple(members(bitset)))


class Circuit:
    """Gates are numbered on from the n² cells, and each comes after its parts.

    Pairs of constraints that are `apart` never meet. They are held in that order, so that nothing
    is learned of them and nothing follows from them.
    """

    apart: Sequence[tuple[int, int]] = ()

    def __init__(self, grammar: Grammar) -> None:
        self.cells = len(grammar.names) ** 2
        self.gates: dict[tuple[int, tuple[int, ...], float], int] = {}
        self.needs: list[list[int]] = []
        self._winning: dict[tuple[int, ...], int] = {}
        self._starts: list[int] = grammar.starts.tolist()
        self._contenders = _contenders(grammar.tableaux)

    def winning(self, candidates: tuple[int, ...]) -> int:
        """Return the gate that holds where one of these candidates is its tableau's output.

        Candidates with the same marks take turns at random.
        """
        if candidates not in self._winning:
            ways = []
            for t, own in self.by_tableau(candidates).items():
                contenders, rows = self._contenders[t], {c - self._starts[t] for c in own}
                for tied in {contenders.ties[row] for row in rows if row in contenders.ties}:
                    if (clauses := contenders.clauses(tied[0])) is not None:
                        parts = [self._gate(ANY, clause) for clause in clauses]
                        ways.append(self._gate(ALL, parts, len(rows & {*tied}) / len(tied)))
            self._winning[candidates] = self._gate(ANY, ways)
        return self._winning[candidates]

    def by_tableau(self, candidates: tuple[int, ...]) -> dict[int, tuple[int, ...]]:
        runs = groupby(sorted(candidates), lambda candidate: bisect(self._starts, candidate) - 1)
        return {t: tuple(own) for t, own in runs}

    def contenders(self) -> list[list[int]]:
        """Return the candidates that nothing bounds, with those that tie together."""
        return [
            [start + row for row in tied]
            for start, each in zip(self._starts, self._contenders, strict=False)
            for tied in dict.fromkeys(each.ties.values())
        ]

    def _gate(self, kind: int, given: Iterable[int], share: float = 1) -> int:
        parts = tuple(sorted(given if kind == ONE else set(given)))
        if len(parts) == share == 1:
            return parts[0]
        gate = self.gates.setdefault((kind, parts, share), self.cells + len(self.gates))
        if len(self.needs) < len(self.gates):
            earlier = (self.needs[part - self.cells] for part in parts if part >= self.cells)
            self.needs.append(sorted({gate}.union(*earlier)))
        return gate


@singledispatch
def circuit_of(grammar: Grammar) -> Circuit:
    return Circuit(grammar)


class Contenders:
    """What each candidate of a tableau needs in order to win, worked out when first asked."""

    def __init__(self, marks: Floats) -> None:
        self.marks = marks
        self._known: dict[int, list[Clause] | None] = {}

    @cached_property
    def ties(self) -> dict[int, tuple[int, ...]]:
        """For each row that no other bounds, all those with the same marks."""
        alike: dict[tuple[float, ...], list[int]] = {}
        for row in unbounded(self.marks).tolist():
            alike.setdefault(tuple(self.marks[row].tolist()), []).append(row)
        return {row: tuple(rows) for rows in alike.values() for row in rows}

    @cached_property
    def _rivals(self) -> Floats:
        return self.marks[list(self.ties)]

    def clauses(self, row: int) -> list[Clause] | None:
        """Return None if no ranking lets the row win."""
        if row not in self._known:
            self._known[row] = _clauses(self._rivals - self.marks[row])
        return self._known[row]


@lru_cache(maxsize=2)  # an experiment has thousands of languages for one set of tableaux
def _contenders(tableaux: tuple[Tableau, ...]) -> list[Contenders]:
    return [Contenders(tableau.marks) for tableau in tableaux]


def _clauses(differences: Floats) -> list[Clause] | None:
    if Ercs(differences).contradiction():
        return None
    n = differences.shape[1]
    ercs = _strongest(zip(bitsets(differences > 0), bitsets(differences < 0), strict=True))
    return [
        tuple(high * n + low for high in _members(ws)) for ws, ls in ercs for low in _members(ls)
    ]


def _strongest(ercs: Iterable[_Erc]) -> list[_Erc]:
    """Drop each L that is already dominated by one of a subset of the same Ws."""
    kept: list[_Erc] = []
    for ws, ls in sorted(set(ercs)):  # a subset is a smaller number
        left = ls
        for fewer, dominated in kept:
            if not fewer & ~ws:
                left &= ~dominated
        if left:
            kept.append((ws, left))
    return kept
