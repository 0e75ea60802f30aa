"""One grammar and its data, held by both programs."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import numpy as np

from otk.crosscheck.praat import Praat
from otk.learning.updates import Update
from otk.model.data import Data
from otk.model.framework import Framework
from otk.model.grammar import Floats, Grammar, Tableau, overt_form
from otk.model.language import Language, Word

Item = TypeVar("Item")
Writer = Callable[[Grammar | Data, Path], None]

CERTAIN = 1 - 1e-12  # a MaxEnt output at least this likely is as good as determined


@dataclass
class Case:
    """Praat knows the grammar as "grammar". `write` saves Praat files, which go in `folder`."""

    grammar: Grammar
    language: Language
    frameworks: Sequence[Framework]
    updates: Sequence[Update]
    praat: Praat
    write: Writer
    folder: Path
    random: np.random.Generator
    notes: list[str] = field(default_factory=list)
    progress: Callable[[float], None] = lambda share: None  # of the current check

    def each(self, items: Sequence[Item]) -> Iterator[Item]:
        """Go through a check's items, reporting progress."""
        for done, item in enumerate(items):
            self.progress(done / len(items))
            yield item

    def hand_over(self, name: str, content: Grammar | Data) -> str:
        """Give Praat a copy of `content`, and return its class there."""
        self.write(content, self.folder / name)
        return self.praat.load(name, self.folder / name)

    def use(self, framework: Framework) -> Grammar:
        """Switch Praat to `framework`, and return otk's grammar in it."""
        self.praat.call("grammar", "Set decision strategy", framework.praat)
        return replace(self.grammar, framework=framework)

    def random_values(self, framework: Framework, tied: bool) -> Floats:
        """Draw values, some of them negative, and if `tied` whole numbers with repeats.

        MaxEnt's are so far apart that they nearly always determine the output. Exponential weights
        get no ties, because which sums tie would depend on the last bit of exp().
        """
        size = len(self.grammar.names)
        if framework.is_exponential:
            return self.random.normal(9 if framework.is_maxent else 1, 2, size)
        values = self.random.normal(4, 4, size)
        return (values.round() if tied else values) * (256 if framework.is_maxent else 1)

    @cached_property
    def confusable(self) -> int:
        """The number of words for which Praat's way of matching would find other parses."""
        return sum(map(self._confusable, self.language.words))

    def _confusable(self, word: Word) -> bool:
        candidates = self.grammar.candidates
        found = {c for c, candidate in enumerate(candidates) if word.output in candidate}
        whole = candidates[word.parses[0]] == word.output
        # A plain parse that otk overlooked must show up as a disagreement, not be excused.
        return not found.issuperset(word.parses) or any(
            (candidates[c] if whole else overt_form(candidates[c])) != word.output
            or self.grammar.tableau_of(c) not in word.tableaux
            for c in found.difference(word.parses)
        )

    @cached_property
    def for_praat(self) -> Grammar:
        """The grammar, relabelled if Praat, which goes by strings, would mix things up."""
        tableaux = self.grammar.tableaux
        lists = ([t.input for t in tableaux], *(t.candidates for t in tableaux))
        if not self.confusable and all(len(set(names)) == len(names) for names in lists):
            return self.grammar
        tags: dict[int, str] = defaultdict(str)
        for w, word in enumerate(self.language.words):
            for parse in word.parses:
                tags[parse] += f"<{w}>"
        labels = (f"{c}{tags[c]}" for c in range(len(self.grammar.candidates)))
        relabelled = tuple(
            Tableau(str(t), [next(labels) for _ in tableau.candidates], tableau.marks)
            for t, tableau in enumerate(tableaux)
        )
        return replace(self.grammar, tableaux=relabelled)

    def form(self, w: int) -> str:
        """Return the partial output by which Praat knows word `w`."""
        return self.language.words[w].output if self.for_praat is self.grammar else f"<{w}>"
