"""Tableaux, and results as documents."""

import logging
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Unpack

from otk.api.keywords import keywords
from otk.api.loading import DataLike, GrammarLike, LoadingKeywords, Reading, Texts, Values, load
from otk.api.reading import require_words
from otk.errors import OtkError
from otk.files import DOCUMENTS, AnyPath, check_suffix
from otk.formats.render import plots
from otk.formats.render.derivations import derivations
from otk.formats.render.documents import save, write_table
from otk.formats.render.drawing import Drawing, Style, contrasts, tableaux
from otk.formats.render.notebook import to_html
from otk.model.data import Data
from otk.model.framework import Framework
from otk.model.grammar import Grammar
from otk.serial.steps import SerialGrammar

if TYPE_CHECKING:
    from otk.analysis.solve.solution import Solution

__all__ = ["Drawing", "draw", "plots", "to_html", "write_handout", "write_table"]


class DrawKeywords(LoadingKeywords, total=False):
    input: Texts
    constraints: Texts
    candidates: int | Texts | None
    all: bool
    comparative: bool
    combination: bool
    numbers: bool
    annotate: bool
    slashes: bool


@keywords(Style, Values, Reading)
def draw(
    grammar: GrammarLike,
    data: DataLike = None,
    *,
    framework: str | None = None,
    arguments: bool = False,
    **options: Unpack[DrawKeywords],
) -> Drawing:
    """Lay out a grammar's tableaux under its values, without noise.

    The options are those of `otk tableau`: `ranking` or `initial` gives other values; `input`,
    `constraints` and `candidates` choose what to show; `comparative`, `combination`, `numbers`,
    `annotate`, `slashes` and `all` say how. With `arguments`, otk finds the rankings that the data
    require, and draws a small tableau for each. A serial theory gets a tableau for each step.
    """
    given: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
    style = Style.among(given)
    loaded, attested = load(grammar, data, framework=framework, serial=True, **given)
    require_words(loaded)
    loaded = loaded.with_values(loaded.rankings, framework)
    if isinstance(loaded, SerialGrammar):
        if arguments:
            raise OtkError(
                "in a serial theory, ranking arguments hold only for whole derivations; "
                "otk solve lists them, and --comparative draws each step with W and L."
            )
        return derivations(loaded.derivations, attested, style)
    if not arguments:
        return tableaux(loaded, attested, style)
    if style.input or style.candidates or given.keys() & Values.declared().keys():
        raise OtkError("ranking arguments choose their own ranking, inputs and candidates.")
    return _arguments(loaded, attested, style)


def write_handout(solution: "Solution", path: AnyPath) -> None:
    """Save a solution's ranking, Hasse diagram, arguments and tableaux as one document.

    `path` ends in .docx, .tex or .html. Weights have no diagram, and where there is no grammar
    the handout says why.
    """
    from otk.formats.render import handout

    check_suffix(path, DOCUMENTS)
    drawn = draw(solution.grammar).tables if solution.grammar else ()
    save(handout.pieces(solution, drawn), path)


def _arguments(grammar: Grammar, data: Data | None, style: Style) -> Drawing:
    from otk.api.analysis import solve

    if grammar.framework != Framework.OT:
        raise OtkError("ranking arguments are for a ranking, not weights; add --framework ot.")
    solution = solve(grammar, data)
    if solution.grammar is None:
        raise OtkError("no ranking generates these data; otk solve shows why.")
    pairs = []
    for argument in solution.arguments:
        for pair in argument.evidence:
            if pair.winner_number is not None and pair.loser_number is not None:
                # Its title claims only the part of the argument that this pair shows.
                below = tuple(n for n, more in pair.differences if more < 0 and n in argument.below)
                claim = replace(argument, below=below or argument.below)
                pairs.append((str(claim), pair.winner_number, pair.loser_number))
    if not pairs:
        raise OtkError("these data require no ranking, so there is no argument to draw.")
    if any(parse.parse != parse.output for parse in solution.parses):
        logging.getLogger("otk").info(
            "These arguments assume the parses shown; otk solve --analyses 10 looks for others."
        )
    return contrasts(solution.grammar, pairs, style)
