"""Solving a serial theory: the search finds derivations, and their steps are ordinary tableaux."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property, partial
from itertools import islice
from typing import Any

from otk.analysis.ercs.arguments import Claim, Entailments, shared
from otk.analysis.ercs.biases import Bias
from otk.analysis.given import Given
from otk.analysis.limits import Clock, LimitReached
from otk.analysis.options import Method, Solving
from otk.analysis.search.problem import Problem
from otk.analysis.solve.analyses import Analysis, Parse, stratified
from otk.analysis.solve.conflicts import Conflict, Obstacle
from otk.analysis.solve.solution import Solution, evidence
from otk.errors import OtkError
from otk.model.data import Data
from otk.model.grammar import Grammar, Tableau
from otk.model.language import Word, data_for
from otk.model.lookup import Index
from otk.results import Column, Part, Table
from otk.serial.search import Goal, Leaf, Reached, Search, comparisons
from otk.serial.steps import SerialGrammar, Stage


def solve(
    grammar: SerialGrammar, data: Data | None, asked: Solving, valued: Grammar | None = None
) -> Solution:
    if asked.analyses:
        raise OtkError("a serial theory's derivations are not listed; drop --analyses.")
    space, biased = asked.space(grammar), asked.method != Method.RCD
    bias = Bias(grammar, asked.method, asked.faithfulness) if biased else None
    search, goals = Search.of(grammar, space), _goals(grammar, data_for(grammar, data))
    leaf = next(search.leaves(list(goals.values()), Clock(asked.seconds)), ())
    problem = Problem(*_steps(grammar, leaf), space)
    first = Analysis(problem, (1 << len(problem.profiles)) - 1, asked, bias) if leaf else None
    proposal = None if valued is None else Given.of(grammar, valued, space)
    return SerialSolution(problem, asked, bias, first, proposal, grammar, search, goals, leaf)


@dataclass(frozen=True, eq=False, repr=False)
class SerialSolution(Solution):
    """Its `problem` is the steps of the `derivations` found, and its `arguments` hold for those."""

    theory: SerialGrammar
    search: Search
    goals: dict[Word, Goal]
    leaf: Leaf

    @property
    def words(self) -> Sequence[Word]:
        return list(self.goals)

    @cached_property
    def inputs(self) -> list[str]:
        return list(self.theory.derivations.starts)

    @cached_property
    def grammar(self) -> Grammar | None:
        return self.theory.with_values(self.first.rankings, self.framework) if self.first else None

    @property
    def strata(self) -> list[list[str]]:
        """The strata of each level in turn."""
        levels = self.theory.by_level(self.values) if super().strata else []
        return [names for level in levels for names in stratified(level)]

    @property
    def parses(self) -> tuple[Parse, ...]:
        return tuple(
            Parse(derived.input, word.output, derived.outputs[0])
            for word, derived in zip(self.goals, self.leaf, strict=False)
        )

    @cached_property
    def derivations(self) -> list[list[str]]:
        """For each word, its input and then each form on the way; at a tie, by the first winner."""
        start = self.search.derivations.start
        return [_forms(derived, start(derived.input)) for derived in self.leaf]

    @cached_property
    def untested(self) -> tuple[int, ...]:
        tested = {derived.input for derived in self.leaf}
        tested = tested or {input for goal in self.goals.values() for input in goal.inputs}
        return tuple(t for t, input in enumerate(self.inputs) if input not in tested)

    @cached_property
    def given(self) -> dict[str, Any] | None:
        if self.proposal is None:
            return None
        search, failures = Search.within(self.theory.derivations, self.proposal), []
        clock = Clock(self.asked.seconds)
        for word, (inputs, accepts) in self.goals.items():
            assert accepts
            ends = (search.derive(Goal([input]), search.fixed, clock) for input in inputs)
            wrong = [{f for end in own for f in end.outputs if not accepts(f)} for own in ends]
            if all(wrong):
                rivals = sorted(set[str]().union(*wrong))
                failures.append({"input": word.input, "output": word.output, "rivals": rivals})
        return self.proposal.to_dict() | {"generates": not failures, "failures": failures}

    @cached_property
    def conflict(self) -> Conflict | None:
        if self.solvable:
            return None
        words, minimal, clock = list(self.goals), False, Clock(self.asked.seconds)

        def fail(some: Sequence[Word]) -> bool:
            return not next(self.search.leaves([self.goals[word] for word in some], clock), None)

        with suppress(LimitReached):
            words = next(([word] for word in words if fail([word])), words)
            for word in words[::-1]:
                if (others := [other for other in words if other != word]) and fail(others):
                    words = others
            minimal = True
        reason = Obstacle.UNDERIVABLE if len(words) == 1 else Obstacle.CONTRADICTION
        if len(words) == 2 and words[0].input and words[0].input == words[1].input:
            reason = Obstacle.VARIATION
        return Conflict(tuple(words), reason, (), minimal, True)

    @property
    def complete(self) -> bool:
        """Whether no other derivations give the forms."""
        return len(list(islice(self._leaves(), 2))) < 2

    @cached_property
    def _required(self) -> list[Claim]:
        if not self.strata:
            return []
        rows = (comparisons(leaf, self.theory) for leaf in self._leaves())
        return shared([Entailments(own, self.asked.seconds) for own in rows])

    def _leaves(self) -> Iterator[Leaf]:
        return self.search.leaves(list(self.goals.values()), Clock(self.asked.seconds))

    def rankings(self) -> Iterator[tuple[str, ...]]:
        raise OtkError("a serial theory's total rankings are not listed; typology counts them.")

    @cached_property
    def _necessity(self) -> None:
        """Without a constraint, other steps might be taken, so these steps cannot tell."""

    def _reasons(self) -> Iterator[Part]:
        assert self.analysis
        words = zip(self.goals, self.derivations, strict=True)
        rows = [(forms[0], word.output, " → ".join(forms)) for word, forms in words]
        yield Table("derivations", "", ["Input", "Output", "Derivation"], rows)
        yield from evidence(self.analysis)
        yield "That holds for these derivations. Other grammars may reach the forms by other steps."

    def _values(self) -> Iterator[Part]:
        levels = self.theory.levels
        if not self.strata or len(levels) < 2:
            yield from super()._values()
            return
        rows = [
            (level, number, ", ".join(names))
            for level, values in zip(levels, self.theory.by_level(self.values), strict=True)
            for number, names in enumerate(stratified(values), 1)
        ]
        yield Table("ranking", "", ["Level", Column("Stratum", "d"), "Constraints"], rows)

    def to_dict(self) -> dict[str, Any]:
        parses = [parse._asdict() for parse in self.parses]
        found = {"strata": self.strata or None, "parses": parses, "derivations": self.derivations}
        return super().to_dict() | (found if self.solvable else {})


def _goals(grammar: SerialGrammar, data: Data) -> dict[Word, Goal]:
    """Return the attested words. One without an input may come from any."""
    derivations, goals = grammar.derivations, dict[Word, Goal]()
    index = cache(lambda form: Index([Tableau("", [form], [[0]])]))

    def accepts(output: str, form: str) -> bool:
        return index(form).has(output, data.substring)

    for datum in (datum for datum in data if datum.weight):
        if datum.morphemes and grammar.lexicon:
            cause = "the inputs of these words are to be learned; give each word its input."
            raise OtkError(cause, data.source, datum.line)
        input = datum.input and derivations.steps.theory.name(datum.input)
        inputs = [input] if input else list(derivations.starts)
        goals[Word(input, datum.output, 1, (), ())] = Goal(inputs, partial(accepts, datum.output))
    if not goals:
        raise OtkError("no form is attested; give at least one a frequency above 0.", data.source)
    return goals


def _steps(grammar: SerialGrammar, leaf: Leaf) -> tuple[Grammar, list[Word]]:
    """Return a leaf's steps as tableaux, and their winners as words."""
    tableaux, words, start = list[Tableau](), list[Word](), 0
    for win in dict.fromkeys(win for derived in leaf for win in derived.wins.values()):
        step, parses = win.step, tuple(start + row for row in win.tied)
        words.append(Word(step.input, step.candidates[win.tied[0]], 1, parses, (len(tableaux),)))
        tableaux.append(Tableau(step.input, step.candidates, step.marks))
        start += len(step.candidates)
    steps = Grammar(
        grammar.constraints,
        tableaux or grammar.tableaux,
        fixed_rankings=grammar.fixed_rankings,
        a_priori=grammar.a_priori,
        provisos=grammar.provisos,
    )
    return steps, words


def _forms(derived: Reached, state: Stage) -> list[str]:
    forms = [derived.input]
    while True:
        step, row = derived.wins[state].step, derived.wins[state].going[0]
        after = step.next[row]
        if not step.unchanged:  # a level, which may take a step for each part of the word
            forms += [step.form(row)] * (after is None or after.level > state.level)
        elif row not in step.unchanged or len(forms) == 1:
            forms.append(step.candidates[row])
        if after is None:
            return forms
        state = after
