"""Comparisons that no grammar satisfies together."""

import numpy as np

from otk.analysis.questions import Space
from otk.model.bits import members
from otk.model.ercs import Ercs
from otk.model.grammar import Floats


def contradiction(rows: Floats, space: Space) -> list[int]:
    """Return some comparisons that no grammar satisfies together: none, if one satisfies all."""
    ercs = Ercs(rows)
    if space != Space.SIGNED and (alone := ercs.unwinnable()):
        return [next(members(alone))]
    if not (found := ercs.contradiction()) or space == Space.RANKINGS:
        return found
    from otk.analysis.ercs.weights import weigh  # scipy is slow to load

    return list(map(int, weigh(rows, space == Space.SIGNED).contradiction))


def least_contradiction(rows: Floats, fixed: Floats, space: Space) -> list[int]:
    """Return a contradiction from which no row can be spared.

    The `fixed` rows are numbered after the others, and take part only if they must.
    """
    found = contradiction(rows, space)
    if not found and len(fixed):
        found = contradiction(rows := np.vstack([rows, fixed]), space)
    for row in found[::-1]:
        rest = [other for other in found if other != row]
        if rest and contradiction(rows[rest], space):
            found = rest
    return found
