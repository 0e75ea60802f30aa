"""From what a user gives to a grammar and its data, by one rule for every function and command."""

import logging
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from otk import formats
from otk.choices import Choice
from otk.errors import OtkError
from otk.files import AnyPath
from otk.formats import lexicon
from otk.formats.hints import PANEL, Hints
from otk.formats.source import Source
from otk.model import values
from otk.model.data import Data
from otk.model.grammar import Grammar
from otk.model.language import lexicon_for
from otk.model.lexicon import Morpheme
from otk.options import FILE, SWITCH, Kind, Options, choice, option, text, texts

if TYPE_CHECKING:
    import pandas

    from otk.theory.theory import Theory

GrammarLike: TypeAlias = "Grammar | Theory | AnyPath | pandas.DataFrame"
DataLike: TypeAlias = "Data | Grammar | AnyPath | pandas.DataFrame | None"

_log = logging.getLogger("otk")


class Match(Choice):
    WHOLE = "whole"
    SUBSTRING = "substring"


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
        (), "A ranking that must hold, as in 'A >> B'. May be repeated.", texts("RANKING"), PANEL
    )
    lexicon: Any = option(
        None,
        "The possible underlying forms of each morpheme, for the learner to choose from.",
        Kind(lambda _, value: value, Path, "FILE"),
        PANEL,
    )

    def load(self, grammar: GrammarLike, data: DataLike = None) -> tuple[Grammar, Data | None]:
        """Return the grammar and the data that go with it: its own, if no others are given."""
        loaded = self.join(self.grammar(grammar), data)
        self.check_met()
        return loaded

    def grammar(self, source: GrammarLike) -> Grammar:
        """Open a grammar, to `join` with one set of data or with many."""
        content = self.open(source)
        if not isinstance(content, Grammar):
            cause = "reads as data, not a grammar. Are the files swapped? The grammar comes first."
            raise OtkError(
                cause if content.source else f"the first argument {cause}", content.source
            )
        if self.apriori:
            content = formats.with_apriori(content, self.apriori, self)
        if self.lexicon is not None:
            content = self._with_lexicon(content)
        pairs = [pair for ranking in self.fixed for pair in values.dominations(content, ranking)]
        return content.with_a_priori(pairs) if pairs else content

    def join(self, grammar: Grammar, data: DataLike) -> tuple[Grammar, Data | None]:
        """Values come from the grammar, and tableaux from the data, if they have their own."""
        content = grammar.data if data is None else self.open(data)
        attested = content.data if isinstance(content, Grammar) else content
        if data is not None and grammar.data not in (None, attested):
            _log.info(f"The frequencies in {grammar.source or 'the grammar'} give way to the data.")
            grammar = replace(grammar, data=None)
        if isinstance(content, Grammar) and not self.words_only:
            grammar = _with_tableaux(*self._reduced(grammar, content))
        else:
            (grammar,) = self._reduced(grammar)
            if isinstance(content, Grammar) and attested is None:
                raise OtkError("holds tableaux, but no attested forms to take.", content.source)
        if attested is not None and self.match == Match.SUBSTRING:
            attested = replace(attested, substring=True)
        return grammar if attested is None else self._with_inputs(grammar, attested), attested

    def open(self, source: object) -> Grammar | Data:
        """Return what a path or a data frame holds. An object stands for itself."""
        if isinstance(source, Grammar | Data):
            return source
        if isinstance(source, str | PathLike) or hasattr(source, "itertuples"):
            return formats.recognise(source, hints=self).content  # type: ignore[arg-type]
        from otk.theory.theory import Theory  # late, as it is slow to import

        if isinstance(source, Theory):
            return source.grammar(self.without)
        raise OtkError(
            f"cannot use a {type(source).__name__} here; give a file's name, a data frame, "
            "an otk.Grammar or otk.Data."
        )

    def _with_lexicon(self, grammar: Grammar) -> Grammar:
        """The option gives forms by morpheme, a saved lexicon, or the words to find them from."""
        given = self.lexicon
        if isinstance(given, Mapping):
            listed = {m: f.split() if isinstance(f, str) else f for m, f in given.items()}
            return replace(
                grammar, lexicon=tuple(map(Morpheme.among, map(str, listed), listed.values()))
            )
        is_file = isinstance(given, str | PathLike) or hasattr(given, "itertuples")
        if is_file and (morphemes := lexicon.read(Source.open(given, self))):
            return replace(grammar, lexicon=morphemes)
        other = self.open(given)
        if isinstance(other, Grammar) and other.lexicon:
            return replace(grammar, lexicon=other.lexicon)
        if isinstance(other, Data) and any(datum.morphemes for datum in other):
            return replace(grammar, lexicon=lexicon_for(grammar, other), data=other)
        cause = (
            "is no lexicon; give a table with the columns morpheme and forms, or a Suite UR file."
        )
        raise OtkError(cause if other.source else f"the lexicon {cause}", other.source)

    def _with_inputs(self, grammar: Grammar, data: Data) -> Grammar:
        """Find a lexicon for words that have only their morphemes, unless there is one already."""
        rows = [datum for column in data.columns for datum in column.rows]
        if self.lexicon is not None and (bare := [d for d in rows if not d.morphemes]):
            cause = f'"{bare[0].output}" names no morphemes; --lexicon needs a column of them.'
            raise OtkError(cause, data.source, bare[0].line)
        if grammar.lexicon and any(datum.morphemes and datum.input for datum in rows):
            _log.info("The words' inputs come from the lexicon, and not from the data.")
        if not grammar.lexicon and any(datum.morphemes and not datum.input for datum in rows):
            if any(datum.input for datum in rows):
                cause = "some words have an input and others only morphemes; give all an input, or "
                raise OtkError(cause + "list the known forms in a --lexicon file.", data.source)
            return replace(grammar, lexicon=lexicon_for(grammar, data))
        return grammar

    def _reduced(self, *grammars: Grammar) -> list[Grammar]:
        """Leave out the constraints in `without`. A grammar saved without one may lack it."""
        gone = set()
        for name in self.without:
            wide = max(grammars, key=lambda grammar: len(grammar.names))
            gone |= {wide.names[k] for k in values.named(wide, name)}
        return [
            g.keeping([k for k, name in enumerate(g.names) if name not in gone]) if gone else g
            for g in grammars
        ]


@dataclass(frozen=True)
class Values(Options):
    """The two ways to give a grammar other values than its own."""

    initial: Any = option(
        None,
        "The constraints' values: 10 for all, by name or pattern as in '100; Max*=0', or the "
        "file of a saved grammar.",
        Kind(lambda _, value: value, list[str], "VALUES"),
    )
    ranking: str | None = option(
        None, "The values as a ranking, as in 'A >> B, C >> D'.", text("RANKING")
    )

    def rules(self, grammar: Grammar, reading: Reading) -> float | str | None:
        """Return them as rules for `otk.model.values.assigned`."""
        given = self.initial if isinstance(self.initial, list | tuple) else [self.initial]
        parts = [_by_rule(each, grammar, reading) for each in given if each is not None]
        if self.ranking is not None:
            if parts:
                raise OtkError("a ranking and initial values both set the values; give only one.")
            parts = [values.spelled(values.ranked(grammar, self.ranking))]
        if len(parts) > 1 and not any(isinstance(each, str) for each in given):
            raise OtkError("initial values go by name, as in {'Max': 10}, not in a list.")
        return values.spelled("; ".join(map(str, parts))) if parts else None

    def saved(self, grammar: Grammar, reading: Reading) -> Grammar | None:
        """Return the saved grammar that gives the values, if nothing else does."""
        given = self.initial if isinstance(self.initial, list | tuple) else [self.initial]
        return _saved(given[0], grammar, reading) if len(given) == 1 and not self.ranking else None


def load(
    grammar: GrammarLike, data: DataLike = None, **options: Any
) -> tuple[Grammar, Data | None]:
    """Return a grammar and its data, given the options of `Reading` and `Values`."""
    loaded, attested, rest = load_to_learn(grammar, data, **options)
    if (initial := rest.pop("initial")) is not None:
        loaded = loaded.with_values(values.assigned(loaded, initial))
    Reading.of(rest)  # refuses what is left
    return loaded, attested


def load_to_learn(
    grammar: GrammarLike, data: DataLike = None, **options: Any
) -> tuple[Grammar, Data | None, dict[str, Any]]:
    """As `load`, but return the other options too, with the values as rules under `initial`."""
    reading, rest = Reading.split(options)
    given, rest = Values.split(rest)
    loaded, attested = reading.load(grammar, data)
    if saved := given.saved(loaded, reading):
        if saved.framework != loaded.framework and rest.get("framework") is None:
            _log.info(f"The framework is that of the saved values, {saved.framework}.")
        loaded = replace(loaded, framework=saved.framework)
        if saved.pairs is not None:  # which say more than values can
            loaded = replace(loaded.with_values(saved.values), pairs=saved.pairs)
            lexical = saved.lexicon and reading.lexicon is None
            loaded, given = replace(loaded, lexicon=saved.lexicon) if lexical else loaded, Values()
    return loaded, attested, rest | {"initial": given.rules(loaded, reading)}


def _by_rule(initial: Any, grammar: Grammar, reading: Reading) -> float | str:
    if saved := _saved(initial, grammar, reading):
        return values.spelled(saved.values)
    return values.spelled(dict(initial) if hasattr(initial, "keys") else initial)


def _saved(initial: Any, grammar: Grammar, reading: Reading) -> Grammar | None:
    """Return the grammar that `initial` names, with its constraints in the order of `grammar`."""
    if isinstance(initial, str):
        with suppress(OtkError):
            values.spelled(initial)
            return None
        initial = Path(initial) if len(initial) < 255 and Path(initial).is_file() else None
    if not isinstance(initial, Grammar | PathLike):
        return None
    saved = reading._reduced(Reading(encoding=reading.encoding).grammar(initial), grammar)[0]
    _check_constraints(grammar, saved, "set the values by name instead")
    return saved.keeping([saved.positions[name] for name in grammar.names])


def _with_tableaux(grammar: Grammar, other: Grammar) -> Grammar:
    _check_constraints(grammar, other, "to take only its attested forms, add --words-only")
    if other.names != grammar.names:
        other = other.keeping([other.positions[name] for name in grammar.names])
    if other.tableaux == grammar.tableaux:
        return grammar
    _log.info(f"Using the tableaux in {other.source or 'the data'}, which are not the grammar's.")
    return replace(grammar, tableaux=other.tableaux, pruned=other.pruned, data=None)


def _check_constraints(grammar: Grammar, other: Grammar, remedy: str) -> None:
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
