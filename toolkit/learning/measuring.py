"""How well a learner does: on its own words, on words that it never heard, and over time."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from otk.errors import OtkError
from otk.learning.history import DRAWS, History
from otk.model.grammar import Floats, Grammar, Ints
from otk.model.language import Language, types
from otk.options import Options, anything, number, option

SHARE = number(0.001, 0.999)
PANEL = "Measuring"
PER_DECADE = 10  # moments at which a run is held against the criterion
CRITERION = 0.9  # for an age of acquisition, unless another is given
AGE_TRIALS = 1000  # of each input at each of those moments
_SURE = 3.0  # standard errors
_MOST_DRAWS = 100_000  # that are worth spending on one of those moments


@dataclass(frozen=True)
class Measures(Options):
    test: Any = option(
        None,
        "Words to test the learned grammar on, with or without tableaux of their own.",
        anything(str, "FILE"),
        PANEL,
    )
    hold_out: float | None = option(
        None, "Test on this share of the inputs, and learn from the rest.", SHARE, PANEL
    )
    criterion: float | None = option(
        None,
        "Count the data needed to reach and keep this accuracy, with all words counted alike. "
        "It is taken on the test words, if there are any.",
        number(0.01, 1),
        PANEL,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.test is not None and self.hold_out:
            raise OtkError("--test and --hold-out both name the test words; give only one.")


class Test(NamedTuple):
    """Words to try a learned grammar on. Only the tableaux of `grammar` count, not its values."""

    grammar: Grammar
    language: Language


@dataclass(frozen=True, kw_only=True)
class Measuring:
    """What to record of a run: `history` counts moments, `trace` errors, and `draws` productions.

    With `ages`, the moments are kept that tell when each word was acquired.
    With `by_token`, the criterion is on the words heard, by their frequencies, as experiments had
    it in format 2. `decide` tells whether some grammar generates a language.
    """

    history: int = 0
    trace: int = 0
    test: Test | None = None
    criterion: float | None = None
    ages: bool = False
    by_token: bool = False
    draws: int = DRAWS
    decide: Callable[..., bool | None] | None = None


def held_out(
    grammar: Grammar, language: Language, share: float, seed: int
) -> tuple[Language, Test]:
    """Set aside this share of the inputs at random, each with all its tableaux and variants."""
    kinds = types(
        [word.morphemes] if word.morphemes else (grammar.tableaux[t].input for t in word.tableaux)
        for word in language.words
    )
    if (inputs := max(kinds) + 1) < 2:
        raise OtkError("the data have only one input, so no word can be held out.")
    count = min(max(round(SHARE.check("the share held out", share) * inputs), 1), inputs - 1)
    aside = set(np.random.default_rng([seed, 2]).permutation(inputs)[:count].tolist())

    def part(testing: bool) -> Language:
        kept = [w for w, kind in enumerate(kinds) if (kind in aside) == testing]
        place = {w: new for new, w in enumerate(kept)}
        tokens = tuple((place[w], weight) for w, weight in language.tokens if w in place)
        return Language(tuple(language.words[w] for w in kept), tokens)

    return part(False), Test(grammar, part(True))


@lru_cache(maxsize=16)
def moments(iterations: int, count: int) -> tuple[int, ...]:
    """Return 0 and at most `count` later moments. Most learning is early, so they widen."""
    return tuple(sorted({0, *map(round, np.geomspace(iterations, 1, count).tolist())}))


def checkpoints(iterations: int) -> tuple[int, ...]:
    return moments(iterations, math.ceil(PER_DECADE * math.log10(iterations)) + 1)


def ages(past: History, criterion: float) -> tuple[int | None, ...]:
    """Return for each word the data after which it stayed at the criterion, if it ended there.

    A variant need only reach that part of its own share.
    """
    final = past.final
    chances = final.along(past.learned, AGE_TRIALS * len(final.tokens))
    return tuple(_kept_from(past.data, curve, criterion) for curve in (chances / final.shares).T)


def data_to_criterion(past: History, measuring: Measuring, steady: bool) -> int | None:
    """Return the data after which accuracy never again fell below the criterion, if it ended above.

    Most moments are far from it. If the words came at a `steady` rate and count as they came, the
    learner's own errors show that, and only the other moments need measuring.
    """
    evenly, criterion, data = not measuring.by_token, measuring.criterion or 0, past.data
    judged = (evenly and past.test) or past.final
    if (final := float(judged.mean(judged.words, evenly))) < criterion:
        return None
    tokens, draws = judged.tokens, min(measuring.draws, _MOST_DRAWS)
    heft = 1.0 if evenly else tokens.mean() ** 2 / (tokens**2).mean()  # the draws in effect
    telling = (
        steady and judged is past.final and not (evenly and tokens.max() > 1.01 * tokens.min())
    )
    before, after, heard = np.zeros(len(data)), np.ones(len(data)), np.full(len(data), 1e-9)
    if telling and (errors := past.errors) is not None:
        lengths = np.diff(data)
        rates = 1 - np.diff(errors) / lengths
        before[1:], after[:-1], heard[1:-1] = rates, rates, np.minimum(lengths[:-1], lengths[1:])
    low, high = np.minimum(before, after)[:-1], np.maximum(before, after)[:-1]
    for size in (draws // 12, draws // 3, draws)[: 2 + (evenly and not telling)]:
        spread = criterion * (1 - criterion) / heard[:-1]
        margin = _SURE * np.sqrt(spread) + 1 / heard[:-1]
        doubtful = (low < criterion + margin) & (heard[:-1] < size * heft)
        doubtful[: np.flatnonzero(high < criterion - margin).max(initial=-1) + 1] = False
        if len(places := np.flatnonzero(doubtful)):
            low[places] = high[places] = judged.mean(
                judged.along(past.learned[places], size), evenly
            )
            heard[places] = size * heft
    return _kept_from(data, np.append((low + high) / 2, final), criterion)


def _kept_from(data: Ints, found: Floats, criterion: float) -> int | None:
    if found[-1] < criterion:
        return None
    if not len(below := np.flatnonzero(found < criterion)):
        return 0
    around = [below[-1], below[-1] + 1]
    return math.ceil(np.interp(criterion, found[around], data[around]))
