"""How well a learner does: on its own words, on words that it never heard, and over time."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from otk.errors import OtkError
from otk.model.grammar import Floats, Grammar, Ints
from otk.model.language import Language
from otk.options import number

CRITERION = number(0.01, 1)
SHARE = number(0.001, 0.999)
DRAWS = 2_000  # productions behind an accuracy, which give it a standard error of 0.011 at most
PER_DECADE = 10  # moments at which a run is held against the criterion
_SURE = 3.0  # standard errors


class Test(NamedTuple):
    """Words to try a learned grammar on. Only the tableaux of `grammar` count, not its values."""

    grammar: Grammar
    language: Language


def held_out(
    grammar: Grammar, language: Language, share: float, seed: int
) -> tuple[Language, Test]:
    """Set aside this share of the inputs at random. An input's variants stay together."""
    inputs = list(dict.fromkeys(word.tableaux for word in language.words))
    if len(inputs) < 2:
        raise OtkError("the data have only one input, so no word can be held out.")
    count = min(
        max(round(SHARE.check("the share held out", share) * len(inputs)), 1), len(inputs) - 1
    )
    aside = {inputs[i] for i in np.random.default_rng([seed, 2]).permutation(len(inputs))[:count]}

    def part(testing: bool) -> Language:
        kept = [w for w, word in enumerate(language.words) if (word.tableaux in aside) == testing]
        place = {w: new for new, w in enumerate(kept)}
        tokens = tuple((place[w], weight) for w, weight in language.tokens if w in place)
        return Language(tuple(language.words[w] for w in kept), tokens)

    return part(False), Test(grammar, part(True))


def accuracy(chances: Floats, language: Language) -> Floats:
    """Average the words' chances, in the last dimension, by their frequencies."""
    counts = np.array([word.weight for word in language.words])
    return np.asarray((chances * counts).sum(axis=-1) / counts.sum())


@lru_cache(maxsize=16)
def moments(iterations: int, count: int) -> tuple[int, ...]:
    """Return 0 and at most `count` later moments. Most learning is early, so they widen."""
    return tuple(sorted({0, *map(round, np.geomspace(iterations, 1, count).tolist())}))


def checkpoints(iterations: int) -> tuple[int, ...]:
    return moments(iterations, math.ceil(PER_DECADE * math.log10(iterations)) + 1)


def data_to_criterion(
    data: Ints, measure: Callable[[Ints, int], Floats], criterion: float, draws: int, heft: float
) -> int:
    """Return the data after which accuracy never again fell below the criterion.

    It is known to meet it at the last of the moments in `data`. `measure` gives the accuracy at
    some of them, by position, from a number of draws, of which the share `heft` count in full.
    Most moments are far from the criterion, so only the doubtful ones get all the `draws`.
    """
    found = np.ones(len(data))
    doubtful, spread = np.arange(len(data)), criterion * (1 - criterion)
    for size in (draws // 16, draws // 4, draws):
        found[doubtful] = measure(doubtful, size)
        margin = _SURE * math.sqrt(spread / (size * heft)) if spread else 1 / size
        failed = doubtful[found[doubtful] < criterion - margin]
        close = abs(found[doubtful] - criterion) <= margin
        doubtful = doubtful[close & (doubtful > failed.max(initial=-1))]
        if not len(doubtful):
            break
    below = np.flatnonzero(found[:-1] < criterion)
    if not len(below):
        return 0
    around = [below[-1], below[-1] + 1]
    return math.ceil(np.interp(criterion, np.maximum.accumulate(found[around]), data[around]))
