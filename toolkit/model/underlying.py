"""Between a lexicon and the tableaux: the inputs that a word's morphemes can spell, and back."""

import math
from collections.abc import Sequence
from functools import cache, lru_cache, reduce
from itertools import product
from unicodedata import normalize

import numpy as np

from otk.errors import OtkError, nearest
from otk.model.grammar import Floats, Grammar, Tableau
from otk.model.lexicon import BOUNDARY, Morpheme, letters

MAX_INPUTS = 100_000  # of one word

_Letters = tuple[str, ...]


def entries(grammar: Grammar, names: Sequence[str]) -> list[Morpheme]:
    """Return a word's morphemes. One that occurs twice has the same form twice, so counts once."""
    for name in names:
        if name not in grammar.morphemes:
            raise OtkError(
                f'the morpheme "{name}" is not in the lexicon; add it there, or correct it. '
                f"The nearest are {nearest(name, grammar.morphemes)}."
            )
    return [grammar.morphemes[name] for name in dict.fromkeys(names)]


def inputs(grammar: Grammar, names: Sequence[str], named: dict[str, list[int]]) -> tuple[int, ...]:
    """Return the tableau for each choice of the morphemes' forms, the last changing fastest.

    `named` has the tableaux `by_input`.
    """
    parts, gloss = entries(grammar, names), "-".join(names)
    if (count := math.prod(len(part.forms) for part in parts)) > MAX_INPUTS:
        raise OtkError(
            f'the lexicon allows {count:,} inputs for "{gloss}", and the limit is {MAX_INPUTS:,}; '
            "give its morphemes fewer possible forms."
        )
    places = [[part.name for part in parts].index(name) for name in names]
    found = []
    for choice in product(*(part.forms for part in parts)):
        forms = [choice[place] for place in places]
        input = "".join(forms)
        spellings = (named.get(_plain(joint.join(forms))) for joint in ("", "-", "+", "="))
        tableaux = named.get(input) or next(filter(None, spellings), [])
        if len(tableaux) != 1:
            raise OtkError(
                f'the lexicon allows the input "{input}" for "{gloss}", but '
                + (
                    f"{len(tableaux)} tableaux have that input; give each its own."
                    if tableaux
                    else "no tableau has it; add that input, or list the possible forms of each "
                    "morpheme in a --lexicon file that does not allow it."
                )
            )
        found += tableaux
    return tuple(found)


def chances(grammar: Grammar, names: Sequence[str]) -> Floats:
    """Return the probability of each of the `inputs`."""
    each = (part.probabilities for part in entries(grammar, names))
    return reduce(lambda a, b: np.outer(a, b).ravel(), each, np.ones(1))


def cuts(input: str, pieces: Sequence[str]) -> set[tuple[str, ...]]:
    """Cut an input into the morphemes that surface as these pieces.

    It is cut at its own boundaries if it has them, and else in each way that takes fewest edits.
    """
    own = BOUNDARY.split(_plain(input))
    if len(own) == len(pieces) > 1:
        return {tuple(own)}
    spelled = tuple(tuple(letters(_plain(piece))) for piece in pieces)
    return _cheapest(tuple(letters(_plain(input))), spelled)[1]


@lru_cache(maxsize=2**16)
def _cheapest(input: _Letters, pieces: tuple[_Letters, ...]) -> tuple[int, set[tuple[str, ...]]]:
    if len(pieces) == 1:
        return _edits(input, pieces[0]), {("".join(input),)}
    ways = [
        (_edits(input[:cut], pieces[0]) + edits, ("".join(input[:cut]), *rest))
        for cut in range(len(input) + 1)
        for edits, rests in [_cheapest(input[cut:], pieces[1:])]
        for rest in rests
    ]
    fewest = min(ways)[0]
    return fewest, {way for edits, way in ways if edits == fewest}


def _edits(a: _Letters, b: _Letters) -> int:
    @cache
    def between(i: int, j: int) -> int:
        if not (i and j):
            return i + j
        changed = between(i - 1, j - 1) + (a[i - 1] != b[j - 1])
        return min(changed, between(i - 1, j) + 1, between(i, j - 1) + 1)

    return between(len(a), len(b))


def _plain(input: str) -> str:
    return normalize("NFC", "".join(input.split())).strip("|/[]")


def by_input(tableaux: Sequence[Tableau]) -> dict[str, list[int]]:
    found: dict[str, list[int]] = {}
    for t, tableau in enumerate(tableaux):
        found.setdefault(_plain(tableau.input), []).append(t)
    return found
