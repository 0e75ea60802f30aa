"""A head start for a full table with far more constraints than candidates.

There only the prior decides most directions, and a search by slopes alone takes thousands of steps.
But at the peak each weight is its prior's mean plus a combination of the candidates' marks, or else
the floor, so Newton's method needs only one unknown for each candidate.
"""

import numpy as np

from otk.model.grammar import Floats
from otk.statistics.maxent.likelihood import Objective

_MOST_CANDIDATES = 2_000  # a step takes time in proportion to their square, at least
_STEPS = 40


def is_wide(objective: Objective) -> bool:
    """A sparse table is quicker by slopes, since each then costs next to nothing."""
    candidates, constraints = objective.seen.marks.shape
    full = isinstance(objective.seen.packed[0], np.ndarray)
    return full and candidates <= min(constraints / 2, _MOST_CANDIDATES)


def near_peak(objective: Objective, floor: float) -> Floats:
    """Return weights close to the best. Each needs a prior, and no structure may be hidden."""
    seen, variances = objective.seen, 1 / objective.precisions
    pulls, unfloored = np.zeros(len(seen.marks)), objective.means
    weights = np.maximum(unfloored, floor)
    value = objective(weights)[0]
    for _ in range(_STEPS):
        expected, free = objective.expectations(weights), unfloored >= floor
        scaled = seen.marks[:, free] * np.sqrt(variances[free])
        response = seen.tableaux.centred(scaled @ scaled.T, expected.chances)
        try:  # at the peak, a candidate pulls as hard as it is predicted too often
            step = np.linalg.solve(
                response * expected.predicted[:, None] + np.eye(len(pulls)),
                expected.predicted - expected.heard - pulls,
            )
        except np.linalg.LinAlgError:  # a prior so weak that rounding swallows it
            break
        move = variances * (step @ seen.marks)
        for length in 0.5 ** np.arange(20):
            trial = np.maximum(unfloored + length * move, floor)
            if (there := objective(trial)[0]) < value - 1e-14:
                break
        else:
            break
        pulls, unfloored = pulls + length * step, unfloored + length * move
        weights, value = trial, there
    return np.asarray(weights)
