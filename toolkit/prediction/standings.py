"""How candidates and words stand without noise: which is better, and which are grammatical."""

from collections.abc import Iterable, Iterator

import numpy as np

from otk.model import optima
from otk.model.framework import Framework
from otk.model.grammar import Grammar, Ints
from otk.model.language import Word
from otk.prediction.frequencies import input_of
from otk.prediction.outputs import Listed
from otk.results import Column, Table, listed


def places(grammar: Grammar) -> Ints:
    """Order all the candidates by harmony, from 1 for the best. Equally good ones share a place."""
    marks, values, framework = grammar.marks, grammar.rankings, grammar.framework
    if framework == Framework.OT:
        pooled = np.column_stack([marks[:, tied].sum(axis=1) for tied in optima.strata(values)])
        return np.unique(pooled, axis=0, return_inverse=True)[1].ravel() + 1
    order = np.argsort(optima.penalties(marks, values, framework), kind="stable")
    worse = [
        len(optima.optima(marks[order[n : n + 2]], values, framework)) == 1
        for n in range(len(order) - 1)
    ]
    return np.cumsum([1, *worse])[order.argsort()]


def candidates(grammar: Grammar) -> Iterator[tuple[str, str, int, bool, bool]]:
    """Yield each input and candidate, its place, and whether it is an optimum, and the only one."""
    place = places(grammar).tolist()
    for t, tableau in enumerate(grammar.tableaux):
        best = set(optima.winners(grammar, t))
        for c, candidate in enumerate(tableau.candidates, int(grammar.starts[t])):
            yield tableau.input, candidate, place[c], c in best, best == {c}


def words(grammar: Grammar, attested: Iterable[Word]) -> Iterator[tuple[str, str, bool, bool]]:
    """Yield each input and word, whether a parse is optimal, and if so with no tied rival."""
    best = [set(optima.winners(grammar, t)) for t in range(len(grammar.tableaux))]
    for word in attested:
        parses = set(word.parses)
        singly = [best[t] <= parses for t in word.tableaux if best[t] & parses]
        yield input_of(grammar, word), word.output, bool(singly), bool(singly) and all(singly)


def equivalent(grammar: Grammar) -> Iterator[tuple[int, str, str]]:
    """Number the sets of candidates with one input and the same marks, and yield their members."""
    sets: dict[tuple[int, bytes], list[tuple[str, str]]] = {}
    for t, tableau in enumerate(grammar.tableaux):
        for candidate, marks in zip(tableau.candidates, tableau.marks + 0.0, strict=True):
            sets.setdefault((t, marks.tobytes()), []).append((tableau.input, candidate))
    for number, alike in enumerate((each for each in sets.values() if each[1:]), 1):
        yield from ((number, *member) for member in alike)


def tables(listing: Listed) -> Iterator[Table]:
    grammar, prediction = listing.grammar, listing.prediction
    verdicts = ["Grammatical", "Singly grammatical"]
    if attested := prediction.language.words:
        judged = zip(words(grammar, attested), prediction.words, strict=True)
        yield Table(
            "words",
            "The verdicts are without noise. "
            f"The lowest probability is {prediction.words.min():.5f}.",
            ["Input", "Word", *verdicts, Column("Probability", ".3f")],
            lambda: ((*row, float(chance)) for row, chance in judged),
            detail=True,
        )
    yield Table(
        "inventory",
        "Without noise, the grammar makes these forms of its inputs, and no others:",
        ["Form", Column("Inputs", "d"), "From"],
        lambda: ((form, len(each), listed(each)) for form, each in listing.inventory.items()),
        detail=True,
    )
    if not grammar.marked:
        return
    yield Table(
        "candidates",
        "Without noise, a candidate with a lower place is more harmonic, whatever its input:",
        ["Input", "Candidate", Column("Place", "d"), *verdicts],
        lambda: candidates(grammar),
        detail=True,
    )
    yield Table(
        "equivalent",
        "Sets of candidates that have the same input and the same marks, if there are any:",
        [Column("Set", "d"), "Input", "Candidate"],
        lambda: equivalent(grammar),
        detail=True,
    )
