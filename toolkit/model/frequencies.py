"""Observed against predicted frequencies."""

from collections.abc import Iterable
from dataclasses import astuple, dataclass, replace
from functools import lru_cache

from otk.model.grammar import Floats, Grammar, Tableau
from otk.model.language import Language, Word
from otk.results import NOTICEABLE, Column, Table


@dataclass(frozen=True)
class Frequency:
    """An output's `count` in the data, and its `observed` and `predicted` shares of its input."""

    input: str
    output: str
    count: float
    observed: float
    predicted: float


UNATTESTED = "(any other)"
_NUMBERS = Column("Count", ",.10g"), Column("Observed", ".3f"), Column("Predicted", ".3f")
_COLUMNS = Column("Input"), Column("Output"), *_NUMBERS


def frequencies(
    grammar: Grammar, language: Language, probabilities: Floats
) -> tuple[Frequency, ...]:
    """Set each word against its parses' `probabilities`, which are per candidate and input.

    An input's unattested outputs share one row, if they are predicted noticeably often. A word
    with a hidden input is shown under the input that is likeliest to yield it.
    """
    by_input: dict[int, list[tuple[str, float, list[int]]]] = {}
    for word in language.words:
        split: dict[int, list[int]] = {}
        for parse in word.parses:
            split.setdefault(grammar.tableau_of(parse), []).append(parse)
        t, parses = max(split.items(), key=lambda item: probabilities[item[1]].sum())
        by_input.setdefault(t, []).append((word.output, word.weight, parses))
    rows = []
    for t, words in by_input.items():
        input, total = grammar.tableaux[t].input, sum(count for _, count, _ in words)
        for output, count, parses in words:
            predicted = float(probabilities[parses].sum())
            rows.append(Frequency(input, output, count, count / total, predicted))
        attested = list({parse for _, _, parses in words for parse in parses})
        rest = 1 - float(probabilities[attested].sum())
        if rest >= NOTICEABLE:
            rows.append(Frequency(input, UNATTESTED, 0.0, 0.0, rest))
    return tuple(rows)


def frequency_table(rows: Iterable[Frequency], detail: bool = False) -> Table:
    return Table("frequencies", "", _COLUMNS, lambda: map(astuple, rows), detail)


def pooled_table(grammar: Grammar, language: Language, probabilities: Floats) -> Table:
    """Return the frequencies with one input standing for all that have its marks."""
    rows = frequencies(grammar, pooled(grammar, language), probabilities)
    title = "Each input here stands for all those with the same marks:"
    return Table("pooled", title, _COLUMNS, list(map(astuple, rows)))


def pooled(grammar: Grammar, language: Language) -> Language:
    """Move each word to the first tableau that has the same marks as its own."""
    likeness, words = _likeness(grammar.tableaux), dict[tuple[int, ...], Word]()
    for word in language.words:
        t, *others = word.tableaux
        if not others and likeness[t] != t:
            first, rows = likeness[t], [parse - grammar.starts[t] for parse in word.parses]
            tableau = grammar.tableaux[first]
            output = (tableau.overt_forms if rows[1:] else tableau.candidates)[rows[0]]
            parses = tuple(int(grammar.starts[first] + row) for row in rows)
            word = replace(word, output=output, tableaux=(first,), parses=parses)
        if earlier := words.get(word.parses):
            word = replace(earlier, weight=earlier.weight + word.weight)
        words[word.parses] = word
    return Language(tuple(sorted(words.values(), key=lambda word: word.parses)), ())


def varies_across_inputs(grammar: Grammar, language: Language) -> bool:
    """Whether the only variation is between inputs with the same marks.

    No grammar can tell those apart. It is how a file with a tableau for each token varies.
    """
    likeness, starts = _likeness(grammar.tableaux), grammar.starts.tolist()
    winners: dict[int, set[int]] = {}
    for word in language.words if not language.varies else ():
        t, *others = word.tableaux
        rows = {parse - starts[t] for parse in word.parses}
        if not (others or word.morphemes) and winners.setdefault(likeness[t], rows).isdisjoint(
            rows
        ):
            return True
    return False


@lru_cache(maxsize=2)  # an experiment has thousands of languages for one set of tableaux
def _likeness(tableaux: tuple[Tableau, ...]) -> list[int]:
    """Return for each tableau the first that has the same marks."""
    first: dict[bytes, int] = {}
    return [first.setdefault(tableau.marks.tobytes(), t) for t, tableau in enumerate(tableaux)]
