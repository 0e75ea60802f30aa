"""The languages of a typology, and what is known of each."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from otk.analysis.given import Given, outputs
from otk.analysis.limits import LimitReached
from otk.analysis.options import Listing
from otk.analysis.solve.analyses import described, stratified
from otk.analysis.typology import implications
from otk.model.data import Data, Datum
from otk.model.framework import Framework
from otk.model.grammar import Floats, Grammar, Ints, overt_form
from otk.notation import indexed
from otk.results import (
    Column,
    Part,
    Presentable,
    Table,
    advised,
    counted,
    listed,
    paragraph,
    tables_in,
)

if TYPE_CHECKING:
    import pandas

TIE = " ~ "  # between candidates with the same marks, which win together
_RANKINGS = Column("Rankings", ",")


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
    def rankings(self) -> int | None:
        """Its R-volume: how many total rankings generate it. None if they could not be counted."""
        return self.typology.volumes[self.number] if self.typology.volumes else None

    @property
    def values(self) -> dict[str, float]:
        """A ranking or weighting that generates it, from the highest value down."""
        names, values = self.typology.grammar.names, self.typology.values[self.number].tolist()
        return dict(sorted(zip(names, values, strict=True), key=lambda pair: -pair[1]))

    @property
    def grammar(self) -> Grammar:
        """The grammar with those values."""
        typology = self.typology
        bare = replace(typology.grammar, data=None)
        return bare.with_values(typology.values[self.number], typology.framework)

    @property
    def data(self) -> Data:
        """Its inputs and winners, hidden structure included."""
        grammar = self.typology.outcomes
        rows = [
            Datum(grammar.tableaux[t].input, output, tableau=t)
            for t, tied in enumerate(self.winners)
            for output in dict.fromkeys(grammar.candidates[c] for c in tied)
        ]
        return Data(rows, self.name)

    def __repr__(self) -> str:
        return f"<{self.name}: {self.typology.described(self.values)}>"


@dataclass(frozen=True, eq=False, repr=False)
class Typology(Presentable):
    """All the `languages` that a set of constraints can generate.

    `table` has a row per language, in order, with the first optimal candidate of each tableau.
    Their grammars and their numbers of rankings can wait until they are wanted.
    """

    grammar: Grammar
    asked: Listing
    table: Ints
    find_values: Callable[[], Floats]
    find_volumes: Callable[[], dict[tuple[int, ...], int]]
    proposal: Given | None = None
    yielded: frozenset[tuple[int, ...]] = frozenset()  # the rows that the proposal can give

    TIED: ClassVar[str] = "Candidates joined by ~ have the same marks, and so win together."

    @cached_property
    def framework(self) -> Framework:
        return self.asked.space(self.grammar).framework

    @property
    def outcomes(self) -> Grammar:
        """The tableaux whose candidates `table` numbers."""
        return self.grammar

    @cached_property
    def inputs(self) -> list[str]:
        return [tableau.input for tableau in self.outcomes.tableaux]

    def described(self, values: dict[str, float]) -> str:
        return described(values, self.framework)

    @cached_property
    def values(self) -> Floats:
        """A grammar for each language, as (languages, constraints)."""
        return self.find_values()

    @cached_property
    def volumes(self) -> list[int] | None:
        """Each language's number of total rankings, which is 0 if only weights generate it."""
        with suppress(LimitReached):
            counts = self.find_volumes()
            return [counts.get(tuple(row), 0) for row in self.table.tolist()]
        return None

    @property
    def t_order(self) -> tuple[implications.Implication, ...]:
        """Every implication from one input-output pair to another."""
        return self.order.implications

    @cached_property
    def order(self) -> implications.TOrder:
        heard = {n: TIE.join(datum.output for datum in data) for n, data in self._heard.items()}
        forms = heard if self.asked.overt else self.labels
        return implications.t_order(self.table, self.inputs, forms)

    @cached_property
    def given(self) -> dict[str, Any] | None:
        """The `languages` that `initial` or `ranking` can yield, and any `undecided` inputs."""
        if self.proposal is None:
            return None
        rows = zip(self.languages, self.table.tolist(), strict=True)
        return self.proposal.to_dict() | {
            "languages": [language.name for language, row in rows if tuple(row) in self.yielded],
            "undecided": list(compress(self.inputs, self.left_open(self.proposal.grammar))),
        }

    def left_open(self, valued: Grammar) -> list[bool]:
        """Tell for each input whether these values fail to decide its winner."""
        best = (valued.marks[outputs(valued, t)] for t in range(len(self.inputs)))
        return [(marks != marks[0]).any() for marks in best]

    @cached_property
    def ties(self) -> dict[int, tuple[int, ...]]:
        """For each candidate in `table`, all those of its tableau with the same marks."""
        grammar, ties = self.outcomes, {}
        for t, column in enumerate(self.table.T):
            for first in np.unique(column).tolist():
                same = (grammar.tableaux[t].marks == grammar.marks[first]).all(axis=1)
                ties[first] = tuple((grammar.starts[t] + np.flatnonzero(same)).tolist())
        return ties

    @cached_property
    def labels(self) -> dict[int, str]:
        forms = self.outcomes.candidates
        return {n: TIE.join(dict.fromkeys(forms[c] for c in self.ties[n])) for n in self.ties}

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
        return self._sound_alike or any(
            overt_form(label) != label for label in self.labels.values()
        )

    @cached_property
    def _heard(self) -> dict[int, tuple[Datum, ...]]:
        grammar, heard = self.outcomes, {}
        for first, tied in self.ties.items():
            t = grammar.tableau_of(first)
            forms = sorted({overt_form(grammar.candidates[c]) for c in tied})
            heard[first] = tuple(Datum(grammar.tableaux[t].input, f, tableau=t) for f in forms)
        return heard

    @property
    def _sound_alike(self) -> bool:
        return max(self._sounds) + 1 < len(self.table)

    @cached_property
    def _sounds(self) -> list[int]:
        """The number of each language's overt language."""
        forms, sounds = dict[tuple[Datum, ...], int](), dict[bytes, int]()
        form = np.zeros(len(self.outcomes.candidates), np.int32)
        for first, data in self._heard.items():
            form[first] = forms.setdefault(data, len(forms))
        return [sounds.setdefault(row.tobytes(), len(sounds)) for row in form[self.table]]

    @cached_property
    def _overt(self) -> dict[str, Ints]:
        rows = self.table[np.unique(self._sounds, return_index=True)[1]]
        names = _names("overt" if self.hides_structure else "lang", len(rows))
        return dict(zip(names, rows, strict=True))

    def provisos(self) -> tuple[str, ...]:
        return self.grammar.provisos

    def parts(self) -> Iterator[Part]:
        yield paragraph(_summary(self))
        if self.proposal and self.given:
            names, undecided = self.given["languages"], self.given["undecided"]
            named = "one of " * (len(names) > 1) + listed(names, 10) or "none of these languages"
            lines = [f"The {self.proposal.noun} that you gave yields {named}."]
            lines += [f"It leaves the winner open for {listed(undecided, 10)}."] * bool(undecided)
            yield " ".join([*lines, *self.proposal.caveats()])
        languages, aside = self.languages, self.asked.t_order
        if aside:
            title = f"The t-order has {counted(len(self.t_order), 'implication')}."
            header = ["If this input", "has this output", "then this input", "has that output"]
            yield Table("t-order", title, header, self.t_order)
        titles = ["Language", "Overt"][: 1 + self._sound_alike]
        inputs, printed = _printed(self)
        cells = ((each, map(dict.get, printed, each.outputs)) for each in languages)
        grid = ((*(m.name, m.overt)[: len(titles)], m.rankings, *own) for m, own in cells)
        yield Table("grid", "", [*titles, _RANKINGS, *inputs], grid, detail=aside)
        grammars = ((each.name, self.described(each.values)) for each in languages)
        yield Table(
            "grammars",
            "One grammar for each language; others may yield it too:",
            ["Language", "Grammar"],
            grammars,
            detail=aside,
        )
        winners = (
            (each.name, *pair)
            for each in languages
            for pair in zip(self.inputs, each.outputs, strict=True)
        )
        yield Table("winners", "", ["Language", "Input", "Winner"], winners, detail=True)
        title = "The share of all rankings that generate each language, as a learner hears it:"
        columns = [Column("Language"), Column("Analyses", ","), _RANKINGS, Column("Share", ".4%")]
        yield Table("volumes", title, columns, lambda: _volumes(self), detail=True)

    def to_dict(self) -> dict[str, Any]:
        """Return what `--json` prints: totals, the languages as `members`, and any `t_order`."""
        is_ot = self.framework == Framework.OT
        answer = {
            "framework": self.framework,
            "languages": len(self.table),
            "overt_languages": len(self._overt),
            "rankings": self.volumes and sum(self.volumes),
            "inputs": self.inputs,
            "given": self.given,
            "members": [
                {
                    "name": language.name,
                    "overt": language.overt,
                    "values": (values := language.values),
                    "strata": stratified(values) if is_ot else None,
                    "outputs": language.outputs,
                    "rankings": language.rankings,
                }
                for language in self.languages
            ],
        }
        if self.asked.t_order:
            answer["t_order"] = [implication._asdict() for implication in self.t_order]
        return answer

    def to_frame(self, table: str | None = None) -> "pandas.DataFrame":
        """Return the table of this name, or else each language's names, grammar and winners."""
        import pandas

        if table == "grid":  # the inputs keep their spelling
            (grid,) = tables_in(list(self.parts()), [table])
            keys = [column.key for column in grid.columns[: -len(self.inputs)]]
            return pandas.DataFrame(grid.rows, columns=[*keys, *self.inputs])
        if table:
            return super().to_frame(table)
        rows = [
            (each.name, each.overt, self.described(each.values), *each.outputs)
            for each in self.languages
        ]
        return pandas.DataFrame(rows, columns=["language", "overt", "grammar", *self.inputs])

    def __repr__(self) -> str:
        counts = f"{len(self.table):,} languages, {len(self._overt):,} overtly distinct"
        return f"<Typology ({self.framework}): {counts}>"


def _names(stem: str, count: int) -> list[str]:
    return [f"{stem}{number:0{len(str(count))}}" for number in range(1, count + 1)]


def _printed(typology: Typology) -> tuple[list[str], list[dict[str, str]]]:
    """Return each input as a journal prints it, and the same for each of its winners."""
    inputs, printed = [], []
    columns = zip(*(each.outputs for each in typology.languages), strict=True)
    for input, column in zip(typology.inputs, columns, strict=False):
        tied = {label: label.split(TIE) for label in set(column)}
        forms = list({form for own in tied.values() for form in own})
        shown, texts = indexed(input, forms)
        text = dict(zip(forms, texts, strict=True))
        inputs.append(shown)
        printed.append({label: TIE.join(text[f] for f in own) for label, own in tied.items()})
    return inputs, printed


def _summary(typology: Typology) -> Iterator[str]:
    total = f"{counted(len(typology.table), 'language')} under {typology.framework.upper()}"
    heard = len({each.overt for each in typology.languages})
    yield total + f"; {heard:,} differ in their overt forms" * (heard < len(typology.table)) + "."
    yield _shares(typology)
    if any(label != typology.outcomes.candidates[n] for n, label in typology.labels.items()):
        yield typology.TIED


def _shares(typology: Typology) -> str:
    if not typology.volumes:
        return advised("Their rankings could not be counted in time.", "raise --seconds.")
    allowed = " that obey the fixed ones" * bool(typology.grammar.fixed_rankings)
    rankings = f"{counted(sum(typology.volumes), 'total ranking')}{allowed}"
    if typology.framework == Framework.OT:
        return f"They share the {rankings}."
    return f"Under OT, {sum(map(bool, typology.volumes)):,} of them share the {rankings}."


def _volumes(typology: Typology) -> Iterator[tuple[object, ...]]:
    sizes, rankings = Counter(each.overt for each in typology.languages), Counter[str]()
    for each in typology.languages:
        rankings[each.overt] += each.rankings or 0
    total = rankings.total()
    for name, number in rankings.most_common():
        yield name, sizes[name], *((number, number / total) if total else (None, None))
