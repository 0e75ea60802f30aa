"""Observed against predicted frequencies."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from otk.model.grammar import Floats, Grammar, Ints
from otk.model.language import Language, Word, likeness
from otk.prediction import harmonies
from otk.results import NOTICEABLE, Column, Table

UNATTESTED = "(any other)"


@dataclass(frozen=True)
class Frequency:
    """An output's `count` in the data, and its `observed` and `predicted` shares of its input.

    Its `harmony` is that of its best parse, if the constraints have weights.
    """

    input: str
    output: str
    count: float
    observed: float
    predicted: float
    harmony: float | None = None


Harmony = Callable[[Word], float | None]


def frequencies(
    grammar: Grammar,
    words: Sequence[Word],
    groups: Iterable[object],
    chances: Iterable[float],
    harmony: Harmony,
) -> tuple[Frequency, ...]:
    """Set the words of each group against their chances. What is left over shares one row."""
    variants: dict[object, list[tuple[Word, float]]] = {}
    for word, group, chance in zip(words, groups, chances, strict=True):
        variants.setdefault(group, []).append((word, chance))
    rows: list[Frequency] = []
    for own in variants.values():
        input, total = input_of(grammar, own[0][0]), sum(word.weight for word, _ in own)
        rows += (
            Frequency(input, w.output, w.weight, w.weight / total, p, harmony(w)) for w, p in own
        )
        if (rest := 1 - sum(chance for _, chance in own)) >= NOTICEABLE:
            rows.append(Frequency(input, UNATTESTED, 0.0, 0.0, rest))
    return tuple(rows)


def pooled(
    grammar: Grammar, language: Language, groups: Ints, chances: Floats, harmony: Harmony
) -> tuple[Frequency, ...]:
    """The same, with each word moved to the first tableau that has the same marks as its own."""
    first = likeness(grammar.tableaux)
    merged: dict[object, tuple[Word, object, list[float]]] = {}
    for word, group, chance in zip(language.words, groups.tolist(), chances.tolist(), strict=True):
        t, *others = word.tableaux
        if not (others or word.morphemes):
            tableau, rows = grammar.tableaux[first[t]], [p - grammar.starts[t] for p in word.parses]
            if first[t] != t:
                output = (tableau.overt_forms if rows[1:] else tableau.candidates)[rows[0]]
                parses = tuple(int(grammar.starts[first[t]] + row) for row in rows)
                word = replace(word, output=output, tableaux=(first[t],), parses=parses)
            group = word.tableaux
        if earlier := merged.get((group, word.parses)):
            word = replace(earlier[0], weight=earlier[0].weight + word.weight)
        merged[group, word.parses] = word, group, [*(earlier[2] if earlier else ())[:99], chance]
    words, keys, each = zip(*sorted(merged.values(), key=lambda m: m[0].parses), strict=True)
    return frequencies(grammar, words, keys, (sum(own) / len(own) for own in each), harmony)


def input_of(grammar: Grammar, word: Word) -> str:
    """Name a word's input, or those that it may have."""
    inputs = [grammar.tableaux[t].input for t in word.tableaux[:4]]
    return "-".join(word.morphemes) or " or ".join([*inputs[:3], *["..."] * len(inputs[3:])])


def table(
    name: str, title: str, rows: Sequence[Frequency], unsettled: Collection[str], detail: bool
) -> Table:
    """The predictions for the `unsettled` inputs are marked as open."""
    style = ".3g" if any(0 < row.observed < 0.001 for row in rows) else ".3f"  # as in a lexicon
    figures: list[Column | str] = ["Input", "Output", Column("Count", ",.10g")]
    figures += Column("Observed", style), Column("Predicted", style)
    columns, cells = harmonies.beside(figures, (row.harmony for row in rows), unsettled)
    return Table(name, title, columns, lambda: (cells(*vars(row).values()) for row in rows), detail)
