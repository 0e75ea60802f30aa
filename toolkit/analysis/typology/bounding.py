"""Harmonically bounded candidates: those that no ranking, or no positive weighting, lets win."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import compress
from typing import Any

import numpy as np

from otk.analysis.ercs.comparisons import least_contradiction
from otk.analysis.limits import Clock
from otk.analysis.options import Question
from otk.model.bounding import unbounded
from otk.model.ercs import fixed_rows
from otk.model.framework import Framework
from otk.model.grammar import Grammar, Tableau
from otk.model.language import match
from otk.results import Part, Presentable, Table, counted

_log = logging.getLogger("otk")


@dataclass(frozen=True)
class Bounded:
    """Under every grammar, one of the rivals in `by` beats the candidate.

    If `fixed`, that is only because of the fixed rankings. `number` counts through the grammar.
    """

    input: str
    candidate: str
    by: tuple[str, ...]
    fixed: bool
    number: int


@dataclass(frozen=True, repr=False)
class Bounding(Presentable, Sequence[Bounded]):
    """What `bounded` returns: a sequence of the `Bounded` candidates of a grammar."""

    grammar: Grammar
    asked: Question
    losers: tuple[Bounded, ...]

    @property
    def framework(self) -> Framework:
        return self.asked.space(self.grammar).framework

    def __getitem__(self, place: Any) -> Any:
        return self.losers[place]

    def __len__(self) -> int:
        return len(self.losers)

    def removed(self) -> Grammar:
        """Return the grammar without them, but for any that its data attest.

        If no framework was named, a candidate goes only if it is bounded in both OT and HG.
        """
        losers = self.losers
        if self.framework == Framework.OT and not self.asked.framework:
            if any(len(loser.by) > 1 or loser.fixed for loser in losers):
                losers = bounded(self.grammar, replace(self.asked, framework="hg")).losers
            if spared := len(self) - len(losers):
                _log.info(
                    f"Kept {counted(spared, 'candidate')} that can win in HG, though not in OT; "
                    "to remove such candidates too, add --framework ot."
                )
        return _without(self.grammar, losers)

    def provisos(self) -> tuple[str, ...]:
        return self.grammar.provisos

    def parts(self) -> Iterator[Part]:
        total = counted(len(self.grammar.candidates), "candidate")
        endless = " GEN is infinite, and all that it leaves out are bounded too."
        yield (
            f"Bounded under {self.framework.upper()}: {len(self):,} of {total}."
            + endless * self.grammar.pruned
        )
        rows = [
            (x.input, x.candidate, " or ".join(x.by) + ", given the fixed rankings" * x.fixed)
            for x in self.losers
        ]
        yield Table("bounded", "", ["Input", "Candidate", "Loses to"], rows, detail=not rows)

    def to_dict(self) -> dict[str, Any]:
        total = len(self.grammar.candidates)
        return {
            "framework": self.framework,
            "candidates": total,
            "contenders": total - len(self),
            "bounded": [asdict(loser) | {"by": list(loser.by)} for loser in self.losers],
        }

    def __repr__(self) -> str:
        return f"<Bounding ({self.framework}): {counted(len(self), 'candidate')}>"


def bounded(grammar: Grammar, asked: Question) -> Bounding:
    space, clock = asked.space(grammar), Clock(asked.seconds)
    fixed = fixed_rows(grammar.fixed_rankings, len(grammar.names))
    found = []
    for start, tableau in zip(grammar.starts.tolist(), grammar.tableaux, strict=False):
        strong = unbounded(tableau.marks)
        marks = tableau.marks[strong]
        for row, candidate in enumerate(tableau.candidates):
            clock.left()
            differences = marks - tableau.marks[row]
            differing = differences.any(axis=1)
            if proof := least_contradiction(differences[differing], fixed, space):
                rivals = strong[differing]
                by = tuple(tableau.candidates[rivals[r]] for r in proof if r < len(rivals))
                found.append(
                    Bounded(tableau.input, candidate, by, len(by) < len(proof), start + row)
                )
    return Bounding(grammar, asked, tuple(found))


def _without(grammar: Grammar, losers: Sequence[Bounded]) -> Grammar:
    keep = np.ones(len(grammar.candidates), bool)
    keep[[loser.number for loser in losers]] = False
    attested = grammar.data is not None and any(datum.weight for datum in grammar.data)
    for word in match(grammar).words if attested else ():
        if not keep[list(word.parses)].any():
            keep[list(word.parses)] = True
            _log.info('"%s" is bounded, but attested: it stays.', word.output)
    tableaux = [
        Tableau(t.input, compress(t.candidates, kept), t.marks[kept])
        for t, kept in zip(grammar.tableaux, np.split(keep, grammar.starts[1:-1]), strict=True)
    ]
    data = grammar.data
    if data is not None:
        left = {(t.input, form) for t in tableaux for form in (*t.candidates, *t.overt_forms)}
        data = replace(data, rows=tuple(d for d in data if d.weight or (d.input, d.output) in left))
    return replace(grammar, tableaux=tuple(tableaux), data=data)
