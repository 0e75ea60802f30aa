"""Opening a grammar and joining it with data, under the options that all commands share."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, TypedDict

from otk import formats
from otk.api.catalogue import source_of
from otk.api.lexicons import with_inputs, with_lexicon
from otk.choices import Choice
from otk.errors import OtkError
from otk.files import AnyPath
from otk.formats import choosing
from otk.formats.hints import PANEL, Hints
from otk.formats.source import Contents, is_readable
from otk.model import values
from otk.model.data import Data
from otk.model.grammar import Grammar
from otk.model.letters import composed
from otk.model.strings import LEFT_OUT
from otk.options import FILE, SWITCH, anything, choice, option, texts

if TYPE_CHECKING:
    import pandas

    from otk.theory.theory import Theory

GrammarLike: TypeAlias = "Grammar | Theory | AnyPath | pandas.DataFrame"
DataLike: TypeAlias = "Data | Grammar | AnyPath | pandas.DataFrame | None"
Texts: TypeAlias = str | Iterable[str]

_log = logging.getLogger("otk")


class Match(Choice):
    WHOLE = "whole"
    SUBSTRING = "substring"


class HintKeywords(TypedDict, total=False):
    columns: Texts | Mapping[str, str]
    ignore: Texts
    frequency: str | None
    keep: Texts
    minus: str | None
    decimal: str | None
    sheet: str | None
    object: str | None
    encoding: str | None
    without: Texts


class ReadingKeywords(HintKeywords, total=False):
    match: str
    words_only: bool
    apriori: AnyPath | None
    fixed: Texts
    lexicon: "AnyPath | Grammar | Mapping[str, Any] | Iterable[Any] | pandas.DataFrame | None"


@dataclass(frozen=True)
class Reading(Hints):
    """The options of every function and command that takes a grammar."""

    match: str = option(
        Match.WHOLE,
        "With substring, a datum may be any piece of a candidate, as in Praat.",
        choice(Match),
        PANEL,
    )
    words_only: bool = option(
        False, "If DATA has tableaux of its own, take only its attested forms.", SWITCH, PANEL
    )
    apriori: Path | None = option(None, "OTSoft's table of a priori rankings.", FILE, PANEL)
    fixed: tuple[str, ...] = option(
        (), 'A ranking that must hold, as in "A >> B". May be repeated.', texts("RANKING"), PANEL
    )
    lexicon: Any = option(
        None,
        "The possible underlying forms of each morpheme, for the learner to choose from.",
        anything(Path, "FILE"),
        PANEL,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in self.declared().keys() - {"lexicon"}:  # which may be a file's name
            if type(given := getattr(self, name)) is str:
                vars(self)[name] = composed(given)
            elif isinstance(given, tuple):
                vars(self)[name] = tuple(map(composed, given))

    def check_met(self) -> None:
        super().check_met()
        choosing.check_met(self)

    def load(
        self, grammar: GrammarLike, data: DataLike = None, serial: bool = False
    ) -> tuple[Grammar, Data | None]:
        """Return the grammar and the data that go with it: its own, if no others are given."""
        loaded = self.join(self.grammar(grammar, serial), data)
        self.check_met()
        return loaded

    def grammar(self, source: GrammarLike, serial: bool = False) -> Grammar:
        """Open a grammar, to `join` with one set of data or with many. It may be `serial`."""
        content = self.open(source)
        if not isinstance(content, Grammar):
            cause = "reads as data, not a grammar. Are the files swapped? The grammar comes first."
            raise OtkError(
                cause if content.source else f"the first argument {cause}", content.source
            )
        if not serial:
            content.require_tableaux()
        if self.apriori:
            content = formats.with_apriori(content, self.apriori, self)
        if self.lexicon is not None:
            content = with_lexicon(content, self.lexicon, self, self.open)
        pairs = [pair for ranking in self.fixed for pair in values.dominations(content, ranking)]
        return content.with_a_priori(pairs) if pairs else content

    def join(self, grammar: Grammar, data: DataLike) -> tuple[Grammar, Data | None]:
        """Values come from the grammar, and tableaux from the data, if they have their own."""
        content = grammar.data if data is None else self.open(data, grammar)
        attested = content.data if isinstance(content, Grammar) else content
        if data is not None and grammar.data not in (None, attested):
            _log.info(f"The frequencies in {grammar.source or 'the grammar'} give way to the data.")
            grammar = replace(grammar, data=None)
        if isinstance(content, Grammar) and not self.words_only:
            for each in grammar, content:
                each.require_tableaux()
            grammar = _with_tableaux(*self.reduced(grammar, content))
        else:
            (grammar,) = self.reduced(grammar)
            if isinstance(content, Grammar) and attested is None:
                raise OtkError("holds tableaux, but no attested forms to take.", content.source)
        if attested is None:
            return grammar, None
        require_words(grammar)
        if self.match == Match.SUBSTRING:
            attested = replace(attested, substring=True)
        grammar = with_inputs(grammar, attested, self.lexicon is not None)
        return grammar.facing(attested), attested

    def open(self, source: object, beside: Grammar | None = None) -> Grammar | Data:
        """Return what a path or a data frame holds. An object stands for itself."""
        if isinstance(source, Grammar | Data):
            return choosing.with_data(source, self)
        if is_readable(source):
            return self.recognise(source, beside).content
        from otk.serial.theories import grammar_of
        from otk.theory.theory import Theory  # late, as it is slow to import

        if isinstance(source, Theory):
            return grammar_of(source, self.without)
        raise OtkError(
            f"cannot use a {type(source).__name__} here; give a file's name, a data frame, "
            "an otk.Grammar or otk.Data."
        )

    def recognise(self, source: Any, beside: Grammar | None = None) -> Contents:
        """Read a file or a data frame. Only a theory can find the rivals that `without` frees."""
        found = formats.recognise(source_of(source, self), beside)
        grammar = found.content
        if isinstance(grammar, Grammar) and grammar.pruned and found.format != "theory":
            for name in self.without:
                held: Sequence[int] = ()
                with suppress(OtkError):  # it may have been saved without this one
                    held = values.named(grammar, name)
                if held:
                    raise OtkError(
                        f'holds only the candidates that can win with "{name}", and others may '
                        "win without it; give the theory that it was made from.",
                        grammar.source,
                    )
        return replace(found, content=choosing.with_data(found.content, self))

    def reduced(self, *grammars: Grammar) -> list[Grammar]:
        """Leave out the constraints in `without`. A grammar saved without one may lack it."""
        gone = set()
        for name in self.without:
            wide = max(grammars, key=lambda grammar: len(grammar.names))
            gone |= {wide.names[k] for k in values.named(wide, name)}
        return [
            g.keeping([k for k, name in enumerate(g.names) if name not in gone]) if gone else g
            for g in grammars
        ]


def _with_tableaux(grammar: Grammar, other: Grammar) -> Grammar:
    check_constraints(grammar, other, "to take only its attested forms, add --words-only")
    if other.names != grammar.names:
        other = other.keeping([other.positions[name] for name in grammar.names])
    if other.tableaux == grammar.tableaux:
        return grammar
    _log.info(f"Using the tableaux in {other.source or 'the data'}, which are not the grammar's.")
    return replace(
        grammar,
        tableaux=other.tableaux,
        pruned=other.pruned,
        strings=other.strings,
        provisos=other.provisos,
        data=None,
    )


def check_constraints(grammar: Grammar, other: Grammar, remedy: str) -> None:
    sides: Mapping[str, list[str]] = {
        "lacks": [name for name in grammar.names if name not in other.positions],
        "adds": [name for name in other.names if name not in grammar.positions],
    }
    if differences := [f"{verb} {', '.join(names[:10])}" for verb, names in sides.items() if names]:
        raise OtkError(
            f"{'its' if other.source else 'the second set of'} constraints are not the grammar's: "
            f"it {' and '.join(differences)}; {remedy}.",
            other.source,
        )


def require_words(grammar: Grammar) -> None:
    if grammar.tableaux[0].input == LEFT_OUT:
        cause = "holds values but no tableaux; name the theory, and this file with --initial."
        raise OtkError(cause, grammar.source)
