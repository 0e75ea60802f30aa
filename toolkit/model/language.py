"""Data matched against a grammar: each word with the candidates that are its parses."""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property

from otk.errors import OtkError
from otk.model import underlying
from otk.model.data import Data
from otk.model.forms import Parse, blaming, index_of
from otk.model.grammar import Grammar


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

    @property
    def source(self) -> tuple[str, ...] | tuple[int, ...]:
        """What it has in common with its variants."""
        return self.morphemes or self.tableaux


@dataclass(frozen=True)
class Language:
    """The distinct attested `words`, and each row of the data as a (word, weight) in `tokens`."""

    words: tuple[Word, ...]
    tokens: tuple[tuple[int, float], ...]

    @cached_property
    def varies(self) -> bool:
        """Whether some input has several attested outputs, which leaves success undefined."""
        known = Counter(w.source for w in self.words if w.morphemes or len(w.tableaux) == 1)
        return any(count > 1 for count in known.values())


def match(grammar: Grammar, data: Data | Grammar | None = None, lexical: bool = False) -> Language:
    """Find the parses of every attested datum. Without `data`, use the grammar's own.

    A datum's parses are the candidates that equal its output; failing that, whose overt form
    does; failing that, in which one whole level does. Rows with the same parses are one word.
    Data that need a lexicon are refused, unless the caller says that it is `lexical`.
    """
    data = data_for(grammar, data)
    index = index_of(grammar.tableaux)
    words: list[Word] = []
    places: dict[tuple[tuple[str, ...], tuple[Parse, ...]], int] = {}
    tokens = []
    for datum in data:
        if datum.weight == 0:
            continue
        morphemes = datum.morphemes if grammar.lexicon else ()
        inputs: tuple[int, ...] = ()
        with blaming(data, datum):
            if morphemes and not lexical:
                raise OtkError(
                    "the inputs of these words are to be learned, which only the learners edl and "
                    "edl-online can do; use --learner edl, or give each word its input."
                )
            if morphemes:
                inputs = underlying.inputs(grammar, morphemes, index.spelled)
                parses = tuple(index.parses_among(sorted(set(inputs)), datum, data.substring))
            else:
                parses = tuple(index.parses(datum, data.substring, grammar.pruned))
        place = places.setdefault((morphemes, parses), len(words))
        if place == len(words):
            tableaux = tuple(dict.fromkeys(tableau for tableau, _ in parses))
            input = grammar.tableaux[tableaux[0]].input if len(tableaux) == 1 else datum.input
            candidates = tuple(candidate for _, candidate in parses)
            partial = datum.input is None or len(parses) > 1
            input = "-".join(morphemes) or input
            output, weight = datum.output, float(datum.weight)
            words.append(
                Word(input, output, weight, candidates, tableaux, partial, morphemes, inputs)
            )
        else:
            words[place] = replace(words[place], weight=words[place].weight + datum.weight)
        tokens.append((place, datum.weight))
    if not words:
        raise OtkError("no form is attested; give at least one a frequency above 0.", data.source)
    return Language(tuple(words), tuple(tokens))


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
