"""Ranking arguments: ERCs reduced to the fewest and shortest that say the same.

The result is the Skeletal Basis of Fusional Reduction, reached by testing entailments. Inside,
a claim (above, low) says that at least one of the set `above` dominates the constraint `low`.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, reduce
from operator import and_
from typing import Any

import numpy as np

from otk.analysis.ercs.comparisons import Comparison, domination
from otk.analysis.limits import Clock
from otk.model.bits import bitsets, flags, members, union
from otk.model.ercs import Ercs
from otk.model.grammar import Floats

Claim = tuple[int, int]
Below = Callable[[int], int]  # for a set of constraints, those that one of them must dominate

_EASY = 20_000  # tests of entailment, which take some tenths of a second


@dataclass(frozen=True)
class Argument:
    """At least one of the constraints `above` dominates all of those `below`.

    The `evidence` is the winner-loser pairs that show it.
    """

    above: tuple[str, ...]
    below: tuple[str, ...]
    evidence: tuple[Comparison, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        evidence = [comparison.to_dict() for comparison in self.evidence]
        return {"above": list(self.above), "below": list(self.below), "evidence": evidence}

    def __str__(self) -> str:
        return domination(self.above, self.below)


class Entailments:
    """What follows from some comparisons that a ranking satisfies."""

    def __init__(self, rows: Floats, seconds: float) -> None:
        self.size, self.seconds = rows.shape[1], seconds
        doubtful = np.flatnonzero((rows < 0).any(axis=1))
        # Of the rows with the same Ws and Ls, the last is kept: the loser nearest the winner.
        doubtful = doubtful[np.argsort(-abs(rows[doubtful]).sum(axis=1), kind="stable")]
        signs = zip(bitsets(rows[doubtful] > 0), bitsets(rows[doubtful] < 0), strict=True)
        distinct = dict(zip(signs, doubtful.tolist(), strict=True))
        self.plainest = sorted(
            distinct.items(), key=lambda x: (x[0][0].bit_count(), x[0][1].bit_count(), -x[1])
        )
        self.ercs = Ercs(rows[[row for _, row in self.plainest]])
        self.below = _entailed(self.ercs)

    @cached_property
    def laborious(self) -> bool:
        """Whether the disjunctions are so many that reducing them is slow."""
        return sum(ws.bit_count() * ls.bit_count() for ws, ls in self._disjunctions) > _EASY

    @cached_property
    def claims(self) -> list[Claim]:
        clock, found = Clock(self.seconds), defaultdict[int, list[int]](list)
        for above, lows in self._disjunctions:
            for low in members(lows):
                if clock.left() and all(known & ~above for known in found[low]):
                    found[low].append(_shortened(self.below, above, low))
        claims = [(above, low) for low in sorted(found) for above in found[low]]
        return _basis(self.below, claims, self.size)

    def evidence(self, claim: Claim) -> int:
        """Return the row that most plainly makes the claim, given the other claims."""
        above, low = claim
        helpers = above | self.below(above)
        plainest = (self.plainest[n] for n in members(self.ercs.l[low]))
        return next(row for (ws, _), row in plainest if not ws & ~helpers)

    @cached_property
    def _disjunctions(self) -> list[tuple[int, int]]:
        """Each ERC's Ws, and those of its Ls that no one of them is known to dominate."""
        single = [self.below(1 << c) for c in range(self.size)]
        return [
            (ws, lows)
            for (ws, ls), _ in self.plainest
            if (lows := ls & ~union(single[c] for c in members(ws)))
        ]


def shared(analyses: Sequence[Entailments]) -> list[Claim]:
    """Return claims that hold in every analysis, from which all shared plain rankings follow."""

    @cache
    def below(above: int) -> int:
        return reduce(and_, (analysis.below(above) for analysis in analyses))

    claims = []
    for above, low in dict.fromkeys(claim for analysis in analyses for claim in analysis.claims):
        for other in analyses:
            if not other.below(above) >> low & 1:
                ways = [above | more for more, same in other.claims if same == low]
                if not ways:
                    break
                above = min(ways, key=int.bit_count)
        else:
            claims.append((_shortened(below, above, low), low))
    return _basis(below, claims, analyses[0].size)


def beyond(claims: Iterable[Claim], known: Sequence[Claim], size: int) -> list[Claim]:
    """Return the claims that do not follow from the `known` ones."""
    below = _entailed(_ercs(known, size))
    return [(above, low) for above, low in claims if not below(above) >> low & 1]


def worded(
    claims: Iterable[Claim],
    names: Sequence[str],
    evidence: Callable[[Claim], Comparison] | None = None,
) -> tuple[Argument, ...]:
    """Join the claims with the same `above`, plain rankings first."""
    lows: dict[int, list[int]] = {}
    for above, low in sorted(claims, key=lambda claim: (claim[0].bit_count(), *claim)):
        lows.setdefault(above, []).append(low)
    return tuple(
        Argument(
            tuple(names[c] for c in members(above)),
            tuple(names[c] for c in below),
            tuple(dict.fromkeys(evidence((above, low)) for low in below)) if evidence else (),
        )
        for above, below in lows.items()
    )


def _entailed(ercs: Ercs) -> Below:
    # Whatever cannot be ranked while some constraints are held back must be below one of them.
    return cache(lambda above: ercs.demote(ercs.rows, withheld=above)[0])


def _shortened(below: Below, above: int, low: int) -> int:
    for c in members(above):
        if below(above & ~(1 << c)) >> low & 1:
            above &= ~(1 << c)
    return above


def _basis(below: Below, disjunctions: Iterable[Claim], size: int) -> list[Claim]:
    """Add the plain rankings, and drop every claim that follows from the rest."""
    claims = list(disjunctions)
    for c in range(size):
        indirect = union(below(1 << middle) for middle in members(below(1 << c)))
        claims += [(1 << c, low) for low in members(below(1 << c) & ~indirect)]
    ercs = _ercs(claims, size)
    kept = ercs.rows
    for row, (above, low) in enumerate(claims):
        if ercs.demote(kept & ~(1 << row), withheld=above)[0] >> low & 1:
            kept &= ~(1 << row)
    return [claims[row] for row in members(kept)]


def _ercs(claims: Sequence[Claim], size: int) -> Ercs:
    rows = np.zeros((len(claims), size))
    for row, (above, low) in zip(rows, claims, strict=True):
        row[flags(above, size)], row[low] = 1, -1
    return Ercs(rows)
