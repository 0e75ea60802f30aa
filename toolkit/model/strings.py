"""What a grammar knows if its one tableau holds every string of some symbols."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from otk.model.data import Datum

LEFT_OUT = "(the strings are in the theory)"  # the input that stands for them in a saved grammar


class Strings(Protocol):
    def __len__(self) -> int: ...

    def place(self, datum: Datum) -> int | None:
        """Return a word's row in the tableau, or None if it is not among the strings."""

    def row(self, datum: Datum) -> int:
        """As `place`, but refuse a word that is not among the strings."""

    def marks(self, words: Sequence[str], constraints: Sequence[str]) -> NDArray[np.float64]:
        """Count the marks of any words, as (words, constraints)."""
