"""The directions in which the data can tell weights apart, and those that they leave open."""

import numpy as np

from otk.model.grammar import Floats
from otk.statistics.maxent.likelihood import Objective
from otk.statistics.maxent.observations import Observations
from otk.statistics.maxent.region import Flags

_MANY = 1_000
_BLOCK = 8_192  # rows
SPAN_LIMIT = 4_000  # of the constraints or the contrasts, whichever are fewer


def span(rows: Floats) -> Floats:
    """Return orthonormal columns that span the rows, at a cost set by the shorter side."""
    wide = rows.shape[1] > max(len(rows), _MANY)
    if wide:  # several times quicker than the decomposition, though less exact
        rows = _unit(rows)
        squares, left = np.linalg.eigh(rows @ rows.T)
        kept = squares > 1e-11 * squares.max(initial=0)
        return np.asarray(rows.T @ (left[:, kept] / np.sqrt(squares[kept])))
    triangle, blocks = rows[:0], len(rows) // max(_BLOCK, 50 * rows.shape[1]) + 1
    for k in range(blocks):  # a sample of very many rows will often span everything
        triangle = np.asarray(np.linalg.qr(np.vstack([triangle, _unit(rows[k::blocks])]), "r"))
        _, sizes, right = np.linalg.svd(triangle, full_matrices=False)
        if (sizes > 1e-9).sum() == rows.shape[1]:
            break
    return np.asarray(right[sizes > 1e-9].T)


def _unit(rows: Floats) -> Floats:
    return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-300))


def rank(rows: Floats) -> int:
    """Count the independent rows, whose entries are of the order of 1 or are only rounding."""
    real = ((rows > 1e-10) | (rows < -1e-10)).any(axis=1)
    return int(span(rows if real.all() else rows[real]).shape[1])


def anywhere(seen: Observations) -> Floats:
    """Return values with no coincidence among them: a rank there is the rank nearly anywhere."""
    values = np.zeros(len(seen.spans))
    values[seen.felt] = np.random.default_rng(0).uniform(0, 1, len(seen.felt))
    return values


def parameters(seen: Observations) -> int:
    """Count the independent ways in which MaxEnt's weights change the chances of what is heard."""
    if min(seen.contrasts.shape) > SPAN_LIMIT:
        return min(len(seen.contrasts), len(seen.felt))
    if not seen.hidden:
        return rank(seen.contrasts)
    expected = Objective(seen).expectations(anywhere(seen) / seen.spans)
    slopes = seen.tableaux.centred(seen.marks / seen.spans, expected.chances)
    words = seen.words.sums(expected.posteriors[:, None] * slopes[seen.parses])
    return rank(np.vstack([words, np.delete(slopes, seen.parses, axis=0)]))


def left_open(seen: Observations, free: Flags) -> Floats:
    """Return orthonormal rows: the moves of the `free` weights that no tableau with data feels.

    Among very many weights a few random moves stand for all, as what feels any will feel those.
    """
    from scipy.linalg import null_space

    contrasts = seen.contrasts if free.all() else seen.contrasts[:, free]
    if not free.any() or min(contrasts.shape) > SPAN_LIMIT:
        return np.zeros((0, len(free)))
    known = span(contrasts if free.all() else contrasts[contrasts.any(axis=1)])
    if len(known) <= _MANY:
        moves = null_space(known.T)
    else:
        count = min(len(known) - known.shape[1], 3)
        moves = np.random.default_rng(0).normal(size=(len(known), count))
        moves -= known @ (known.T @ moves)
    found = np.zeros((moves.shape[1], len(free)))
    found[:, free] = np.linalg.qr(moves / seen.spans[free, None])[0].T
    return np.where(abs(found) > 1e-13, found, 0)
