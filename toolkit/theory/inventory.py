"""The symbols of a theory, its classes, and how a word is split into symbols."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from otk.errors import OtkError, nearest
from otk.model.letters import BOUNDARIES, SUBSCRIPTS, TILDE, composed, decomposed, letters
from otk.theory.units import LONGEST_WORD, Word

PROSODY = "().ˈˌ'12⟨⟩"
MARKS = f"{BOUNDARIES}{PROSODY}>0∅{SUBSCRIPTS},{TILDE}"  # what a word may hold beside symbols
MINUSES = ("-", "−", "–")

_VOWELS = "aeiouyæøœɐɑɒɔəɘɚɛɜɝɞɤɨɪɯɵɶʉʊʌʏAEIOUV"


@dataclass(frozen=True)
class Inventory:
    """`features` are the classes that tell symbols apart when one of them is flipped.

    If it is `inferred`, nobody declared it, and its only classes are the vowels V and the rest, C.
    """

    symbols: Word
    classes: Mapping[str, frozenset[str]] = field(default_factory=dict)
    features: frozenset[str] = frozenset()
    inferred: bool = False
    morphemes: Mapping[str, frozenset[str]] = field(default_factory=dict)  # by class
    weighed: bool = False  # whether syllables are labelled heavy and light
    groups: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # of classes, as place is
    synonyms: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # of a chart's features

    def members(self, name: str) -> frozenset[str] | None:
        # With nothing declared, a pattern may name a small letter that no word happens to have.
        is_letter = self.inferred and name[:1].islower() and len(letters(name, MARKS)) == 1
        is_symbol = is_letter or name in self.symbols
        return self.classes.get(name, frozenset([name]) if is_symbol else None)

    def split(self, word: str, marks: str = BOUNDARIES) -> Word:
        """Return the symbols of a word by longest match, and any of the `marks` among them."""
        text, tokens = decomposed(word), []
        for found in self._longest.finditer(text):
            if found[0] not in self._spellings and found[0] not in marks:
                raise self._unknown(word, found.start())
            tokens.append(self._spellings.get(found[0], found[0]))
        if len(tokens) > LONGEST_WORD < sum(token not in marks for token in tokens):
            raise OtkError(f'"{word[:20]}..." has more than the limit of {LONGEST_WORD} symbols.')
        return tuple(tokens)

    def _unknown(self, word: str, place: int) -> OtkError:
        *before, letter = letters(decomposed(word)[: place + 1])
        letter = letters(decomposed(word)[place + 1 - len(letter) :])[0]
        where = f'after "{"".join(before)}"' if before else "at its start"
        cause = (
            f'"{word}" cannot be split into symbols: "{letter}", {where}, is not one. The nearest '
            f"are {nearest(letter, self._spellings)}; or add it to a class or to symbols."
        )
        return OtkError(composed(cause))

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {decomposed(symbol): symbol for symbol in self.symbols}

    @cached_property
    def _longest(self) -> re.Pattern[str]:
        known = sorted(self._spellings, key=len, reverse=True)
        return re.compile("|".join([*map(re.escape, known), r"\S"]))

    def differences(self, one: str, other: str, also: Collection[str] = ()) -> frozenset[str]:
        """Return the features, and the classes among `also`, that hold just one of two symbols."""
        names = self.features.union(also)
        return frozenset(n for n in names if (one in self.classes[n]) != (other in self.classes[n]))

    def value(self, symbol: str, feature: str) -> str:
        """Return + or -, or 0 where a chart gives neither."""
        if symbol in self.classes[feature]:
            return "+"
        return "-" if symbol in self.classes.get(f"-{feature}", [symbol]) else "0"

    @property
    def chart(self) -> dict[str, dict[str, str]]:
        """Each symbol's value for each feature that some symbol has."""
        names = [name for name in self.classes if name in self.features and self.classes[name]]
        return {s: {name: self.value(s, name) for name in names} for s in self.symbols if names}


def is_vowel(symbol: str) -> bool:
    return decomposed(symbol)[0] in _VOWELS


def inferred(words: Iterable[str]) -> Inventory:
    """Return an inventory for words that come with none: their letters."""
    pieces = dict.fromkeys(composed(" ".join(words)).split())
    found = (letter for piece in pieces for letter in letters(piece, MARKS))
    symbols = tuple(s for s in dict.fromkeys(found) if s.strip(f"{MARKS}[]/|"))
    vowels = frozenset(s for s in symbols if is_vowel(s))
    classes = {"V": vowels, "C": frozenset(symbols) - vowels} if vowels else {}
    return Inventory(symbols, classes, inferred=True)
