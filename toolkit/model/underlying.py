"""Between a lexicon and the tableaux: the inputs that a word's morphemes can spell."""

import math
from collections.abc import Sequence
from itertools import product

from otk.errors import OtkError, nearest
from otk.model.grammar import Floats, Grammar, Tableau
from otk.model.letters import BOUNDARIES, unbracketed
from otk.model.lexicon import Morpheme, joint

MAX_INPUTS = 100_000  # of one word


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
        spellings = (named.get(plain(mark.join(forms))) for mark in ("", *BOUNDARIES))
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
    return joint(part.probabilities for part in entries(grammar, names))


def plain(input: str) -> str:
    """Return an input without its spaces, or the marks around it."""
    return unbracketed("".join(input.split()))


def by_input(tableaux: Sequence[Tableau]) -> dict[str, list[int]]:
    found: dict[str, list[int]] = {}
    for t, tableau in enumerate(tableaux):
        found.setdefault(plain(tableau.input), []).append(t)
    return found
