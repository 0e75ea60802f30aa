"""A solution in sentences and tables."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from otk.analysis.ercs.biases import Bias
from otk.analysis.ercs.comparisons import Comparison
from otk.analysis.given import outputs
from otk.analysis.limits import ANALYSES
from otk.analysis.questions import Method, Space
from otk.analysis.solve.analyses import Analysis, described
from otk.analysis.solve.conflicts import Conflict
from otk.model.grammar import ARROW
from otk.notation import indexed
from otk.results import Column, Part, Table, counted

if TYPE_CHECKING:
    from otk.analysis.solve.solution import Solution

_EVIDENCE = "Evidence (winner ~ loser)"
_METHODS = {Method.BCD.value: "Biased", Method.LFCD.value: "Low Faithfulness"}


def parts(solution: "Solution") -> Iterator[Part]:
    space, words = solution.problem.space, counted(len(solution.problem.words), "word")
    if solution.conflict:
        yield f"Not solvable: no {space} generates these data.{_untested(solution)}"
        yield from _conflict(solution.conflict, space)
        yield from _given(solution)
        return
    assert solution.analysis
    yield f"Solvable: this {space} generates {words}.{_signs(solution)}{_untested(solution)}"
    yield from _grammar(solution)
    yield from _given(solution)
    yield from _evidence(solution.analysis)
    yield from _sufficient(solution)
    if solution.untested:
        found = solution.analysis.grammar
        rows = (
            (found.tableaux[t].input, " or ".join(found.candidates[c] for c in outputs(found, t)))
            for t in solution.untested
        )
        title = "What this grammar does with the inputs that have no winner:"
        yield Table("predictions", title, ["Input", "Output"], rows, detail=True)
    if solution.asked.analyses:
        yield from _analyses(solution)
    elif solution.problem.ambiguous and not solution.bias:
        yield f"Other parses may work too; to find out, add --analyses {ANALYSES}."


def classification(bias: Bias) -> str:
    """Say which method was used, and what it took for faithfulness."""
    names = ", ".join(bias.grammar.names[c] for c in bias.faithful)
    which = f"{names}. The rest are markedness" if names else "none, so there is no bias"
    remedy = " To correct that, use --faithfulness." * ("guess" in bias.source)
    method = f"Ranked by {_METHODS[bias.method]} Constraint Demotion"
    return f"{method}.\nFaithfulness, {bias.source}: {which}.{remedy}"


def some(items: Sequence[str], most: int = 10, joint: str = ", ") -> str:
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return joint.join(items[:most]) + rest


def _signs(solution: "Solution") -> str:
    if not solution.asked.negative:
        return ""
    if negative := [name for name, weight in solution.values.items() if weight < 0]:
        return f" Negative weights, which reward marks: {some(negative)}."
    return " No weight is negative."


def _untested(solution: "Solution") -> str:
    if not (inputs := solution.without_winner):
        return ""
    share = f"{len(inputs):,} of the {len(solution.problem.grammar.tableaux):,} tableaux"
    return f"\nNo winner is given, and so none was checked, for {share}: {some(inputs)}."


def _given(solution: "Solution") -> Iterator[Part]:
    if not (solution.proposal and solution.given):
        return
    failures, words = solution.given["failures"], counted(len(solution.problem.words), "word")
    verdict = f"fails on {len(failures):,} of {words}" if failures else "generates the data"
    caveats = solution.proposal.caveats()
    yield " ".join([f"The {solution.proposal.noun} that you gave {verdict}.", *caveats])
    if failures:
        rows = [(each["input"], each["output"], " or ".join(each["rivals"])) for each in failures]
        yield Table("failures", "", ["Input", "Output", "Can lose to"], rows)


def _conflict(conflict: Conflict, space: Space) -> Iterator[Part]:
    rows = [(word.input, word.output) for word in conflict.words]
    yield Table("conflict", "", ["Input", "Output"], rows)
    fewer = " Fewer of them may conflict too; raise --seconds to find out."
    yield conflict.explanation + fewer * (not conflict.minimal)
    if conflict.comparisons:
        yield _conditions(conflict.comparisons, space)
    if not conflict.complete:
        yield "The words have more parses than are shown, and those fail too."


def _conditions(comparisons: Iterable[Comparison], space: Space) -> Table:
    rows = [(comparison.demand(space), _printed(comparison)) for comparison in comparisons]
    return Table("conditions", "", ["Condition", _EVIDENCE], rows)


def _grammar(solution: "Solution") -> Iterator[Part]:
    if solution.strata:
        rows = enumerate(map(", ".join, solution.strata), 1)
        yield Table("ranking", "", [Column("Stratum", "d"), "Constraints"], rows)
    else:
        yield Table("weights", "", ["Constraint", Column("Weight", ".0f")], solution.values.items())
    if not solution.bias:
        return
    lines = [classification(solution.bias)]
    for number, others in solution.ties.items():
        sets = some([f"{{{', '.join(names)}}}" for names in others], 3, " or ")
        lines.append(f"Stratum {number} was a tie: {sets} would free as much markedness.")
    if solution.problem.ambiguous and (len(solution.analyses) > 1 or not solution.complete):
        found = counted(len(solution.analyses), "analysis", "analyses")
        rest = "" if solution.complete else " tried; for more, raise --analyses"
        lines.append(f"These parses give the most restrictive ranking of the {found}{rest}.")
    yield "\n".join(lines)


def _evidence(analysis: Analysis) -> Iterator[Part]:
    if hidden := [parse for parse in analysis.parses if parse.parse != parse.output]:
        rows = [(input, form, parse.removeprefix(form + ARROW)) for input, form, parse in hidden]
        yield Table("parses", "", ["Input", "Output", "Assumed parse"], rows)
    slow = analysis.problem.space == Space.RANKINGS and analysis.entailments.laborious
    if slow:
        yield "The ranking arguments take a while to work out; to see them, add --show arguments."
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


def _printed(pair: Comparison) -> str:
    if pair.input and pair.winner and pair.loser:
        input, (winner, loser) = indexed(pair.input, [pair.winner, pair.loser])
        pair = replace(pair, input=input, winner=winner, loser=loser)
    return str(pair)


def _sufficient(solution: "Solution") -> Iterator[Part]:
    if solution.problem.grammar.pruned:
        yield "GEN is infinite; to learn whether a constraint is needed, use --without NAME."
        return
    if solution.sufficient is None:
        yield "Which constraints are needed was not decided in time; raise --seconds."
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
        lines.append("None of it can go, but another set may be smaller; raise --seconds to look.")
    elif not (others or complete):
        lines.append("Other sets may suffice too; raise --seconds to look.")
    yield "\n".join(lines)
    if others:
        title = f"Each of these suffices instead{'' if complete else ', and there may be more'}:"
        rows = [(len(names), ", ".join(names)) for names in others]
        yield Table("alternatives", title, [Column("Size", "d"), "Constraints"], rows)


def _analyses(solution: "Solution") -> Iterator[Part]:
    first, *others = solution.analyses
    if solution.complete and not others:
        yield "No other choice of parses works."
        return
    number = counted(len(solution.analyses), "analysis", "analyses")
    lines = [f"The parses above are one of {'' if solution.complete else 'at least '}{number}."]
    if solution.strata and not solution.required:
        lines.append(f"No ranking is {'' if solution.complete else 'known to be '}common to all.")
    yield "\n".join(lines)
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
