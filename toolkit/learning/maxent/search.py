"""The search for the best weights: L-BFGS-B, as published, and then Newton's method.

The first is cheap but stops early in flat valleys, and knows nothing of fixed rankings. The second
does not depend on the size of the marks, and says how much is left to gain.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from threadpoolctl import ThreadpoolController

from otk.errors import OtkError
from otk.learning.maxent.likelihood import Objective
from otk.learning.maxent.region import Region
from otk.model.grammar import Floats

MAX_STEPS = 10_000
NEWTON_STEPS = 200
NEWTON_LIMIT = 1_000  # constraints: a step takes time in proportion to their cube
_DAMPINGS = (1e-13, *10.0 ** np.arange(-8, 5))
_NEGLIGIBLE = 1e-8  # a change in the log-likelihood per token


class Peak(NamedTuple):
    weights: Floats
    value: float
    converged: bool


def best_peak(objective: Objective, region: Region, first: Floats, starts: int) -> Peak:
    """Climb from `first` and from other starts, which are the same every time."""
    rng = np.random.default_rng(0)
    with one_thread():
        best = climb(objective, region, first)
        for _ in range(starts - 1):
            if best.converged and best.value < 100 * _NEGLIGIBLE:  # the data are certain
                break
            peak = climb(objective, region, rng.uniform(0, 10, len(first)) / _units(objective))
            if peak.value < best.value - _NEGLIGIBLE * (1 if best.converged else -1):
                best = peak
    return best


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
    slope = found.jac[(weights > region.floor) | (found.jac < 0)]
    return Peak(weights, found.fun, bool(abs(slope).max(initial=0) < 1e-5))


def polished(
    objective: Objective, region: Region, weights: Floats, enough: float = _NEGLIGIBLE / 10
) -> Peak:
    """Take damped Newton steps (Levenberg and Marquardt's) until one promises less than `enough`.

    Under priors the peak is at a finite place, however flat, so they go on to the very top.
    """
    spans, ranked = objective.seen.spans, region.ranked(len(weights))
    felt = objective.seen.marks.any(axis=0) | (objective.precisions > 0)
    enough = 0 if objective.precisions.all() else enough
    value, slope = objective(weights)
    promised = np.inf
    for _ in range(NEWTON_STEPS):
        free = np.flatnonzero((felt & (weights > region.floor)) | (slope < 0) | ranked)
        hessian = objective.hessian(weights)[np.ix_(free, free)]
        # Where the marks make outputs certain there is no curvature, and the slope sets the scale.
        scale = np.sqrt(abs(hessian.diagonal()) + (abs(slope) * spans + 1e-16 * spans**2)[free])
        bends, axes = np.linalg.eigh(hessian / np.outer(scale, scale))
        axes /= scale[:, None]
        rows, room = region.limits(weights)
        for damping in _DAMPINGS:
            step, whitening = np.zeros(len(weights)), axes / np.sqrt(abs(bends) + damping)
            step[free] = whitening @ _nearest(
                -slope[free] @ whitening, rows[:, free] @ whitening, room
            )
            trial = weights + step
            trial = region.entered(np.where(trial - region.floor < 1e-9 * abs(step), 0, trial))
            gain = -slope @ step
            if damping == _DAMPINGS[0]:
                promised = abs(gain)
                if promised <= enough or (abs(step) * spans).max() < 1e-8:
                    break
            new_value, new_slope = objective(trial)
            if new_value <= value - max(gain, 0) / 10 + 1e-14 * (1 + value):  # within rounding
                break
        else:
            break
        if promised <= enough or (abs(step) * spans).max() < 1e-8:
            break
        weights, value, slope = trial, new_value, new_slope
    level = promised < 100 * _NEGLIGIBLE
    return Peak(weights, value, bool(level and not _is_saddle(objective, region, weights)))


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
    return objective.seen.spans / objective.seen.spans.clip(1, 100)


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
