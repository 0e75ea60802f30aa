"""Harmonic Grammar as linear programming (Potts et al. 2010).

Weights satisfy a comparison (a loser's marks minus the winner's) if `row @ weights > 0`. Scaling
changes no winner, so that can be asked as `row @ weights >= 1`, and positivity as `weights >= 1`.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from scipy.optimize import linprog, nnls

from otk.errors import OtkError
from otk.model.bounding import unbounded
from otk.model.grammar import Floats, Ints

SLACK = 1e-3  # how much of a margin of 1 rounding may eat
_ZERO = 1e-13


class Weighing(NamedTuple):
    """Weights that satisfy the rows, or else None and some rows that contradict each other."""

    weights: Floats | None
    contradiction: Ints = np.empty(0, np.int64)


def weigh(rows: Floats, signed: bool = False, start: Floats | None = None) -> Weighing:
    """Decide whether positive (or, if `signed`, any) weights satisfy all the rows.

    Weights that nearly do so make a good `start`.
    """
    return _by_parts(lambda part: _quickly(part, signed) or _surely(part, signed), rows, start)


def small_weights(rows: Floats, signed: bool = False) -> Floats:
    """Return whole weights for satisfiable rows: those of least sum, scaled until they round.

    If `signed`, they are positive all the same unless they cannot be.
    """
    rows = rows / np.minimum(1, abs(rows).max(axis=1, keepdims=True))
    signed = signed and weigh(rows).weights is None
    least = _by_parts(_least_signed if signed else _least, rows).weights
    scale = 1.0
    while least is not None and scale * abs(least).max() < 1 / _ZERO:
        weights = np.round(scale * least) + 0.0
        if (rows @ weights > _ZERO * (abs(rows) @ abs(weights))).all():
            return weights
        scale += max(0.25, scale // 16)
    raise OtkError("weights exist, but are too large to compute with; use --framework ot.")


def essential(rows: Floats, limit: int, signed: bool = False) -> Ints | None:
    """Return the rows that follow neither from the others nor, unless `signed`, from positivity.

    Return None rather than keep track of more than `limit` of them.
    """
    given = np.zeros((1, rows.shape[1])) if signed else np.eye(rows.shape[1])

    def follows(row: int, others: list[int]) -> bool:
        cone = np.vstack([rows[others], given]).T
        return bool(nnls(cone, rows[row], maxiter=100 * len(cone))[1] < 1e-9)

    doubtful = np.flatnonzero((rows < 0).any(axis=1) | signed)
    if len(doubtful) and not signed:
        doubtful = doubtful[unbounded(rows[doubtful])]
    kept: list[int] = []
    for row in sorted(doubtful.tolist(), key=lambda row: abs(rows[row]).sum()):
        if not follows(row, kept):
            kept.append(row)
            if len(kept) > limit:
                return None
    for row in kept[::-1]:
        if follows(row, others := [other for other in kept if other != row]):
            kept = others
    return np.array(kept, np.int64)


def _by_parts(
    solve: Callable[[Floats], Weighing], rows: Floats, start: Floats | None = None
) -> Weighing:
    """Solve for the rows that fare worst until none fails, since few of them matter."""
    step = 4 * rows.shape[1] + 100
    if 0 < len(rows) <= 3 * step:
        return solve(rows)
    chosen, weights = np.zeros(len(rows), bool), np.ones(rows.shape[1]) if start is None else start
    while (margins := np.where(chosen, np.inf, rows @ weights)).min(initial=1) < 1 - SLACK:
        chosen[np.argsort(margins, kind="stable")[:step]] = True
        weighing = solve(rows[chosen])
        if weighing.weights is None:
            return Weighing(None, np.flatnonzero(chosen)[weighing.contradiction])
        weights = weighing.weights
    return Weighing(weights)


def _quickly(rows: Floats, signed: bool) -> Weighing | None:
    """Try least squares, far cheaper to start than HiGHS; trust it only if its proof checks.

    The nearest that a mixture of rows comes to zero is either zero, a contradiction, or points
    to the weights with the widest margin.
    """
    size = rows.shape[1]
    every = rows if signed else np.vstack([rows, np.eye(size)])
    with suppress(RuntimeError):
        mixture = nnls(np.vstack([every.T, np.ones(len(every))]), np.eye(size + 1)[size])[0]
        direction = mixture @ every
        if mixture.sum() > 0.5 and abs(direction).max() < _ZERO:
            return Weighing(None, np.flatnonzero(mixture[: len(rows)] > 0))
        if (margin := (every @ direction).min()) > _ZERO * abs(direction).max():
            return Weighing(direction / margin)
    return None


def _surely(rows: Floats, signed: bool) -> Weighing:
    """Minimise the shortfall from a margin of 1, which is either 0 or at least 1."""
    size = rows.shape[1]
    result = linprog(
        np.eye(size + 1)[size],
        A_ub=-np.column_stack([rows, np.ones(len(rows))]),
        b_ub=-np.ones(len(rows)),
        bounds=[(None if signed else 1, None)] * size + [(0, None)],
    )
    if result.x is not None and result.x[size] > 0.5:
        return Weighing(None, np.flatnonzero(result["ineqlin"].marginals))
    if result.x is None or (rows @ result.x[:size]).min() < 0.5:
        raise OtkError("the marks differ too much in size to find weights; rescale them.")
    return Weighing(result.x[:size])


def _least(rows: Floats) -> Weighing:
    ones = np.ones(rows.shape[1])
    return Weighing(linprog(ones, A_ub=-rows, b_ub=-np.ones(len(rows)), bounds=(1, None)).x)


def _least_signed(rows: Floats) -> Weighing:
    """Each weight is a positive part less a negative one, which costs more."""
    costs = np.repeat([1, 10], rows.shape[1])
    parts = linprog(costs, A_ub=np.hstack([-rows, rows]), b_ub=-np.ones(len(rows))).x
    return Weighing(None if parts is None else np.subtract(*parts.reshape(2, -1)))
