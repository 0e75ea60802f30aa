"""`otk solve`."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import otk
from otk.analysis.limits import ANALYSES, SECONDS
from otk.errors import OtkError
from otk.files import PICTURES, check_outputs, check_suffix
from otk.model.framework import Framework
from otk.results import counted
from otk.scripts.console import note, say, show, show_json, show_table
from otk.scripts.options import (
    AsJson,
    DataFile,
    GrammarFile,
    Seconds,
    Theory,
    check_savable,
    load,
    save,
)

if TYPE_CHECKING:
    from otk.analysis.ercs.comparisons import Comparison
    from otk.analysis.solve.conflicts import Conflict

GRAMMARS = {Framework.OT: "ranking", Framework.HG: "positive weighting"}
_TOGETHER = {
    True: "All can go at once.",
    False: "Any one can go, but not all at once.",
    None: "Any one can go.",
}


def solve(
    grammar: GrammarFile,
    data: DataFile = None,
    framework: Theory = None,
    analyses: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help="Count and list the ways to parse the words, up to N of them.",
        ),
    ] = None,
    seconds: Seconds = SECONDS,
    output: Annotated[Path | None, typer.Option(metavar="FILE", help="Save the grammar.")] = None,
    plot: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Draw the required rankings: .png, .svg or .pdf."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Find a ranking or weighting that generates the data, or show why there is none."""
    from otk.analysis.search.problem import ot_or_hg
    from otk.formats.render import plots

    check_outputs([output, plot], grammar, data)
    if plot:
        check_suffix(plot, PICTURES)
    loaded, attested = load(grammar, data)
    check_savable(loaded, output)
    if plot and ot_or_hg(loaded, framework) != Framework.OT:
        raise OtkError("a Hasse diagram shows rankings, not weights; add --framework ot.")
    limit = ANALYSES if analyses is None else analyses
    solution = otk.solve(loaded, attested, framework=framework, analyses=limit, seconds=seconds)
    if solution.grammar:
        save(solution.grammar, output)
        if plot:
            plots.hasse(solution, plot)
    elif output or plot:
        note("There is no grammar, so no file was written.")

    if as_json:
        show_json(solution.to_dict(analyses is not None))
    elif solution.conflict:
        _show_conflict(solution.conflict, solution.framework)
    else:
        _show_grammar(solution)
        _show_unneeded(solution)
        if analyses:
            _show_analyses(solution)
        elif _ambiguous(solution):
            show(f"\nOther parses may work too; to find out, add --analyses {ANALYSES}.")


def _table(header: list[str], rows: Iterable[Iterable[object]], align: str = "") -> None:
    show()
    show_table(header, rows, align)


def _show_comparisons(comparisons: "Iterable[Comparison]", framework: Framework) -> None:
    rows = [(c.demand(framework), c) for c in comparisons]
    _table(["Condition", "Evidence (winner ~ loser)"], rows)


def _show_conflict(conflict: "Conflict", framework: Framework) -> None:
    show(f"Not solvable: no {GRAMMARS[framework]} generates these data.")
    _table(["Input", "Output"], [(word.input or "", word.output) for word in conflict.words])
    show(f"\n{conflict.explanation}")
    if not conflict.minimal:
        show("Fewer of them may conflict too; raise --seconds to find out.")
    if conflict.comparisons:
        _show_comparisons(conflict.comparisons, framework)
    if not conflict.complete:
        show("\nThe words have more parses than are shown, and those fail too.")


def _show_grammar(solution: "otk.Solution") -> None:
    words = solution.problem.words
    show(f"Solvable: this {GRAMMARS[solution.framework]} generates {counted(len(words), 'word')}.")
    if solution.framework == Framework.OT:
        strata = enumerate(map(", ".join, solution.strata), 1)
        _table(["Stratum", "Constraints"], strata, "r")
    else:
        weights = [(name, f"{weight:.0f}") for name, weight in solution.values.items()]
        _table(["Constraint", "Weight"], weights, "lr")
    if hidden := [parse for parse in solution.parses if parse.parse != parse.output]:
        _table(["Input", "Output", "Assumed parse"], [(*p[:2], _structure(*p[1:])) for p in hidden])
    if solution.arguments:
        rows = [
            ("" if n else argument, comparison)
            for argument in solution.arguments
            for n, comparison in enumerate(argument.evidence)
        ]
        _table(["Ranking argument", "Evidence (winner ~ loser)"], rows)
    elif solution.conditions:
        _show_comparisons(solution.conditions, solution.framework)
    elif solution.conditions is None:
        show("\nThe conditions on the weights are too many to list.")
    else:
        show(f"\nEvery {GRAMMARS[solution.framework]} does as well.")


def _structure(output: str, parse: str) -> str:
    from otk.model.grammar import ARROW

    return parse.removeprefix(output + ARROW)


def _show_unneeded(solution: "otk.Solution") -> None:
    if solution.unneeded is None:
        show("\nWhich constraints are needed was not decided in time; raise --seconds.")
    elif not solution.unneeded:
        show("\nEvery constraint is needed.")
    else:
        parses = ", though the parses may then differ" if _ambiguous(solution) else ""
        say(f"\nNot needed{parses}: {', '.join(solution.unneeded)}.")
        if len(solution.unneeded) > 1:
            show(_TOGETHER[solution.unneeded_together])


def _ambiguous(solution: "otk.Solution") -> bool:
    return any(len(word.parses) > 1 for word in solution.problem.words)


def _show_analyses(solution: "otk.Solution") -> None:
    from otk.analysis.solve.analyses import described

    first, *others = solution.analyses
    if solution.complete and not others:
        show("\nNo other choice of parses works.")
        return
    number = counted(len(solution.analyses), "analysis", "analyses")
    show(f"\nThe parses above are one of {'' if solution.complete else 'at least '}{number}.")
    if solution.framework == Framework.OT:
        none = f"No ranking is {'' if solution.complete else 'known to be '}common to them all."
        show("All of them require:" if solution.required else none)
        for argument in solution.required:
            say(f"  {argument}")
    for n, analysis in enumerate(solution.analyses, 1):
        say(f"\nAnalysis {n}: {described(analysis.grammar.values, solution.framework)}")
        for argument in solution.extra(analysis):
            say(f"  also needs {argument}")
        for parse, usual in zip(analysis.parses, first.parses, strict=True):
            if parse != usual:
                say(f"  {parse.input}: {parse.parse}")
