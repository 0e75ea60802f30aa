"""A learner's errors, each with what it heard, produced, chose and changed."""

import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from otk.learning.shared import Stepping
from otk.learning.updates import RANDOM
from otk.model.framework import Framework
from otk.model.grammar import Floats, Grammar
from otk.model.language import Word
from otk.model.optima import lw_distance, penalties, strata, weights
from otk.notation import symbols
from otk.results import Column, Part, Presentable, Table, counted

_LETTERS = "abcdef"  # for the parses that are shown
_MOST_ACCOUNTS = 10  # in a notebook
_WIDTH, _MARGIN = 80, 12
_NO_ERRORS = "The learner made no errors."
_KEY = "W marks a constraint that prefers the parse, and L one that prefers the loser."


@dataclass(frozen=True, eq=False)
class Step:
    """The learner's response to one datum. Candidates are numbered through the whole grammar.

    It `produced` a candidate under the noisy `disharmonies`. If that was an error, it chose a
    `parse` (None if it found none) and its values went from `before` to `after`.
    """

    datum: int  # counted from 1
    word: Word
    disharmonies: Floats
    produced: int
    parse: int | None
    before: Floats
    after: Floats


class Trace(tuple[Step, ...], Presentable):
    """A run's first errors, as a tuple of `Step`. Printing it explains each."""

    grammar: Grammar
    settings: Stepping

    @classmethod
    def of(cls, steps: Iterable[Step], grammar: Grammar, settings: Stepping) -> Self:
        trace = cls(steps)
        trace.grammar, trace.settings = grammar, settings
        return trace

    def parts(self) -> Iterator[Part]:
        yield f"The first {counted(len(self), 'error')}. {_KEY}" if self else _NO_ERRORS
        yield self.table()
        for n, account in enumerate(self._accounts(), 1):
            columns, detail = ("Step", "What happened"), n > _MOST_ACCOUNTS
            yield Table(f"error-{n}", account.title(n), columns, account.facts, detail)

    def table(self, detail: bool = False) -> Table:
        """Return one row for each error."""
        columns = Column("Datum", ","), "Heard", "Loser", "Parse", "Raised", "Lowered"
        return Table("trace", "", columns, lambda: map(_Account.row, self._accounts()), detail)

    def to_dict(self) -> dict[str, Any]:
        return {"trace": str(self)}

    def __str__(self) -> str:
        lines = [_KEY if self else _NO_ERRORS]
        for number, account in enumerate(self._accounts(), 1):
            lines += ["", account.title(number)]
            for title, text in account.facts():
                first, later = f"  {title}".ljust(_MARGIN), " " * _MARGIN
                lines += textwrap.wrap(
                    text,
                    _WIDTH,
                    initial_indent=first,
                    subsequent_indent=later,
                    break_on_hyphens=False,
                )
        return "\n".join(lines)

    def _accounts(self) -> Iterator["_Account"]:
        return (_Account(self.grammar, step, self.settings) for step in self)


class _Account:
    def __init__(self, grammar: Grammar, step: Step, settings: Stepping) -> None:
        self.grammar, self.step, self.settings = grammar, step, settings
        self.framework = settings.framework
        self.names = [symbols(name) for name in grammar.names]
        self.order = np.concatenate(strata(step.disharmonies))
        chosen_first = sorted(step.word.parses, key=lambda parse: parse != step.parse)
        self.parses = dict(zip(sorted(chosen_first[: len(_LETTERS)]), _LETTERS, strict=False))

    def title(self, number: int) -> str:
        return f"Error {number}, at datum {self.step.datum:,}"

    def row(self) -> tuple[object, ...]:
        step, forms = self.step, self.grammar.candidates
        parsed = step.parse is not None and self.settings.update is not RANDOM
        parse = forms[step.parse or 0] if parsed else None
        moved = map(self._listed, (step.after > step.before, step.after < step.before))
        return step.datum, step.word.output, forms[step.produced], parse, *moved

    def facts(self) -> Iterator[tuple[str, str]]:
        step = self.step
        input = self.grammar.tableaux[self.grammar.tableau_of(step.produced)].input
        guessed = " (its own guess)" * (len(step.word.tableaux) > 1)
        yield "Heard", f"{symbols(step.word.output)}, for the input {symbols(input)}{guessed}"
        yield from self._values()
        yield "Loser", f"{self._form(step.produced)}, which it produced instead"
        if self.settings.update is not RANDOM:
            yield from self._parses()
            yield from self._choice()
        yield from self._moves()

    def _values(self) -> Iterator[tuple[str, str]]:
        title = "Ranking" if self.framework == Framework.OT else "Weights"
        noisy = bool(self.settings.noise)
        yield title, "with noise: " * noisy + self._ordered(self.step.disharmonies)
        if noisy and self.settings.parser.facts.distances == "before":
            yield "", f"without: {self._ordered(self.step.before)}"

    def _ordered(self, values: Floats) -> str:
        sizes = weights(values, self.framework)
        tiers = (", ".join(f"{self.names[k]} {sizes[k]:z.5g}" for k in t) for t in strata(values))
        return (" ≫ " if self.framework == Framework.OT else ", ").join(tiers)

    def _listed(self, chosen: Any) -> str:
        return ", ".join(self.names[k] for k in self.order if chosen[k])

    def _form(self, candidate: int) -> str:
        form = symbols(self.grammar.candidates[candidate])
        if self.framework == Framework.OT:
            return form
        penalty = penalties(self.grammar.marks[[candidate]], self.step.disharmonies, self.framework)
        return f"{form} (harmony {-penalty[0]:z.5g})"

    def _parses(self) -> Iterator[tuple[str, str]]:
        step, marks, parser = self.step, self.grammar.marks, self.settings.parser
        title = "Parses" if len(step.word.parses) > 1 else "Parse"
        for parse, letter in self.parses.items():
            yield title * (letter == "a"), f"{letter}. {self._form(parse)}"
            margins = marks[step.produced] - marks[parse]
            for sign, side in (("W", margins > 0), ("L", margins < 0)):
                yield "", f"   {sign}: {self._listed(side) or 'none'}"
            if parser.facts.distances:
                values = getattr(step, parser.facts.distances)
                yield "", f"   LW distance: {lw_distance(margins, values):g}"
        if more := len(step.word.parses) - len(self.parses):
            yield "", f"and {more:,} more"

    def _choice(self) -> Iterator[tuple[str, str]]:
        parser = self.settings.parser
        if self.step.parse is None:
            yield "Chose", f"no parse, since {parser} found none"
        elif len(self.parses) > 1:
            best = "a parse drawn by probability" if self.framework.is_maxent else "the best parse"
            reason = (parser.facts.words or f"the choice of {parser}").replace("{best}", best)
            yield "Chose", f"{self.parses[self.step.parse]}: {reason}"

    def _moves(self) -> Iterator[tuple[str, str]]:
        before, after = self.step.before, self.step.after
        if (before == after).all():
            yield "Moved", "nothing"
        for title, moved in (("Raised", after > before), ("Lowered", after < before)):
            for place, k in enumerate(self.order[moved[self.order]]):
                yield (
                    title * (place == 0),
                    f"{self.names[k]} from {before[k]:z.7g} to {after[k]:z.7g}",
                )
