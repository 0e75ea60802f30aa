"""Whether one MaxEnt model is a special case of another."""

import numpy as np

from otk.model.ercs import fixed_rows
from otk.model.grammar import Floats
from otk.statistics.maxent.freedom import rank
from otk.statistics.maxent.region import Region


def nested(whole: Floats, outer: Region, part: Floats, inner: Region) -> tuple[Floats, int] | None:
    """Return how a MaxEnt model's weights make another's, and the degrees of freedom it lacks.

    That is None unless it is nested: whatever its weights, some that the other allows have the same
    effect. So it may leave constraints out, or merge several. `whole` and `part` are the contrasts.
    """
    from scipy.optimize import nnls  # slow to load

    small, large = ((each.any(axis=0).sum(), each.shape[1]) for each in (part, whole))
    if small >= large or inner.floor < outer.floor:
        return None
    sizes = np.maximum(abs(whole).max(axis=0, initial=0), 1e-300)
    recipes = np.zeros((whole.shape[1], part.shape[1]))
    for column, recipe in zip(part.T, recipes.T, strict=True):
        unused = ~recipes.any(axis=1) & (whole == column[:, None]).all(axis=0)
        if unused.any():
            recipe[unused.argmax()] = 1
        elif np.isfinite(outer.floor):
            recipe[:] = nnls(whole / sizes, column)[0] / sizes
        else:
            recipe[:] = np.linalg.lstsq(whole / sizes, column)[0] / sizes
        if abs(whole @ recipe - column).max(initial=0) > 1e-9 * abs(column).max(initial=0):
            return None
    given = list(zip(fixed_rows(inner.ordered, part.shape[1]), inner.gaps, strict=True))
    for lead, gap in zip(
        fixed_rows(outer.ordered, whole.shape[1]) @ recipes, outer.gaps, strict=True
    ):
        certain = np.isfinite(inner.floor) and not gap and (lead > -1e-9).all()
        if not (certain or any(np.allclose(lead, row) and own >= gap for row, own in given)):
            return None
    return recipes, max(_rank(whole) - _rank(part), 1)


def _rank(contrasts: Floats) -> int:
    return rank(contrasts / np.maximum(abs(contrasts).max(axis=0, initial=0), 1e-300))
