"""Morphemes whose underlying forms are not known for certain."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce
from typing import Self
from unicodedata import category

import numpy as np
from numpy.typing import ArrayLike, NDArray

from otk.errors import OtkError
from otk.model.letters import TIES, composed, decomposed, letters

NOTHING = "∅"  # how an empty form is written
_LEADING = "ˈˌ'"  # marks that belong to the next letter


@dataclass(frozen=True)
class Morpheme:
    """A morpheme's possible underlying `forms`, and how probable each is.

    A form is chosen by independent `features`, each given as the probabilities of its values.
    There is one form for each combination of values, and the last feature changes fastest.
    """

    name: str
    forms: tuple[str, ...]
    features: tuple[tuple[float, ...], ...]

    def __post_init__(self) -> None:
        features = tuple(tuple(map(float, feature)) for feature in self.features)
        vars(self).update(forms=tuple(self.forms), features=features)
        if len(self.forms) != math.prod(self.shape):
            raise OtkError(
                f'morpheme "{self.name}" has {len(self.forms):,} forms, but its features have '
                f"{math.prod(self.shape):,} combinations of values; give a form for each."
            )
        if not all(f and min(f) >= 0 and abs(sum(f) - 1) < 1e-6 for f in features):
            raise OtkError(
                f'the values of each feature of "{self.name}" need probabilities that sum to 1.'
            )

    @classmethod
    def among(cls, name: str, forms: Iterable[str]) -> Self:
        """Return a morpheme for which these forms are equally probable.

        Each letter, and each kind of mark on a letter, is a feature if they all combine freely,
        as in pa, pá, paː and páː. Otherwise the choice of form is one feature.
        """
        forms = list(dict.fromkeys(forms))
        spelled = [_properties(form) for form in forms]
        places = sorted({place for each in spelled for place in each})
        rows = [[each.get(place, "") for place in places] for each in spelled]
        columns = [list(dict.fromkeys(column)) for column in zip(*rows, strict=True)]
        sizes = [len(values) for values in columns]
        if math.prod(sizes) == len(forms) == len(set(map(tuple, rows))):
            numbered = [list(map(list.index, columns, row)) for row in rows]
            forms = [form for _, form in sorted(zip(numbered, forms, strict=True))]
        else:
            sizes = [len(forms)]
        return cls(name, tuple(forms), tuple((1 / size,) * size for size in sizes if size > 1))

    @property
    def shape(self) -> tuple[int, ...]:
        """How many values each feature has."""
        return tuple(map(len, self.features))

    @property
    def probabilities(self) -> NDArray[np.float64]:
        """The probability of each of the `forms`."""
        return joint(self.features)

    @property
    def likeliest(self) -> str:
        return self.forms[int(self.probabilities.argmax())]


def joint(choices: Iterable[ArrayLike]) -> NDArray[np.float64]:
    """Return the chance of each combination of independent choices, the last changing fastest."""
    return reduce(lambda a, b: np.outer(a, np.asarray(b)).ravel(), choices, np.ones(1))


def segments(form: str) -> list[str]:
    """Return a form's letters, each with the stress mark before it and the digits after it."""
    found: list[str] = []
    for letter in letters(composed(form)):
        if found and (letter[0].isdecimal() or found[-1][-1] in _LEADING):
            found[-1] += letter
        else:
            found.append(letter)
    return found


def _properties(form: str) -> dict[tuple[int, str], str]:
    """Return what a form has at each place: a letter, and marks of each Unicode category."""
    found: dict[tuple[int, str], str] = {}
    for number, letter in enumerate(segments(form)):
        for c in decomposed(letter):
            kind = "Ll" if c in TIES else category(c).replace("Lu", "Ll")
            place = number, "before" if c in _LEADING else kind
            found[place] = found.get(place, "") + c
    return found
