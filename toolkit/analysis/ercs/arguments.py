"""Ranking arguments: ERCs reduced to the fewest and shortest that say the same.

The result is the Skeletal Basis of Fusional Reduction, reached by testing entailments. Inside,
a claim (above, low) says that at least one of the set `above` dominates the constraint `low`.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, reduce
from operator import and_
from typing import Any

import numpy as np

from otk.analysis.bits import bitsets, flags, members, union
from otk.analysis.ercs.comparisons import Comparison, domination
from otk.analysis.ercs.demotion import Ercs
from otk.model.grammar import Floats

Claim = tuple[int, int]
Below = Callable[[int], int]  # for a set of constraints, those that one of them must dominate


@dataclass(frozen=True)
class Argument:
    """At least one of the constraints `above` dominates all of those `below`."""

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

    def __init__(self, rows: Floats) -> None:
        self.size = rows.shape[1]
        doubtful = np.flatnonzero((rows < 0).any(axis=1))
        signs = zip(bitsets(rows[doubtful] > 0), bitsets(rows[doubtful] < 0), strict=True)
        self.distinct = dict(zip(signs, doubtful.tolist(), strict=True))  # (Ws, Ls): the last row
        self.below = _entailed(Ercs(rows[list(self.distinct.values())]))

    @cached_property
    def claims(self) -> list[Claim]:
        single = [self.below(1 << c) for c in range(self.size)]
        disjunctions: dict[int, list[int]] = {low: [] for low in range(self.size)}
        for above, lows in sorted(self.distinct, key=lambda erc: erc[0].bit_count()):
            for c in members(above):
                if not (lows := lows & ~single[c]):
                    break
            for low in members(lows):
                if all(known & ~above for known in disjunctions[low]):
                    disjunctions[low].append(_shortened(self.below, above, low))
        claims = [(above, low) for low, known in disjunctions.items() for above in known]
        return _basis(self.below, claims, self.size)

    def evidence(self, claim: Claim) -> int:
        """Return the row that most plainly makes the claim, given the other claims."""
        above, low = claim
        helpers = above | self.below(above)
        return -min(
            (ws.bit_count(), ls.bit_count(), -row)
            for (ws, ls), row in self.distinct.items()
            if ls >> low & 1 and not ws & ~helpers
        )[2]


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
