"""Check 1: both programs read the same content.

Praat saves what it read in its own regular layout, and that is compared value by value with otk's
model. No reader of otk's touches Praat's copy, so a fault in one cannot cancel out.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from pathlib import Path

from otk.crosscheck.case import Case
from otk.crosscheck.praat import CLASSES, PraatRefused
from otk.crosscheck.verdicts import Check, Difference
from otk.model.data import Data
from otk.model.grammar import Grammar

Field = tuple[str, str | float]  # what a value is, and the value

# In order: a string, a comment, a number, a strategy, and a label.
_TOKEN = re.compile(r'"([^"]*(?:""[^"]*)*)"|!.*|(-?\d\S*)|(<\w+>|--undefined--)|\S+')


def check_reading(
    case: Case, check: Check, data: Data, grammar_file: Path | None, data_file: Path | None
) -> None:
    """Compare, and leave Praat holding the grammar on which the other checks run."""
    grammar = case.grammar
    case.praat.call("", "Text writing preferences", "UTF-8")
    _, own_grammar = _load(case, "grammar", grammar, grammar_file, CLASSES[:1])
    check.count(_first_difference(_grammar_fields(grammar), _saved(case, "grammar")))
    kind, own_data = _load(case, "data", data, data_file, CLASSES[1:])
    check.count(_first_difference(_data_fields(data, kind), _saved(case, "data")))
    check.summary = (
        f"{len(grammar.names)} constraints, {len(grammar.candidates):,} candidates"
        f"{'' if own_grammar else ' (converted copy)'}, {len(data):,} data"
        f"{'' if own_data else ' (converted copy)'}"
    )
    if case.confusable:
        check.differences[Difference.MATCHING] = case.confusable
    if case.for_praat is not grammar:
        case.notes.append(
            "Praat finds candidates by their strings, which are ambiguous here, so the later "
            "checks gave it a copy with the same marks and unambiguous labels."
        )
    if case.for_praat is not grammar or check.disagreements:
        case.hand_over("grammar", case.for_praat)


def _load(
    case: Case, name: str, content: Grammar | Data, file: Path | None, classes: Iterable[str]
) -> tuple[str, bool]:
    """Have Praat read the user's file, or else a copy. Return the class, and whether it could."""
    if file:
        try:
            return case.praat.load(name, file, classes), True
        except PraatRefused:
            case.notes.append(
                f"Praat does not recognise the {name} in {file}, so it was given a converted copy: "
                "otk's reading of that file is not checked."
            )
    return case.hand_over(name, content), False


def _saved(case: Case, name: str) -> Iterator[str | float]:
    path = case.folder / "saved"
    case.praat.call(name, "Save as short text file", str(path))
    body = path.read_text(encoding="utf-8").split("\n", 2)[2]
    for token in _TOKEN.finditer(body):
        string, number, word = token.groups()
        if string is not None:
            yield string.replace('""', '"')
        elif number or word:
            yield word or float(number)


def _first_difference(ours: Iterable[Field], theirs: Iterable[str | float]) -> str | None:
    for field, their in zip_longest(ours, theirs):
        what, our = field or ("the end of the file", None)
        if our != their:
            return f"{what}: otk reads {_shown(our)}, Praat {_shown(their)}"
    return None


def _shown(value: str | float | None) -> str:
    if value is None:
        return "nothing"
    return f'"{value}"' if isinstance(value, str) else repr(value).removesuffix(".0")


def _grammar_fields(grammar: Grammar) -> Iterator[Field]:
    yield "the decision strategy", f"<{grammar.framework.praat}>"
    yield "the leak", grammar.leak
    yield "the number of constraints", len(grammar.names)
    for constraint in grammar.constraints:
        for part in ("name", "ranking", "disharmony", "plasticity"):
            yield f'the {part} of "{constraint.name}"', getattr(constraint, part)
    yield "the number of fixed rankings", len(grammar.fixed_rankings)
    for pair in grammar.fixed_rankings:
        yield from (("a fixed ranking", position + 1) for position in pair)
    yield "the number of tableaux", len(grammar.tableaux)
    for tableau in grammar.tableaux:
        yield "an input", tableau.input
        yield f'the number of candidates of "{tableau.input}"', len(tableau.candidates)
        for candidate, marks in zip(tableau.candidates, tableau.marks.tolist(), strict=True):
            what = f'candidate "{candidate}" of "{tableau.input}"'
            yield from ((what, value) for value in (candidate, *marks))


def _data_fields(data: Data, kind: str) -> Iterator[Field]:
    if kind == "Distributions":
        yield "the number of columns", 1
        yield "the column's label", data.label
    yield "the number of data", len(data)
    for number, datum in enumerate(data, 1):
        if kind == "PairDistribution":
            yield f"the input of datum {number}", datum.input or ""
        yield f"datum {number}", datum.output
        if kind != "Strings":
            yield f'the frequency of "{datum.output}"', datum.weight
