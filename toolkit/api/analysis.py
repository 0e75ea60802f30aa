"""Exact answers: solving and typologies."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, Unpack, overload

from otk.analysis.options import Listing, Question, Solving
from otk.analysis.solve import solution
from otk.analysis.solve.solution import Solution
from otk.analysis.solve.solvability import Solvability, solve_each
from otk.analysis.typology import bounding, listing
from otk.analysis.typology.bounding import Bounding
from otk.analysis.typology.languages import Typology
from otk.api.keywords import keywords
from otk.api.languages import Languages, gather
from otk.api.loading import (
    GrammarLike,
    LoadingKeywords,
    Reading,
    ReadingKeywords,
    Texts,
    Values,
    load,
)
from otk.model.data import Data
from otk.model.framework import Framework
from otk.model.grammar import Grammar
from otk.results import Progress
from otk.serial import solving as serial_solving
from otk.serial import typology as serial_typology
from otk.serial.steps import SerialGrammar

solution.solve.register(SerialGrammar, serial_solving.solve)
listing.typology.register(SerialGrammar, serial_typology.typology)


class BoundedKeywords(ReadingKeywords, total=False):
    framework: str | None
    seconds: float


class TypologyKeywords(BoundedKeywords, LoadingKeywords, total=False):
    limit: int
    t_order: bool
    overt: bool


class SolveKeywords(BoundedKeywords, LoadingKeywords, total=False):
    negative: bool
    method: str
    faithfulness: Texts
    gap: float | None
    analyses: int | None


@overload
def solve(
    grammar: GrammarLike, data: Data | Grammar | None = None, **options: Unpack[SolveKeywords]
) -> Solution: ...
@overload
def solve(
    grammar: GrammarLike,
    data: Languages,
    *,
    progress: Progress | None = None,
    **options: Unpack[SolveKeywords],
) -> Solution | Solvability: ...
@keywords(Solving, Values, Reading)
def solve(
    grammar: GrammarLike,
    data: Any = None,
    *,
    progress: Progress | None = None,
    **options: Unpack[SolveKeywords],
) -> Solution | Solvability:
    """Find a total ranking, or with `framework="hg"` positive weights, that generate the data.

    Every optimal candidate of every word must be one of its parses, and the fixed rankings must
    hold. A question that is still open after `seconds` raises `OtkError`.
    With `initial` or `ranking`, the result's `given` says whether those values generate the data.

    If `data` is a folder, a list of files, a dict of `Data` or a `Typology`, the result is a
    `Solvability`, with an answer for each language. `progress` is then called with the number
    done and the total.
    """
    asked = Solving.among(options)
    reading, loaded, valued = _opened(grammar, options)
    if not is_several(data):
        joined = reading.join(loaded, data)
        reading.check_met()
        return solution.solve(*joined, asked, valued)
    sources = gather(data, [loaded.source])

    def languages() -> Iterator[tuple[str, Grammar, Data | None]]:
        bare = replace(loaded, data=None)  # so that it is said only once that they give way
        for done, (name, source) in enumerate(sources, 1):
            yield name, *reading.join(loaded if done == 1 else bare, source)
            if progress:
                progress(done, len(sources))
        reading.check_met()

    return solve_each(languages(), asked.space(loaded), asked, valued)


def _opened(
    source: GrammarLike, options: Mapping[str, Any]
) -> tuple[Reading, Grammar, Grammar | None]:
    """Open a grammar, and a copy with the values given, if any. These decide its framework."""
    reading, values = Reading.among(options), Values.among(options)
    grammar = reading.grammar(source, serial=True)
    if values.initial is None and values.ranking is None:
        return reading, grammar, None
    grammar = replace(grammar, framework=Framework.OT) if values.ranking else grammar
    given = {"initial": values.initial, "ranking": values.ranking, "without": reading.without}
    valued = load(
        replace(grammar, data=None), None, **given, encoding=reading.encoding, serial=True
    )[0]
    return reading, replace(grammar, framework=valued.framework), valued


def is_several(data: object) -> bool:
    """Tell whether this stands for a collection of languages, even one with a single member."""
    if isinstance(data, str | PathLike):
        return Path(data).is_dir()
    return isinstance(data, Typology | Mapping | list | tuple | Iterator)


@keywords(Listing, Values, Reading)
def typology(grammar: GrammarLike, **options: Unpack[TypologyKeywords]) -> Typology:
    """List the languages of all total rankings, or with `framework="hg"` all positive weightings.

    Fixed rankings are honoured. With `t_order`, the result shows the implications among winners,
    or with `overt` among their overt forms. Beyond `limit` languages or `seconds`, this raises
    `OtkError`. With `initial` or `ranking`, the result's `given` names the language they yield.
    """
    asked = Listing.among(options)
    asked = replace(asked, t_order=asked.t_order or asked.overt)
    reading, loaded, valued = _opened(grammar, options)
    reading.check_met()
    return listing.typology(reading.join(loaded, None)[0], asked, valued)


@keywords(Question, Reading)
def bounded(grammar: GrammarLike, **options: Unpack[BoundedKeywords]) -> Bounding:
    """List the candidates that never win, whether one rival bounds them or several together."""
    loaded, data = Reading.among(options).load(grammar)
    return bounding.bounded(replace(loaded, data=data), Question.among(options))


@keywords(Question, Reading)
def without_bounded(grammar: GrammarLike, **options: Unpack[BoundedKeywords]) -> Grammar:
    """Return the grammar with only the candidates that can win, and any that its data attest.

    Unless a `framework` is named, those that can win in either OT or HG stay.
    """
    return bounded(grammar, **options).removed()
