"""Simple harmonic bounding: one candidate is at least as good as another on every constraint."""

import numpy as np
from numpy.typing import NDArray

from otk.model.grammar import Floats, Ints

_BLOCK = 512  # rivals taken at a time, which caps the memory
_FEW = 64  # so few rows are quicker to compare all at once than a column at a time


def unbounded(marks: Floats) -> Ints:
    """Return, in order, the rows of a tableau that no single other row bounds.

    Rows with equal marks do not bound each other.
    """
    marks = marks[:, (marks != marks[0]).any(axis=0)]
    if not marks.size:
        return np.arange(len(marks))
    if len(marks) <= _FEW:
        no_worse = np.array([(row <= marks).all(axis=1) for row in marks])
        return np.flatnonzero(~(no_worse & ~no_worse.T).any(axis=0))
    # In this order a row can be bounded only by an earlier one, and light rows bound the most.
    left = np.lexsort((*marks.T, marks.sum(axis=1)))
    kept = []
    while len(left):
        rest = marks[left]
        free = ~_bounded(rest, rest[:_BLOCK])
        kept.append(left[:_BLOCK][free[:_BLOCK]])
        left = left[_BLOCK:][free[_BLOCK:]]
    return np.sort(np.concatenate(kept))


def _bounded(marks: Floats, rivals: Floats) -> NDArray[np.bool_]:
    """Tell which rows some rival bounds. Each row has a bit for each rival."""
    no_worse = np.full((len(marks), -(-len(rivals) // 8)), 255, np.uint8)
    better = np.zeros_like(no_worse)
    for column, theirs in zip(marks.T, rivals.T, strict=True):
        levels = np.unique(theirs)
        below = np.packbits(theirs < np.append(levels, np.inf)[:, None], axis=1)
        no_worse &= below[levels.searchsorted(column, side="right")]
        better |= below[levels.searchsorted(column, side="left")]
    return np.asarray((no_worse & better).any(axis=1))
