"""The search for the best weights: L-BFGS-B, as published, and then Newton's method.

The first is cheap but stops early in flat valleys, and knows nothing of fixed rankings. The second
does not depend on the size of the marks, and says how much is left to gain.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from threadpoolctl import ThreadpoolController

from otk.errors import OtkError
from otk.model.grammar import Floats
from otk.statistics.maxent import wide
from otk.statistics.maxent.freedom import left_open
from otk.statistics.maxent.likelihood import Objective
from otk.statistics.maxent.observations import Observations
from otk.statistics.maxent.region import Flags, Region

MAX_STEPS = 10_000
NEWTON_STEPS = 200
NEWTON_LIMIT = 1_000  # constraints: a step takes time in proportion to their cube
_NEGLIGIBLE = 1e-8  # a change in the log-likelihood per token


class Peak(NamedTuple):
    weights: Floats
    value: float
    converged: bool


def best_peak(objective: Objective, region: Region, first: Floats, starts: int) -> Peak:
    """Climb from `first` and from other starts, which are the same every time."""
    rng, seen, free = np.random.default_rng(0), objective.seen, objective.precisions == 0
    with one_thread():
        if not seen.hidden:  # there is one peak, so no start may make a difference
            first = np.where(free, 1.0, objective.means)
            if len(first) > NEWTON_LIMIT and not free.any() and wide.is_wide(objective):
                first = wide.near_peak(objective, region.floor)
        start = np.where(free, 0.0, objective.means)
        start[seen.felt] = first[seen.felt]
        best = climb(objective, region, start)
        for _ in range(starts - 1):
            if best.converged and best.value < 100 * _NEGLIGIBLE:  # the data are certain
                break
            start[seen.felt] = rng.exponential(5, len(seen.felt))  # both small and large
            peak = climb(objective, region, start / _units(objective))
            if peak.value < best.value - _NEGLIGIBLE * (1 if best.converged else -1):
                best = peak
        return best._replace(weights=least(seen, region, best.weights, free))


def least(seen: Observations, region: Region, weights: Floats, free: Flags) -> Floats:
    """Of the weights that differ only in what the data leave open, return those nearest to 0."""
    if len(weights) > NEWTON_LIMIT or not len(moves := left_open(seen, free)):
        return weights
    rows, room = region.limits(weights)
    slopes = rows @ moves.T
    moving, slack = abs(slopes).max(axis=1) > 1e-11, 1e-12 * abs(weights).max()
    found = weights + _nearest(-moves @ weights, slopes[moving], room[moving] + slack) @ moves
    found = region.entered(np.where(abs(found) * seen.spans < 1e-9, 0, found))
    return found if abs(seen.marks @ (found - weights))[seen.live].max() < 1e-6 else weights


def climb(objective: Objective, region: Region, start: Floats) -> Peak:
    from scipy.optimize import Bounds, minimize

    units = _units(objective)

    def in_units(scaled: Floats) -> tuple[float, Floats]:
        value, slope = objective(scaled / units)
        return value, slope / units

    options: Any = {"maxiter": MAX_STEPS, "maxfun": 5 * MAX_STEPS, "ftol": 1e-15, "gtol": 1e-9}
    found = minimize(
        in_units,
        region.entered(start) * units,
        method="L-BFGS-B",
        jac=True,
        bounds=Bounds(region.floor),
        options=options,
    )
    weights = region.entered(found.x / units)
    moved = (weights != found.x / units).any()
    if len(weights) <= NEWTON_LIMIT:
        if moved:  # with large marks, raising a weight may have ruined the fit
            weights = min(weights, region.entered(0 * weights), key=lambda w: objective(w)[0])
        return polished(objective, region, weights)
    if moved:
        raise OtkError(
            f"a fit can enforce fixed rankings among at most {NEWTON_LIMIT:,} constraints; "
            "add --no-fixed-rankings, or use fewer."
        )
    slope = (found.jac * units / objective.seen.spans)[(weights > region.floor) | (found.jac < 0)]
    return Peak(weights, found.fun, bool(found.nit < MAX_STEPS and (abs(slope) < 1e-4).all()))


def polished(
    objective: Objective, region: Region, weights: Floats, enough: float = _NEGLIGIBLE / 10
) -> Peak:
    """Take Newton steps until one promises less than `enough`.

    Under priors the peak is at a finite place, however flat, so they go on to the very top.
    """
    enough = 0 if objective.precisions.all() else enough
    value, slope = objective(weights)
    promised = np.inf
    for _ in range(NEWTON_STEPS):
        trials = _trials(objective, region, weights, slope)
        boldest = next(trials, weights)
        promised = float(abs(slope @ (boldest - weights)))
        if promised <= enough or (abs(boldest - weights) * objective.seen.spans).max() < 1e-8:
            break
        for trial in chain([boldest], trials):
            there, gain = objective(trial), max(float(slope @ (weights - trial)), 0)
            if there[0] <= value - gain / 10 + 1e-14 * (1 + value):  # within rounding
                weights, (value, slope) = trial, there
                break
        else:
            break
    level = promised < 100 * _NEGLIGIBLE
    return Peak(weights, value, bool(level and not _is_saddle(objective, region, weights)))


def _trials(
    objective: Objective, region: Region, weights: Floats, slope: Floats
) -> Iterator[Floats]:
    """Yield where Newton's step ends within the region, ever more damped (Levenberg, Marquardt)."""
    spans, felt = objective.seen.spans, objective.seen.marks.any(axis=0) | (slope != 0)
    free = (felt & (weights > region.floor)) | (slope < 0) | region.ranked(len(weights))
    hessian = objective.hessian(weights)[np.ix_(free, free)]
    # Where the marks make outputs certain there is no curvature, and the slope sets the scale.
    scale = np.sqrt(abs(hessian.diagonal()) + (abs(slope) * spans + 1e-12 * spans**2)[free])
    bends, axes = np.linalg.eigh(hessian / np.outer(scale, scale))
    rows, room = region.limits(weights)
    # A prior gives every direction a best point. Without one, rounding must not move the weights.
    for damping in 10.0 ** np.array([-14 if objective.precisions.all() else -9, *range(-7, 5)]):
        whitening = axes / np.outer(scale, np.sqrt(abs(bends) + damping))
        step = np.zeros(len(weights))
        step[free] = whitening @ _nearest(-slope[free] @ whitening, rows[:, free] @ whitening, room)
        if damping > 1 or (abs(step) * spans).max() <= 100 + (abs(weights) * spans).max() / 2:
            grounded = weights + step - region.floor < 1e-9 * abs(step)
            yield region.entered(np.where(grounded, region.floor, weights + step))


def _nearest(target: Floats, rows: Floats, room: Floats) -> Floats:
    """Return the x nearest to `target` with rows @ x + room ≥ 0, as Lawson and Hanson do."""
    from scipy.optimize import nnls

    lengths = np.maximum(np.linalg.norm(rows, axis=1), 1e-300)
    short = -(rows @ target + room) / lengths
    if short.max(initial=0) <= 0:
        return target
    size = np.linalg.norm(target) or 1.0
    near = short > -size  # 0 is allowed, so the answer is no further from the target than that
    system = np.vstack([rows[near].T / lengths[near], short[near] / size])
    goal = np.append(np.zeros(len(target)), 1)
    residue = system @ nnls(system, goal, maxiter=30 * len(goal) + 30 * len(room))[0] - goal
    return np.asarray(target - size * residue[:-1] / residue[-1])


def _is_saddle(objective: Objective, region: Region, weights: Floats) -> bool:
    """Try the directions in which a level place curves the wrong way."""
    if not objective.seen.hidden:
        return False
    spans, (value, slope) = objective.seen.spans, objective(weights)
    free = (weights > region.floor) | (slope < _NEGLIGIBLE * spans)
    hessian = objective.hessian(weights) / np.outer(spans, spans)
    bends, axes = np.linalg.eigh(hessian * np.outer(free, free))
    return any(
        objective(region.entered(weights + length * axis / spans))[0] < value - 100 * _NEGLIGIBLE
        for axis in axes.T[bends < -_NEGLIGIBLE]
        for length in (-1, -0.1, 0.1, 1)
    )


def _units(objective: Objective) -> Floats:
    """Return what to multiply the weights by, so that marks of any size look like ordinary ones."""
    return np.asarray(objective.seen.spans / objective.seen.spans.clip(1, 100))


@cache
def _libraries() -> Any:
    import scipy.optimize  # noqa: F401 - it brings a BLAS of its own

    return ThreadpoolController()


_limits: list[Any] = []
_counting = threading.Lock()


@contextmanager
def one_thread() -> Iterator[None]:
    """On matrices this small, BLAS's threads only wait for each other: up to 100 times slower.

    Their number is one setting for the whole process, so the last fit to end puts it back.
    """
    with _counting:
        _limits.append(_libraries().limit(limits=1, user_api="blas"))
    try:
        yield
    finally:
        with _counting:
            _limits.pop().restore_original_limits()
