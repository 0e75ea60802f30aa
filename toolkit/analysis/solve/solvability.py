"""Which of many languages a grammar can represent."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from typing import Any

from otk.analysis.limits import LimitReached
from otk.analysis.options import Solving, Space
from otk.analysis.solve.analyses import described, stratified
from otk.analysis.solve.solution import solve
from otk.errors import OtkError
from otk.model.data import Data
from otk.model.grammar import Grammar
from otk.results import Column, Part, Presentable, Table, counted, listed


@dataclass(frozen=True)
class Answer:
    """The answer for one language. `solvable` is None if a limit was reached first.

    There are `values` that generate it, or else a `reason` and the forms in `conflict`.
    `given` says whether `initial` or `ranking` generates it.
    """

    name: str
    solvable: bool | None
    words: int | None = None
    without_winner: list[str] = field(default_factory=list)
    values: dict[str, float] | None = None
    reason: str | None = None
    conflict: list[str] = field(default_factory=list)
    analyses: int | None = None
    complete: bool | None = None
    given: bool | None = None


@dataclass(frozen=True, repr=False)
class Solvability(Presentable):
    """What `solve` returns for several languages: an `Answer` for each of the `languages`."""

    space: Space
    languages: tuple[Answer, ...]
    notes: tuple[str, ...]

    def names(self, solvable: bool | None = True) -> list[str]:
        """Return the languages that are solvable; or with False, not; or with None, undecided."""
        return [answer.name for answer in self.languages if answer.solvable is solvable]

    def parts(self) -> Iterator[Part]:
        total = counted(len(self.languages), "language")
        lines = [f"Some {self.space} generates {len(self.names()):,} of {total}."]
        if failing := self.names(False):
            lines.append(f"Not solvable: {listed(failing, 10)}.")
        if undecided := self.names(None):
            lines.append(f"Not decided within the limits: {listed(undecided, 10)}.")
        if partial := [answer.name for answer in self.languages if answer.without_winner]:
            lines.append(
                f"Some tableaux have no winner, and were not checked, in {listed(partial, 10)}."
            )
        if tried := [answer.given for answer in self.languages if answer.given is not None]:
            lines.append(f"The values that you gave generate {sum(tried):,} of them.")
        yield "\n".join([*lines, *self.notes])
        columns: dict[Column, list[Any]] = {
            Column("Language"): [a.name for a in self.languages],
            Column("Solvable"): [a.solvable for a in self.languages],
            Column("By your values"): [a.given for a in self.languages],
            Column("Words", ","): [a.words for a in self.languages],
            Column("Without winner", ","): [len(a.without_winner) or None for a in self.languages],
            Column("Analyses", ","): [a.analyses for a in self.languages],
            Column("Complete"): [a.complete for a in self.languages],
            Column("Reason"): [a.reason for a in self.languages],
            Column("Conflict"): [", ".join(a.conflict) or None for a in self.languages],
        }
        used = {c: cells for c, cells in columns.items() if set(cells) != {None}}
        yield Table("languages", "", used, zip(*used.values(), strict=True))
        rows = (
            (a.name, described(a.values, self.space.framework)) for a in self.languages if a.values
        )
        yield Table("grammars", "", ["Language", "Grammar"], rows, detail=True)

    def to_dict(self) -> dict[str, Any]:
        ranked = self.space == Space.RANKINGS
        return {
            "framework": self.space.framework,
            "negative": self.space == Space.SIGNED,
            "solvable": len(self.names()),
            "languages": [
                asdict(a) | {"strata": stratified(a.values) if ranked and a.values else None}
                for a in self.languages
            ],
            "notes": list(self.notes),
        }

    def __repr__(self) -> str:
        return f"<Solvability: {len(self.names()):,} of {counted(len(self.languages), 'language')}>"


def solve_each(
    languages: Iterable[tuple[str, Grammar, Data | None]],
    space: Space,
    asked: Solving,
    valued: Grammar | None,
) -> Solvability:
    """Solve named languages one at a time, and keep only the gist of each solution."""
    answers, notes = [], set[str]()
    for name, grammar, data in languages:
        try:
            solution = solve(grammar, data, asked, valued)
            why, counting = solution.conflict, bool(asked.analyses)
            answer = Answer(
                name,
                solution.solvable,
                len(solution.words),
                list(solution.without_winner),
                solution.values or None,
                why.reason if why else None,
                [word.output for word in why.words] if why else [],
                len(solution.analyses) if counting else None,
                solution.complete if counting else None,
                solution.given["generates"] if solution.given else None,
            )
            notes.update(solution.proposal.caveats() if solution.proposal else ())
            notes.update([str(solution.bias)] if solution.bias else [])
        except LimitReached as limit:
            answer = Answer(name, None, reason=limit.cause)
        answers.append(answer)
    if not answers:
        raise OtkError("there are no languages to solve; give at least one.")
    return Solvability(space, tuple(answers), tuple(sorted(notes)))
