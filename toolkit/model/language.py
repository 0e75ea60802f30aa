"""Data matched against a grammar: each word with the candidates that are its parses."""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np

from otk.errors import OtkError
from otk.model import underlying
from otk.model.data import Data, Datum
from otk.model.grammar import Floats, Grammar, Tableau
from otk.model.lookup import Index, blaming, index_of


@dataclass(frozen=True)
class Word:
    """An attested form. Its input is hidden if its `parses` lie in several `tableaux`.

    It is `partial` if it came without its input or has several parses. If it has `morphemes`, the
    lexicon supplies its input, and `inputs` has the tableau for each choice of their forms.
    """

    input: str | None
    output: str
    weight: float
    parses: tuple[int, ...]
    tableaux: tuple[int, ...]
    partial: bool = False
    morphemes: tuple[str, ...] = ()
    inputs: tuple[int, ...] = field(default=(), repr=False)

    def weighing(self, weight: float) -> "Word":
        """As `replace`, which is too slow for all the words of each generation."""
        other = object.__new__(Word)
        vars(other).update(vars(self), weight=weight)
        return other

    @property
    def source(self) -> tuple[str, ...] | tuple[int, ...]:
        """What it has in common with its variants."""
        return self.morphemes or self.tableaux

    @property
    def has_hidden_input(self) -> bool:
        """Whether it may come from several inputs, and no lexicon says which."""
        return len(self.tableaux) > 1 and not self.morphemes


@dataclass(frozen=True, eq=False)  # so that it is a cheap key for what is cached about it
class Language:
    """The distinct attested `words`, and each row of the data as a (word, weight) in `tokens`.

    If the data name them, `speakers` and `groups` run parallel to `tokens`, and `ratings` has each
    word's mean rating, which is NaN for a word that nobody rated.
    """

    words: tuple[Word, ...]
    tokens: tuple[tuple[int, float], ...]
    speakers: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()
    ratings: tuple[float, ...] = ()

    @cached_property
    def counts(self) -> Floats:
        return np.array([word.weight for word in self.words])

    @cached_property
    def varies(self) -> bool:
        """Whether some input has several attested outputs, which leaves success undefined."""
        known = Counter(w.source for w in self.words if not w.has_hidden_input)
        return any(count > 1 for count in known.values())


def varies_across_inputs(grammar: Grammar, language: Language) -> bool:
    """Whether the only variation is between inputs with the same marks.

    No grammar can tell those apart. It is how a file with a tableau for each token varies.
    """
    if language.varies or len(set(first := likeness(grammar.tableaux))) == len(first):
        return False
    starts, winners = grammar.starts.tolist(), dict[int, set[int]]()
    for word in language.words:
        t, *others = word.tableaux
        rows = {parse - starts[t] for parse in word.parses}
        if not (others or word.morphemes) and winners.setdefault(first[t], rows).isdisjoint(rows):
            return True
    return False


@lru_cache(maxsize=2)  # an experiment has thousands of languages for one set of tableaux
def likeness(tableaux: tuple[Tableau, ...]) -> list[int]:
    """Return for each tableau the first that has the same marks."""
    first: dict[bytes, int] = {}
    return [first.setdefault(tableau.marks.tobytes(), t) for t, tableau in enumerate(tableaux)]


def types(inputs: Iterable[Iterable[Hashable]]) -> list[int]:
    """Number words as they come, given their possible inputs. Those that share one are a type."""
    links: dict[Hashable, Hashable] = {}

    def root(input: Hashable) -> Hashable:
        while links.setdefault(input, input) != input:
            links[input] = links[links[input]]
            input = links[input]
        return input

    each = list(map(list, inputs))
    for first, *others in each:
        for other in others:
            links[root(other)] = root(first)
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(root(own[0]), len(numbers)) for own in each]


def match(
    grammar: Grammar, data: Data | Grammar | None = None, lexical: bool = False, rated: bool = False
) -> Language:
    """Find the parses of every attested datum. Without `data`, use the grammar's own.

    A datum's parses are the candidates that equal its output; failing that, whose overt form
    does; failing that, in which one whole level does. Rows with the same parses are one word.
    Data that need a lexicon are refused unless `lexical`, and mere ratings unless `rated`.
    """
    data = data_for(grammar, data)
    if data.are_ratings and not rated:
        raise OtkError(
            "these rows are ratings, which only otk evaluate uses; if each is also a form that "
            "somebody said, leave out the column of ratings with --ignore.",
            data.source,
        )
    rows = [datum for datum in data if datum.weight]
    if not rows:
        raise OtkError("no form is attested; give at least one a frequency above 0.", data.source)
    index = index_of(grammar.tableaux)
    words: list[Word] = []
    places: dict[Hashable, int] = {}
    typed: dict[Hashable, int] = {}  # trials repeat a few forms, and each is looked up once
    tokens = []
    for datum in rows:
        key = datum.input, datum.output, datum.tableau, datum.morphemes
        if (place := typed.get(key)) is None:
            with blaming(data, datum):
                word = _word(grammar, index, datum, data.substring, lexical)
            place = typed[key] = places.setdefault((word.morphemes, word.parses), len(words))
            if place == len(words):
                words.append(word)
        tokens.append((place, datum.weight))
    totals = np.bincount([place for place, _ in tokens], [d.weight for d in rows]).tolist()
    speakers, groups = tuple(d.speaker for d in rows), tuple(d.group for d in rows)
    return Language(
        tuple(map(Word.weighing, words, totals)),
        tuple(tokens),
        speakers if any(speakers) else (),
        groups if any(groups) else (),
        _mean_ratings(tokens, rows, len(words)),
    )


def _word(grammar: Grammar, index: Index, datum: Datum, substring: bool, lexical: bool) -> Word:
    morphemes = datum.morphemes if grammar.lexicon else ()
    inputs: tuple[int, ...] = ()
    if morphemes and not lexical:
        raise OtkError(
            "the inputs of these words are to be learned, which only the learners edl and "
            "edl-online can do; use --learner edl, or give each word its input."
        )
    if morphemes:
        inputs = underlying.inputs(grammar, morphemes, index.spelled)
        parses = index.parses_among(sorted(set(inputs)), datum, substring)
    elif grammar.strings:
        parses = [(0, grammar.strings.row(datum))]
    else:
        parses = index.parses(datum, substring, grammar.pruned)
    tableaux = tuple(dict.fromkeys(tableau for tableau, _ in parses))
    input = grammar.tableaux[tableaux[0]].input if len(tableaux) == 1 else datum.input
    candidates = tuple(candidate for _, candidate in parses)
    partial = datum.input is None or len(parses) > 1
    input = "-".join(morphemes) or input
    return Word(input, datum.output, datum.weight, candidates, tableaux, partial, morphemes, inputs)


def _mean_ratings(
    tokens: list[tuple[int, float]], rows: list[Datum], words: int
) -> tuple[float, ...]:
    sums, counts = [0.0] * words, [0.0] * words
    for (place, weight), datum in zip(tokens, rows, strict=True):
        if datum.rating is not None:
            sums[place] += weight * datum.rating
            counts[place] += weight
    means = (total / count if count else np.nan for total, count in zip(sums, counts, strict=True))
    return tuple(means) if any(counts) else ()


def data_for(grammar: Grammar, data: Data | Grammar | None) -> Data:
    """Return the data that go with `grammar`, refusing arguments that are swapped or missing."""
    if not isinstance(grammar, Grammar):
        cause = "the first argument must be a grammar, and the second its data."
        raise OtkError(cause, getattr(grammar, "source", None))
    holder = grammar if data is None else data
    if isinstance(holder, Data):
        return holder
    if not isinstance(holder, Grammar):
        raise OtkError("the data must come from otk.read or otk.Data.")
    if holder.data is None:
        raise OtkError("there are tableaux but no data; name a data file too.", holder.source)
    return holder.data
