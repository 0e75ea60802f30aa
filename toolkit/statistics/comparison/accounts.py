"""An analysis to compare, and whether two have the same data."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from otk.errors import OtkError
from otk.model.grammar import Floats, Grammar
from otk.model.language import Language
from otk.model.letters import composed, unbracketed
from otk.statistics.maxent.options import Fitting


class Responses(NamedTuple):
    """The responses that share a word, a speaker and a group. The word is its place in `order`."""

    word: int
    speaker: str
    group: str


@dataclass(frozen=True, eq=False)
class Account:
    """Constraints, tableaux and data, with the words in an order that no file's layout affects.

    The `settings` and `priors` are MaxEnt's. If GEN was pruned, `without` searches it again for the
    candidates that can win once a constraint is gone.
    """

    name: str
    grammar: Grammar
    language: Language
    tokens: float
    settings: Fitting
    priors: Mapping[str, Any]
    without: Callable[[str], "Account"] | None = None

    @cached_property
    def data(self) -> list[tuple[str, str, float]]:
        """Each word's input, output and count."""
        return [
            (unbracketed(word.input or ""), composed(word.output), float(f"{word.weight:.9g}"))
            for word in self.language.words
        ]

    @cached_property
    def order(self) -> list[int]:
        return sorted(range(len(self.data)), key=self.data.__getitem__)

    @cached_property
    def cells(self) -> dict[Responses, tuple[int, float]]:
        """What folds divide, in order: each cell's first token, and its count."""
        language, places = self.language, np.argsort(self.order).tolist()
        blank = ("",) * len(language.tokens)
        rows = language.tokens, language.speakers or blank, language.groups or blank
        found: dict[Responses, tuple[int, float]] = {}
        for token, ((word, count), speaker, group) in enumerate(zip(*rows, strict=True)):
            first, before = found.get(cell := Responses(places[word], speaker, group), (token, 0.0))
            found[cell] = first, before + count
        return dict(sorted(found.items()))

    def inputs(self) -> list[set[str]]:
        """Return, in that order, the inputs that each word may come from."""
        words, tableaux = self.language.words, self.grammar.tableaux
        return [{composed(tableaux[t].input) for t in words[w].tableaux} for w in self.order]

    def check_same_data(self, other: "Account") -> None:
        for one, two in ((self, other), (other, self)):
            for input, output, count in Counter(one.data) - Counter(two.data):
                source = f' for "{input}"' if input else ""
                raise OtkError(
                    f"likelihoods of different data cannot be compared: {one.name} has "
                    f'"{output}"{source} with frequency {count:g}, and {two.name} does not. '
                    "To give every model the same data, use --data FILE."
                )
        own, theirs = ([count for _, count in each.cells.values()] for each in (self, other))
        if self.cells.keys() != other.cells.keys() or not np.allclose(own, theirs):
            raise OtkError(
                f"{self.name} and {other.name} differ in their speakers or groups; "
                "to give every model the same data, use --data FILE."
            )

    @cached_property
    def contest(self) -> tuple[list[list[str]], Floats]:
        """Return what the words compete with, and those candidates' contrasts in marks."""
        grammar, words = self.grammar, [self.language.words[w] for w in self.order]
        forms = [sorted(composed(grammar.candidates[p]) for p in word.parses) for word in words]
        tables = []
        for t in dict.fromkeys(t for word in words for t in word.tableaux):
            names = list(map(composed, grammar.tableaux[t].candidates))
            rows = sorted(range(len(names)), key=names.__getitem__)
            forms.append(sorted(names))
            tables.append(grammar.tableaux[t].marks[rows[1:]] - grammar.tableaux[t].marks[rows[0]])
        return forms, np.concatenate(tables)
