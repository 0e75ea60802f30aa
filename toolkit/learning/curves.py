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
    inputs = list(dict.fromkeys(word.source for word in language.words))
    if len(inputs) < 2:
        raise OtkError("the data have only one input, so no word can be held out.")
    count = min(
        max(round(SHARE.check("the share held out", share) * len(inputs)), 1), len(inputs) - 1
    )
    aside = {inputs[i] for i in np.random.default_rng([seed, 2]).permutation(len(inputs))[:count]}

    def part(testing: bool) -> Language:
        kept = [w for w, word in enumerate(language.words) if (word.source in aside) == testing]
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
    data: Ints,
    errors: Ints | None,
    final: float,
    measure: Callable[[Ints, int], Floats],
    criterion: float,
    draws: int,
    heft: float = 1.0,
) -> int:
    """Return the data after which accuracy never again fell below the criterion.

    At the last moment it is `final`, which meets the criterion. Most moments are far from it, as
    the learner's own `errors` around them show. At the others, `measure` gives the accuracy from
    a number of draws, of which uneven frequencies leave the share `heft` in effect.
    """
    before, after, heard = np.zeros(len(data)), np.ones(len(data)), np.full(len(data), 1e-9)
    if errors is not None:
        lengths = np.diff(data)
        rates = 1 - np.diff(errors) / lengths
        before[1:], after[:-1], heard[1:-1] = rates, rates, np.minimum(lengths[:-1], lengths[1:])
    low, high = np.minimum(before, after)[:-1], np.maximum(before, after)[:-1]
    for size in (draws // 12, draws // 3):
        spread = criterion * (1 - criterion) / heard[:-1]
        margin = _SURE * np.sqrt(spread) + 1 / heard[:-1]
        doubtful = (low < criterion + margin) & (heard[:-1] < size * heft)
        doubtful[: np.flatnonzero(high < criterion - margin).max(initial=-1) + 1] = False
        if len(places := np.flatnonzero(doubtful)):
            low[places] = high[places] = measure(places, size)
            heard[places] = size * heft
    found = np.append((low + high) / 2, final)
    if not len(below := np.flatnonzero(found < criterion)):
        return 0
    around = [below[-1], below[-1] + 1]
    return math.ceil(np.interp(criterion, found[around], data[around]))
