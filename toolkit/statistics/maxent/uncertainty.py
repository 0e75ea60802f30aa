"""How far the data pin each weight down: a standard error, or the reason why it has none."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from otk.model.ercs import fixed_rows
from otk.model.grammar import Floats
from otk.model.language import Language
from otk.statistics.maxent import speakers
from otk.statistics.maxent.freedom import SPAN_LIMIT, span
from otk.statistics.maxent.likelihood import Objective
from otk.statistics.maxent.region import Flags, Region
from otk.statistics.maxent.search import NEWTON_LIMIT, one_thread, polished

_SLIGHT = 1e-6
_MOST_TERMS = 4  # of a combination that is worth stating


class Looseness(StrEnum):
    """Why a weight has no ordinary standard error."""

    NO_EFFECT = "no effect"
    INSEPARABLE = "inseparable"
    AT_BOUND = "at its bound"
    FIXED_RANKING = "held by a fixed ranking"
    PRIOR = "held only by the prior"
    UNBOUNDED = "unbounded"
    NOT_CONVERGED = "not converged"
    PROPORTIONS = "no counts"
    TOO_MANY = "too many constraints"
    ONE_SPEAKER = "rests on one speaker"


EXPLANATIONS = {
    Looseness.NO_EFFECT: "No effect: the marks of {} never differ within an attested tableau.",
    Looseness.INSEPARABLE: "Inseparable: other weights for {} would fit the data just as well.",
    Looseness.FIXED_RANKING: "The weights of {} are as close as a fixed ranking allows.",
    Looseness.PRIOR: "Held only by the prior: the data set no limit to the weight of {}.",
    Looseness.UNBOUNDED: "Unbounded: the data set no limit to the weight of {}.\n"
    "What is shown is where the search stopped.",
    Looseness.TOO_MANY: f"Standard errors are computed for at most {NEWTON_LIMIT:,} constraints.",
    Looseness.ONE_SPEAKER: "Too few speakers: one alone decides the weight of {}.",
}


@dataclass(frozen=True)
class Uncertainty:
    """`errors` are meaningless for the weights that some of the `reasons` flag.

    `combinations` has the coefficients and the error of each sum of inseparable weights that the
    data do determine. Along the `endless` directions, the weights stand where the search stopped.
    Each error has its degrees of freedom in `df`, which are infinite without speakers.
    """

    errors: Floats
    df: Floats
    reasons: dict[Looseness, Flags]
    combinations: tuple[tuple[Floats, float | None], ...] = ()
    endless: tuple[Floats, ...] = ()


def uncertainty(
    objective: Objective, region: Region, weights: Floats, language: Language
) -> Uncertainty:
    """Invert the curvature at the peak, holding still the weights that press against a limit."""
    seen, count = objective.seen, len(weights)
    idle = ~seen.marks.any(axis=0)
    reasons = {
        Looseness.NO_EFFECT: idle,
        Looseness.AT_BOUND: (weights == region.floor) & ~idle,
        Looseness.FIXED_RANKING: np.isin(np.arange(count), region.pressed(weights)),
    }
    known, bare = objective.precisions > 0, Objective(seen)
    if count > NEWTON_LIMIT:
        if min(seen.contrasts.shape) <= SPAN_LIMIT:
            reasons[Looseness.INSEPARABLE] = (_leverage(span(seen.contrasts)) < 1 - _SLIGHT) & ~idle
        reasons[Looseness.TOO_MANY] = ~np.any(list(reasons.values()), axis=0)
        return Uncertainty(np.zeros(count), np.full(count, math.inf), reasons)
    with one_thread():
        rising, flat, pinned = unpinned(bare, region, weights)
        if known.any() and not known.all():  # one weight's prior may pin down another weight
            rising[~known], flat[~known] = (
                flags[~known] for flags in unpinned(objective, region, weights)[:2]
            )
    rising &= ~reasons[Looseness.AT_BOUND]
    reasons[Looseness.INSEPARABLE] = flat & ~idle
    reasons[Looseness.PRIOR], reasons[Looseness.UNBOUNDED] = rising & known, rising & ~known
    moves = free_moves(region, weights)
    hessian = objective.tokens * moves.T @ objective.hessian(weights) @ moves
    scale = np.sqrt(np.maximum(hessian.diagonal(), 1e-300))
    inverse = np.linalg.pinv(hessian / np.outer(scale, scale), 1e-11, hermitian=True)
    covariance = (moves / scale) @ inverse @ (moves / scale).T
    variances = covariance.diagonal()
    reasons[Looseness.INSEPARABLE] |= (variances <= 0) & ~np.any(list(reasons.values()), axis=0)
    loose = reasons[Looseness.INSEPARABLE] & ~rising & ~reasons[Looseness.FIXED_RANKING]
    sums = () if seen.hidden or not loose.any() else _combinations(pinned.T * seen.spans, loose)
    clustered = speakers.count(language) and moves.size
    sandwich = speakers.Sandwich.of(seen, language, weights, moves) if clustered else None

    def error(row: Floats) -> tuple[float, float]:
        direction = covariance @ row
        variance = abs(float(row @ direction))
        return sandwich.error(direction, variance) if sandwich else (variance**0.5, math.inf)

    errors, df = np.array(list(map(error, np.eye(count)))).T
    reasons[Looseness.ONE_SPEAKER] = np.isnan(df) & ~np.any(list(reasons.values()), axis=0)
    spreads = ((row, *error(row)) for row in sums if row @ covariance @ row > 0)
    combinations = tuple((row, None if math.isnan(own) else e) for row, e, own in spreads)
    endless = (np.eye(count) - pinned @ pinned.T)[reasons[Looseness.UNBOUNDED]].round(
        9
    ) / seen.spans
    return Uncertainty(errors, df, reasons, combinations, tuple(endless))


def _combinations(rows: Floats, loose: Flags) -> Iterator[Floats]:
    """Yield the short sums of `loose` weights in the reduced echelon form of independent rows."""
    from scipy.linalg import qr

    if not len(rows):
        return
    pivots = np.sort(qr(rows, mode="r", pivoting=True)[1][: len(rows)])
    for row in np.linalg.solve(rows[:, pivots], rows):
        terms = abs(row) > 1e-9
        if 1 < terms.sum() <= _MOST_TERMS and loose[terms].all():
            yield (row * terms / abs(row[terms]).min()).round(9)


def _leverage(basis: Floats) -> Floats:
    """Return how much of each weight's own direction lies in a span: 1 if that determines it."""
    return np.asarray((basis**2).sum(axis=1))


def unpinned(objective: Objective, region: Region, weights: Floats) -> tuple[Flags, Flags, Floats]:
    """Tell which weights would grow without end, and which lie along a ridge.

    The candidates that the weights can rule out for nothing vanish, and it is left to the priors
    and the contrasts among the others to determine the weights. Their span comes last.
    """
    seen, priors = objective.seen, np.eye(len(weights))[objective.precisions > 0]
    whole = _leverage(span(np.vstack([seen.contrasts, priors])))
    rarest = objective.shares[objective.shares > 0].min()
    limit = polished(objective, region, weights, enough=max(1e-9 * rarest, 1e-15)).weights
    expected = objective.expectations(limit)
    alive = np.maximum(expected.predicted, expected.heard) > _SLIGHT * rarest
    shares = alive / seen.tableaux.spread(np.maximum(seen.tableaux.sums(alive * 1.0), 1))
    rows = seen.tableaux.centred(seen.marks, shares)[alive] / seen.spans
    left = span(np.vstack([rows[abs(rows).max(axis=1) > 1e-12], priors]))
    loosened = whole - _leverage(left) > _SLIGHT
    rising = loosened & _endless(left, region, seen.spans) if loosened.any() else loosened
    flat = loosened & ~rising
    if seen.hidden and left.size:  # a ridge may also run where only the parses differ
        moves = free_moves(region, limit)
        moves = moves @ span(left.T * seen.spans @ moves)
        complete, lost = (moves.T @ each @ moves for each in objective.information(limit))
        complete += (moves.T * objective.precisions) @ moves
        sizes, axes = np.linalg.eigh(complete)
        whitening = axes / np.sqrt(np.maximum(sizes, 1e-300))
        hiddenness, turns = np.linalg.eigh(whitening.T @ lost @ whitening)
        ridges = (moves @ whitening @ turns[:, hiddenness > 1 - 1e-4]).T * seen.spans
        flat |= (_leverage(span(ridges)) > 1e-4) & ~rising
    return rising, flat & (weights > region.floor) | (whole < 1 - _SLIGHT), left


def _endless(held: Floats, region: Region, spans: Floats) -> Flags:
    """Tell which weights can rise without end while what is `held` stays as it is."""
    from scipy.optimize import linprog

    count = len(spans)
    if not np.isfinite(region.floor):
        return np.ones(count, dtype=bool)
    # A direction is the sum of two parts, and as much as possible of it goes in the first.
    order = -fixed_rows(region.ordered, count) / spans
    found = linprog(
        np.repeat([-1, 0], count),
        np.tile(order / abs(order).max(axis=1, keepdims=True), 2),
        np.zeros(len(order)),
        np.tile(held.T, 2),
        np.zeros(held.shape[1]),
        bounds=[(0, 1)] * count + [(0, 1e5)] * count,
    )
    return np.ones(count, dtype=bool) if found.x is None else found.x[:count] > 0.5


def free_moves(region: Region, weights: Floats) -> Floats:
    """Return a column for each weight, or set of weights pressed together, that is free to move."""
    groups = np.arange(len(weights))
    for high, low in region.pressed(weights):
        groups[groups == groups[low]] = groups[high]
    free = np.setdiff1d(groups, groups[weights == region.floor])
    return np.asarray(groups[:, None] == free, dtype=float)
