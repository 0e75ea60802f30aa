"""Factorial typology: every language that some ranking or positive weighting generates."""

import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from otk.analysis.limits import LANGUAGES, SECONDS, Clock
from otk.analysis.search.deciding import searcher
from otk.analysis.search.problem import Problem, ot_or_hg
from otk.analysis.solve.analyses import Analysis, described, ranking_values, stratified
from otk.analysis.typology.walk import TooWide, Walk
from otk.errors import OtkError
from otk.model.bounding import unbounded
from otk.model.data import Data, Datum
from otk.model.framework import Framework
from otk.model.grammar import Floats, Grammar, Ints, overt_form
from otk.model.language import Word
from otk.results import Displayable

if TYPE_CHECKING:
    import pandas

Item = TypeVar("Item")
TIE = " ~ "  # between candidates with the same marks, which win together


@dataclass(frozen=True, eq=False, repr=False)
class Member:
    """One language of a typology. `overt` names the overt language that it sounds like."""

    typology: "Typology"
    number: int
    name: str
    overt: str

    @property
    def winners(self) -> list[tuple[int, ...]]:
        """The optimal candidates of each tableau, numbered through the grammar."""
        return [self.typology.ties[first] for first in self.typology.table[self.number].tolist()]

    @property
    def outputs(self) -> list[str]:
        """The winner of each tableau."""
        return [self.typology.labels[first] for first in self.typology.table[self.number].tolist()]

    @property
    def values(self) -> dict[str, float]:
        """A ranking or weighting that generates it, from the highest value down."""
        names, values = self.typology.grammar.names, self.typology.rankings[self.number].tolist()
        return dict(sorted(zip(names, values, strict=True), key=lambda pair: -pair[1]))

    @property
    def grammar(self) -> Grammar:
        typology = self.typology
        bare = replace(typology.grammar, data=None)
        return bare.with_values(typology.rankings[self.number], typology.framework)

    @property
    def data(self) -> Data:
        """Its inputs and winners, hidden structure included."""
        grammar = self.typology.grammar
        rows = [
            Datum(grammar.tableaux[t].input, output, tableau=t)
            for t, tied in enumerate(self.winners)
            for output in dict.fromkeys(grammar.candidates[c] for c in tied)
        ]
        return Data(rows, self.name)

    def __repr__(self) -> str:
        return f"<{self.name}: {described(self.values, self.typology.framework)}>"


@dataclass(frozen=True, eq=False, repr=False)
class Typology(Displayable):
    """`table` has a row per language, in order, with the first optimal candidate of each tableau.

    `find_values` gives those languages their grammars, which can wait until they are wanted.
    """

    grammar: Grammar
    framework: Framework
    table: Ints
    find_values: Callable[[], Floats]

    @cached_property
    def rankings(self) -> Floats:
        """A grammar for each language, as (languages, constraints)."""
        return self.find_values()

    @cached_property
    def ties(self) -> dict[int, tuple[int, ...]]:
        """For each candidate in `table`, all those of its tableau with the same marks."""
        grammar, ties = self.grammar, {}
        for start, tableau, column in zip(
            grammar.starts, grammar.tableaux, self.table.T, strict=False
        ):
            for first in np.unique(column).tolist():
                same = np.flatnonzero((tableau.marks == grammar.marks[first]).all(axis=1))
                ties[first] = tuple((start + same).tolist())
        return ties

    @cached_property
    def labels(self) -> dict[int, str]:
        candidates = self.grammar.candidates
        return {first: TIE.join(candidates[c] for c in tied) for first, tied in self.ties.items()}

    @cached_property
    def languages(self) -> tuple[Member, ...]:
        """The languages, told apart by their hidden structure too."""
        names, overt = _names("lang", len(self.table)), list(self._overt)
        return tuple(
            Member(self, number, name, overt[sound])
            for number, (name, sound) in enumerate(zip(names, self._sounds, strict=True))
        )

    @cached_property
    def overt_languages(self) -> dict[str, Data]:
        """The languages as a learner hears them, by name. Forms that tie are equally frequent."""
        return {
            name: Data([datum for first in row.tolist() for datum in self._heard[first]], name)
            for name, row in self._overt.items()
        }

    @cached_property
    def hides_structure(self) -> bool:
        """Whether some winner is more than its overt form, or some languages sound alike."""
        return max(self._sounds) + 1 < len(self.table) or any(
            overt_form(label) != label for label in self.labels.values()
        )

    @cached_property
    def _heard(self) -> dict[int, tuple[Datum, ...]]:
        grammar, heard = self.grammar, {}
        for first, tied in self.ties.items():
            t = grammar.tableau_of(first)
            forms = sorted({overt_form(grammar.candidates[c]) for c in tied})
            heard[first] = tuple(Datum(grammar.tableaux[t].input, f, tableau=t) for f in forms)
        return heard

    @cached_property
    def _sounds(self) -> list[int]:
        """The number of each language's overt language."""
        forms, sounds = dict[tuple[Datum, ...], int](), dict[bytes, int]()
        form = np.zeros(len(self.grammar.candidates), np.int32)
        for first, data in self._heard.items():
            form[first] = forms.setdefault(data, len(forms))
        return [sounds.setdefault(row.tobytes(), len(sounds)) for row in form[self.table]]

    @cached_property
    def _overt(self) -> dict[str, Ints]:
        rows = self.table[np.unique(self._sounds, return_index=True)[1]]
        names = _names("overt" if self.hides_structure else "lang", len(rows))
        return dict(zip(names, rows, strict=True))

    def to_dict(self) -> dict[str, Any]:
        is_ot = self.framework == Framework.OT
        return {
            "framework": self.framework,
            "languages": len(self.table),
            "overt_languages": len(self._overt),
            "inputs": [tableau.input for tableau in self.grammar.tableaux],
            "members": [
                {
                    "name": language.name,
                    "overt": language.overt,
                    "values": (values := language.values),
                    "strata": stratified(values) if is_ot else None,
                    "outputs": language.outputs,
                }
                for language in self.languages
            ],
        }

    def to_frame(self) -> "pandas.DataFrame":
        """Return one row per language: its names, a grammar, and a column for each input."""
        import pandas

        inputs = [tableau.input for tableau in self.grammar.tableaux]
        rows = [
            (each.name, each.overt, described(each.values, self.framework), *each.outputs)
            for each in self.languages
        ]
        return pandas.DataFrame(rows, columns=["language", "overt", "grammar", *inputs])

    def __repr__(self) -> str:
        counts = f"{len(self.table):,} languages, {len(self._overt):,} overtly distinct"
        return f"<Typology ({self.framework}): {counts}>"


def typology(
    grammar: Grammar,
    *,
    framework: str | None = None,
    limit: int = LANGUAGES,
    seconds: float = SECONDS,
) -> Typology:
    """List the languages of all total rankings ("ot") or all positive weightings ("hg").

    Fixed rankings are honoured. Beyond `limit` languages or `seconds`, this raises `OtkError`.
    """
    chosen, clock = ot_or_hg(grammar, framework), Clock(seconds)
    if limit < 1:
        raise OtkError(f"the limit is {limit} languages; it must be at least 1.")
    with suppress(TooWide):
        # Every OT language is an HG language too, so too many of these spare a long search.
        walk = Walk(grammar, clock)
        found = np.array(_at_most(walk.languages(), limit))
        if chosen == Framework.OT:
            table = found[np.lexsort(found.T[::-1])]
            return Typology(grammar, chosen, table, lambda: ranking_values(walk.strata(table)))
    # To a word that may sound like anything, each analysis is a language.
    words = [
        Word(tableau.input, "", 1, tuple((start + unbounded(tableau.marks)).tolist()), (t,))
        for t, (start, tableau) in enumerate(zip(grammar.starts, grammar.tableaux, strict=False))
    ]
    problem = Problem(grammar, words)
    choices = {
        tuple(profile.parses[0] for profile in problem.chosen(choice)): choice
        for choice in _at_most(searcher(problem, chosen, clock).solutions(), limit)
    }
    order = sorted(choices)

    def find_values() -> Floats:
        return np.array([Analysis(problem, choices[row], chosen).rankings for row in order])

    return Typology(grammar, chosen, np.array(order), find_values)


def _at_most(languages: Iterable[Item], limit: int) -> list[Item]:
    found = list(islice(languages, min(limit + 1, sys.maxsize)))
    if len(found) > limit:
        raise OtkError(
            f"there are more than {limit:,} languages; raise --limit, fix some rankings, or use "
            "fewer inputs or constraints."
        )
    return found


def _names(stem: str, count: int) -> list[str]:
    return [f"{stem}{number:0{len(str(count))}}" for number in range(1, count + 1)]
