"""Observed against predicted frequencies."""

from collections.abc import Iterable
from dataclasses import astuple, dataclass

from otk.model.grammar import Floats, Grammar
from otk.model.language import Language
from otk.results import Column, Table


@dataclass(frozen=True)
class Frequency:
    """An output's `count` in the data, and its `observed` and `predicted` shares of its input."""

    input: str
    output: str
    count: float
    observed: float
    predicted: float


UNATTESTED = "(any other)"
NOTICEABLE = 0.0005  # the least probability that shows in three decimals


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
    numbers = Column("Count", ",.10g"), Column("Observed", ".3f"), Column("Predicted", ".3f")
    return Table(
        "frequencies", "", ["Input", "Output", *numbers], lambda: map(astuple, rows), detail
    )
