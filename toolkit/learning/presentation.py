"""The order in which a run hears its words, a block at a time so that memory stays flat."""

from collections.abc import Iterator

import numpy as np

from otk.kernel.state import Positions
from otk.learning.shared import Order
from otk.model.language import Language

BLOCK = 2**16


def blocks(language: Language, order: str, total: int, seed: int) -> Iterator[Positions]:
    """Yield `total` words in blocks of BLOCK, the last padded. In random order there are none."""
    if order == Order.SHUFFLED:
        for block in _shuffled(language, total, np.random.default_rng(seed)):
            yield np.resize(block, BLOCK)
    elif order == Order.FILE:
        words, counts = np.array(language.tokens).T
        ends = counts.cumsum()
        for start in range(0, total, BLOCK):
            places = np.arange(start, start + BLOCK) % ends[-1]
            yield words[ends.searchsorted(places, side="right")].astype(np.uint32)


def _shuffled(language: Language, total: int, rng: np.random.Generator) -> Iterator[Positions]:
    # Rounding from a random offset gives each word its share, to within one token.
    ends = np.cumsum([word.weight for word in language.words])
    ends = np.floor(ends / ends[-1] * total + rng.uniform(1e-6, 1 - 1e-6)).astype(np.int64)
    left = np.diff(ends, prepend=0)
    while left.any():
        counts = rng.multivariate_hypergeometric(left, min(BLOCK, left.sum()))
        left -= counts
        yield rng.permutation(np.repeat(np.arange(len(left), dtype=np.uint32), counts))
