"""The answer of `solve`, in sentences and tables."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import singledispatch
from typing import TYPE_CHECKING, Any

from otk.analysis.ercs.biases import Bias
from otk.analysis.ercs.comparisons import Comparison
from otk.analysis.given import Given, outputs
from otk.analysis.limits import ANALYSES, RANKINGS, Clock, LimitReached
from otk.analysis.options import Method, Solving, Space
from otk.analysis.search.deciding import decide
from otk.analysis.search.problem import Problem
from otk.analysis.solve.analyses import Analysis, described
from otk.analysis.solve.conflicts import Conflict
from otk.analysis.solve.findings import Findings
from otk.model.data import Data
from otk.model.framework import Framework
from otk.model.grammar import ARROW, Grammar
from otk.model.language import match
from otk.notation import indexed
from otk.results import Column, Part, Presentable, Table, advised, counted, listed, paragraph

if TYPE_CHECKING:
    import pandas

_EVIDENCE = "Evidence (winner ~ loser)"


@singledispatch
def solve(
    grammar: Grammar, data: Data | None, asked: Solving, valued: Grammar | None = None
) -> "Solution":
    space, biased = asked.space(grammar), asked.method != Method.RCD
    bias = Bias(grammar, asked.method, asked.faithfulness) if biased else None
    problem = Problem(grammar, match(grammar, data).words, space)
    choice = decide(problem, Clock(asked.seconds))
    first = None if choice is None else Analysis(problem, choice, asked, bias)
    proposal = None if valued is None else Given.of(grammar, valued, space)
    solution = Solution(problem, asked, bias, first, proposal)
    if bias:
        _ = solution.grammar  # if the method is to reach its limit, let it be now
    return solution


class Solution(Findings, Presentable):
    """Whether a grammar generates the data: if so, one such `grammar`, and if not, the `conflict`.

    Each further question may take the `seconds` asked for, and then answers as far as it has got.
    """

    def provisos(self) -> tuple[str, ...]:
        return self.problem.grammar.provisos

    def parts(self) -> Iterator[Part]:
        space, words = self.problem.space, counted(len(self.words), "word")
        if self.conflict:
            yield f"Not solvable: no {space} generates these data.{_untested(self)}"
            yield from _conflict(self.conflict, space)
            yield from _given(self)
            return
        verdict = f"Solvable: this {space} generates {words}.{_signs(self)}{_untested(self)}"
        yield f"{verdict}\n{self.bias}" if self.bias else verdict  # shown with any table
        yield from self._values()
        yield from _bias(self)
        yield from _given(self)
        yield from self._reasons()

    def _values(self) -> Iterator[Part]:
        if self.strata:
            rows = enumerate(map(", ".join, self.strata), 1)
            yield Table("ranking", "", [Column("Stratum", "d"), "Constraints"], rows)
        else:
            yield Table("weights", "", ["Constraint", Column("Weight", ".0f")], self.values.items())

    def _reasons(self) -> Iterator[Part]:
        assert self.analysis
        yield from evidence(self.analysis)
        yield from _sufficient(self)
        if self.untested:
            found, forms = self.analysis.grammar, self.problem.grammar.candidates
            best = (" or ".join(forms[c] for c in outputs(found, t)) for t in self.untested)
            rows = zip(self.without_winner, best, strict=True)
            title = "What this grammar does with the inputs that have no winner:"
            yield Table("predictions", title, ["Input", "Output"], rows, detail=True)
        if self.framework == Framework.OT:
            columns = [Column("Number", "d"), Column("Total ranking")]
            yield Table("rankings", "", columns, _rankings(self), detail=True)
        if self.asked.analyses:
            yield from _analyses(self)
        elif self.problem.ambiguous and not self.bias:
            yield advised("Other parses may work too.", f"to find out, add --analyses {ANALYSES}.")

    def to_dict(self) -> dict[str, Any]:
        """Return the answer and its explanation, and the other analyses if they were asked for."""
        answer: dict[str, Any] = {
            "solvable": self.solvable,
            "framework": self.framework,
            "negative": self.asked.negative,
            "method": self.asked.method if self.framework == Framework.OT else None,
            "faithfulness": None if self.faithfulness is None else list(self.faithfulness),
            "without_winner": list(self.without_winner),
            "given": self.given,
        }
        if self.analysis is None:
            return answer | {"conflict": self.conflict and self.conflict.to_dict()}
        conditions, arguments = self.conditions, None
        with suppress(LimitReached):
            arguments = [argument.to_dict() for argument in self.arguments]
        answer |= {
            **self.analysis.to_dict(),
            "arguments": arguments,
            "conditions": None if conditions is None else [c.to_dict() for c in conditions],
            "unneeded": None if self.unneeded is None else list(self.unneeded),
            "unneeded_together": self.unneeded_together,
            "sufficient": self.sufficient and self.sufficient.to_dict(),
            "r_measure": self.r_measure,
            "ties": [{"stratum": n, "others": others} for n, others in self.ties.items()],
        }
        if not self.asked.analyses:
            return answer
        return answer | {
            "required": [argument.to_dict() for argument in self.required],
            "analyses": [
                analysis.to_dict() | {"extra": [a.to_dict() for a in self.extra(analysis)]}
                for analysis in self.analyses
            ],
            "complete": self.complete,
        }

    def to_frame(self, table: str | None = None) -> "pandas.DataFrame":
        """Return the table of this name, or else one row per constraint or conflicting word."""
        import pandas

        if table:
            return super().to_frame(table)
        if self.conflict:
            rows = [(word.input, word.output, self.conflict.reason) for word in self.conflict.words]
            return pandas.DataFrame(rows, columns=["input", "output", "reason"])
        frame = pandas.DataFrame(list(self.values.items()), columns=["constraint", "value"])
        if self.framework == Framework.OT:
            frame["stratum"] = [n for n, names in enumerate(self.strata, 1) for _ in names]
        return frame

    def __repr__(self) -> str:
        found = described(self.values, self.framework) if self.solvable else "no grammar exists"
        return f"<Solution ({self.framework}): {found}>"


def _signs(solution: Solution) -> str:
    if not solution.asked.negative:
        return ""
    if negative := [name for name, weight in solution.values.items() if weight < 0]:
        return f" Negative weights, which reward marks: {listed(negative, 10)}."
    return " No weight is negative."


def _untested(solution: Solution) -> str:
    if not (inputs := solution.without_winner):
        return ""
    share = f"{len(inputs):,} of the {len(solution.inputs):,} tableaux"
    return f"\nNo winner is given, and so none was checked, for {share}: {listed(inputs, 10)}."


def _given(solution: Solution) -> Iterator[Part]:
    if not (solution.proposal and solution.given):
        return
    failures, words = solution.given["failures"], counted(len(solution.words), "word")
    verdict = f"fails on {len(failures):,} of {words}" if failures else "generates the data"
    caveats = solution.proposal.caveats()
    yield " ".join([f"The {solution.proposal.noun} that you gave {verdict}.", *caveats])
    if failures:
        rows = [(each["input"], each["output"], " or ".join(each["rivals"])) for each in failures]
        yield Table("failures", "", ["Input", "Output", "Can lose to"], rows)


def _conflict(conflict: Conflict, space: Space) -> Iterator[Part]:
    rows = [(word.input, word.output) for word in conflict.words]
    yield Table("conflict", "", ["Input", "Output"], rows)
    fewer = advised("Fewer of them may conflict too.", "raise --seconds to find out.")
    yield paragraph([conflict.explanation, *[fewer] * (not conflict.minimal)])
    if conflict.comparisons:
        yield _conditions(conflict.comparisons, space)
    if not conflict.complete:
        yield "The words have more parses than are shown, and those fail too."


def _conditions(comparisons: Iterable[Comparison], space: Space) -> Table:
    rows = [(comparison.demand(space), _printed(comparison)) for comparison in comparisons]
    return Table("conditions", "", ["Condition", _EVIDENCE], rows)


def _bias(solution: Solution) -> Iterator[Part]:
    if not solution.bias:
        return
    lines = []
    for number, others in solution.ties.items():
        sets = listed((f"{{{', '.join(names)}}}" for names in others), 3)
        lines.append(f"Stratum {number} was a tie: {sets} would free as much markedness.")
    if solution.problem.ambiguous and (len(solution.analyses) > 1 or not solution.complete):
        found = counted(len(solution.analyses), "analysis", "analyses")
        best = f"These parses give the most restrictive ranking of the {found}"
        tried = advised(f"{best} tried.", "for more, raise --analyses.")
        lines.append(f"{best}." if solution.complete else tried)
    if lines:
        yield paragraph(lines)


def evidence(analysis: Analysis) -> Iterator[Part]:
    if hidden := [parse for parse in analysis.parses if parse.parse != parse.output]:
        rows = [(input, form, parse.removeprefix(form + ARROW)) for input, form, parse in hidden]
        yield Table("parses", "", ["Input", "Output", "Assumed parse"], rows)
    slow = analysis.problem.space == Space.RANKINGS and analysis.entailments.laborious
    if slow:
        yield advised(
            "", "The ranking arguments take a while to work out; to see them, add --show arguments."
        )
    if slow or analysis.arguments:
        yield Table("arguments", "", ["Ranking argument", _EVIDENCE], _arguments(analysis), slow)
    elif analysis.conditions:
        yield _conditions(analysis.conditions, analysis.problem.space)
    elif analysis.conditions is None:
        yield "The conditions on the weights are too many to list."
    else:
        yield f"Every {analysis.problem.space} does as well."


def _arguments(analysis: Analysis) -> Iterator[tuple[str | None, str]]:
    for argument in analysis.arguments:
        for n, pair in enumerate(argument.evidence):
            yield None if n else str(argument), _printed(pair)


def _rankings(solution: Solution) -> Iterator[tuple[int | None, str]]:
    for number, names in enumerate(solution.rankings(), 1):
        if number > RANKINGS:
            yield None, f"More rankings work, but only the first {RANKINGS:,} are listed."
            return
        yield number, " >> ".join(names)


def _printed(pair: Comparison) -> str:
    if pair.input and pair.winner and pair.loser:
        input, (winner, loser) = indexed(pair.input, [pair.winner, pair.loser])
        pair = replace(pair, input=input, winner=winner, loser=loser)
    return str(pair)


def _sufficient(solution: Solution) -> Iterator[Part]:
    if solution.problem.grammar.pruned:
        yield advised(
            "", "GEN is infinite; to learn whether a constraint is needed, use --without NAME."
        )
        return
    if solution.sufficient is None:
        yield advised("Which constraints are needed was not decided in time.", "raise --seconds.")
        return
    (first, *others), smallest, complete = solution.sufficient
    left = [name for name in solution.names if name not in first]
    if not (left and first):
        yield "Every constraint is needed." if first else "No constraint is needed."
        return
    kind = "A smallest sufficient set" if smallest else "A sufficient set"
    parses = ", perhaps with other parses" if solution.problem.ambiguous else ""
    lines = [f"{kind} of constraints{parses}: {', '.join(first)}."]
    lines.append(f"It does without {', '.join(left)}.")
    if not smallest:
        lines.append(
            advised(
                "None of it can go, but another set may be smaller.", "raise --seconds to look."
            )
        )
    elif not (others or complete):
        lines.append(advised("Other sets may suffice too.", "raise --seconds to look."))
    yield paragraph(lines)
    if others:
        title = f"Each of these suffices instead{'' if complete else ', and there may be more'}:"
        rows = [(len(names), ", ".join(names)) for names in others]
        yield Table("alternatives", title, [Column("Size", "d"), "Constraints"], rows)


def _analyses(solution: Solution) -> Iterator[Part]:
    first, *others = solution.analyses
    if solution.complete and not others:
        yield "No other choice of parses works."
        return
    number = counted(len(solution.analyses), "analysis", "analyses")
    lines = [f"The parses above are one of {'' if solution.complete else 'at least '}{number}."]
    if solution.strata and not solution.required:
        lines.append(f"No ranking is {'' if solution.complete else 'known to be '}common to all.")
    yield paragraph(lines)
    if solution.required:
        common = [[str(argument)] for argument in solution.required]
        yield Table("required", "", ["Required by all of them"], common)
    rows = [
        (
            n,
            described(each.grammar.values, each.framework),
            "; ".join(map(str, solution.extra(each))),
        )
        for n, each in enumerate(solution.analyses, 1)
    ]
    columns = [Column("Analysis", "d"), Column("Grammar"), Column("Also needs")]
    width = 3 if solution.strata else 2
    yield Table("analyses", "", columns[:width], [row[:width] for row in rows])
    changes = [
        (n, parse.input, parse.parse)
        for n, each in enumerate(others, 2)
        for parse, usual in zip(each.parses, first.parses, strict=True)
        if parse != usual
    ]
    yield Table("differences", "", [columns[0], "Input", "Other parse"], changes)
