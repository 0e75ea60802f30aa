"""Every string of some symbols, as the one tableau of a phonotactic grammar."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Self

import numpy as np

from otk.errors import OtkError
from otk.model.data import Datum
from otk.model.letters import unbracketed
from otk.model.lexicon import NOTHING
from otk.options import whole
from otk.theory.candidates import Candidates
from otk.theory.entries import TheoryEntry
from otk.theory.inventory import Inventory
from otk.theory.patterns import symbols_in
from otk.theory.spelling import Spelling
from otk.theory.units import LONGEST_WORD, PADDING, Rows, Word, plain

INPUT = "(word)"


@dataclass(frozen=True)
class StringSpace:
    """The strings go from short to long, and then in the order of the `symbols`.

    Their names have spaces, so that `t s` and `ts` differ.
    """

    inventory: Inventory
    symbols: Word
    lengths: range

    @classmethod
    def of(cls, theory: TheoryEntry, inventory: Inventory, most: int) -> Self:
        entry = theory["strings"]
        for key in (key for key in ("inputs", "candidates", "gen", "bases") if theory[key]):
            theory[key].fail("a theory of strings has no inputs and no GEN; remove one of the two.")
        if not isinstance(entry.value, dict) or len(entry.table(("of", "length"))) < 2:
            entry.fail('write { of = "X", length = [1, 3] }, where X is any symbol.')
        ends = [end.checked(whole(0, LONGEST_WORD)) for end in entry["length"].each()]
        if len(ends) != 2 or ends[0] > ends[1]:
            entry.fail("length is the least and the most, as in [1, 3].")
        with entry.blamed():
            symbols = symbols_in(entry["of"].joined(), inventory)
        space = cls(inventory, symbols, range(ends[0], ends[1] + 1))
        if (count := space._before(ends[1] + 1)) > most:
            fitting = [n for n in space.lengths if space._before(n + 1) <= most]
            shorter = f"a length of at most {fitting[-1]}" if fitting else "shorter strings"
            entry.fail(
                f"there are {count:{',' if count < 1e15 else '.1e'}}, and with these constraints "
                f"the limit is {most:,}; use {shorter}, or fewer symbols."
            )
        return space

    def __len__(self) -> int:
        return self._before(self.lengths.stop)

    def candidates(self) -> Candidates:
        size, total = len(self.symbols), len(self)
        table = np.zeros((total, max(self.lengths[-1], 1)), np.int32)
        for length in self.lengths:
            own = table[self._before(length) : self._before(length + 1)]
            for k in range(length):
                own[:, k] = np.arange(len(own)) // size ** (length - 1 - k) % size + 1
        words = (word for n in self.lengths for word in product(self.symbols, repeat=n))
        rows = Rows((PADDING, *plain(self.symbols)), table)
        return Candidates([INPUT], [total], list(map(_name, words)), rows, Spelling())

    def typed(self, texts: Sequence[str]) -> Candidates:
        """Return any words as candidates, whether or not they are among the strings."""
        words = list(map(self._split, texts))
        rows = Rows.of(list(map(plain, words)))
        return Candidates([INPUT], [len(words)], list(map(_name, words)), rows, Spelling())

    def place(self, datum: Datum) -> int | None:
        if datum.input not in (None, INPUT):
            raise OtkError(
                f'"{datum.output}" has the input "{datum.input}", but a theory of strings has no '
                "inputs; give just the words, and perhaps their counts."
            )
        word, number = self._split(datum.output), 0
        if len(word) not in self.lengths or not self._digits.keys() >= set(word):
            return None
        for symbol in word:
            number = number * len(self.symbols) + self._digits[symbol]
        return self._before(len(word)) + number

    def row(self, datum: Datum) -> int:
        if (place := self.place(datum)) is not None:
            return place
        word, least, most = self._split(datum.output), self.lengths[0], self.lengths[-1]
        others = [symbol for symbol in word if symbol not in self._digits]
        remedy = (
            f'add "{others[0]}" to their "of"'
            if others
            else f"give them length = [{min(least, len(word))}, {max(most, len(word))}]"
        )
        raise OtkError(
            f'"{datum.output}" is not among the theory\'s strings, so it has no probability; '
            f"{remedy}, or leave the word out."
        )

    def _split(self, text: str) -> Word:
        text = unbracketed(text)
        if (count := re.search(r"\s(\d+)$", text)) and count[1] not in self.inventory.symbols:
            raise OtkError(
                f'"{text}" ends in a number; put counts in a column of their own, after a tab or '
                'a comma, under the titles "word" and "count".'
            )
        return () if text == NOTHING else self.inventory.split(text, "")

    def _before(self, length: int) -> int:
        """Count the strings that are shorter."""
        return int(sum(len(self.symbols) ** n for n in range(self.lengths.start, length)))

    @cached_property
    def _digits(self) -> dict[str, int]:
        return {symbol: k for k, symbol in enumerate(self.symbols)}


def _name(word: Word) -> str:
    return " ".join(word) or NOTHING
