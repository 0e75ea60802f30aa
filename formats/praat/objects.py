"""Praat's classes and otk's model, mapped onto each other for text and binary files alike."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from otk.errors import OtkError
from otk.formats import choosing
from otk.formats.source import Source
from otk.model.data import Data, DataSets, Datum
from otk.model.grammar import Grammar, Tableau

VERSIONS = {
    "OTGrammar": 2,
    "PairDistribution": 0,
    "Distributions": 0,
    "Strings": 0,
    "Collection": 0,
}
_CLASSES = {name.lower(): name for name in VERSIONS} | {"otcase": "OTGrammar"}
NESTED = "holds a Collection within a Collection; save the inner one alone."


def parse_class(title: str) -> tuple[str, int]:
    """Split a title such as "OTGrammar 2" into a class that otk reads, and its version."""
    written, _, number = title.strip().partition(" ")
    name = _CLASSES.get(written.lower())
    if written.lower() == "otmulti":
        raise OtkError(
            "holds a Praat OTMulti, which has no tableaux and which otk does not read; "
            "use an OTGrammar."
        )
    if name is None:
        raise OtkError(f'holds a Praat "{written[:60]}"; otk reads {", ".join(VERSIONS)}.')
    if not re.fullmatch(rf"\s*[0-{VERSIONS[name]}]?", number):
        raise OtkError(
            f"there is no version {number[:20]} of {name}; the latest is {VERSIONS[name]}."
        )
    return name, int(number or 0)


def distributions(
    source: Source, labels: Sequence[str], rows: Sequence[tuple[str, Sequence[float], int | None]]
) -> Data:
    """Make data of a Distributions' column labels and its rows of (form, frequencies, line)."""
    columns = [
        Data(
            (Datum(None, form, weights[c], line=line) for form, weights, line in rows),
            source.name,
            label=label,
            signed=True,
        )
        for c, label in enumerate(labels)
    ]
    return columns[0] if len(columns) == 1 else DataSets(columns, aligned=True)


def collection(source: Source, items: Sequence[tuple[str, Grammar | Data]]) -> Grammar | Data:
    """Join a Collection's named objects: a grammar, its data, or both."""
    grammars = [replace(item, name=name) for name, item in items if isinstance(item, Grammar)]
    sets = [_named(item, name) for name, item in items if isinstance(item, Data)]
    data = DataSets(sets, aligned=False) if len(sets) > 1 else next(iter(sets), None)
    if grammars:
        return replace(choosing.grammar(grammars, source.hints), data=data)
    if data is None:
        raise OtkError("is an empty Collection.")
    return data


def _named(data: Data, name: str) -> Data:
    if isinstance(data, DataSets):
        return DataSets((replace(part, name=name) for part in data.parts), data.aligned)
    return replace(data, name=name)


def items(content: Grammar | Data) -> list[tuple[str, str, Grammar | Data]]:
    """List the (class, name, object) that Praat needs to hold `content`."""
    if isinstance(content, Grammar):
        if content.data is None:
            return [("OTGrammar 2", content.name or "grammar", content)]
        check_pairs(content)
        return [*items(replace(content, data=None)), *items(content.data)]
    if isinstance(content, DataSets) and not content.aligned:
        return [item for part in content.parts for item in items(part)]
    return [(class_of(content), content.name or "data", content)]


def class_of(data: Data) -> str:
    first = data.columns[0]
    inputless = {row.input is None for row in first.rows}
    if len(inputless) == 2:
        raise OtkError("Praat cannot hold data in which only some rows have an input.")
    if first.listed and inputless != {False} and all(row.weight == 1 for row in first.rows):
        return "Strings"
    if inputless == {True} or first.label or first is not data:
        return "Distributions"
    return "PairDistribution"


def check_pairs(grammar: Grammar) -> None:
    """Refuse frequencies that would lose their tableau if known by input and output alone."""
    tableaux: dict[str | None, set[Tableau]] = defaultdict(set)
    for tableau in grammar.tableaux:
        tableaux[tableau.input].add(tableau)
    for data in grammar.data.columns if grammar.data is not None else ():
        for row in data.rows:
            namesakes = tableaux[row.input]
            if row.tableau is None or not row.weight or len(namesakes) < 2:
                continue
            if sum(row.output in (*t.candidates, *t.overt_forms) for t in namesakes) > 1:
                raise OtkError(
                    f'different tableaux have the input "{row.input}" and the candidate '
                    f'"{row.output}", so a list of pairs cannot say whose frequency is whose; '
                    "give each tableau its own input."
                )


def whole_marks(grammar: Grammar) -> NDArray[np.int16]:
    """Return the marks as Praat stores them, refusing any that this would change."""
    marks = grammar.marks.clip(-32768, 32767).astype(np.int16)
    for candidate, constraint in np.argwhere(marks != grammar.marks)[:1]:
        raise OtkError(
            f'candidate "{grammar.candidates[candidate]}" has '
            f'{grammar.marks[candidate, constraint]:g} violations of "{grammar.names[constraint]}",'
            " but this format holds only whole numbers from -32768 to 32767; "
            "name a .json or .csv file instead."
        )
    return marks
