"""The weights that are allowed: above a floor, and in the order of the fixed rankings."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from otk.model.ercs import fixed_rows
from otk.model.grammar import Floats, Grammar
from otk.model.values import fixed_gaps
from otk.statistics.maxent.options import Fitting

Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Region:
    """In each of the `ordered` pairs, the first weight exceeds the second by its gap or more."""

    floor: float
    ordered: tuple[tuple[int, int], ...] = ()
    gaps: tuple[float, ...] = ()

    @classmethod
    def of(cls, grammar: Grammar, settings: Fitting, a_priori_gap: float = 0.0) -> Self:
        fixed = fixed_gaps(grammar, settings.fixed_rankings, settings.gap, a_priori_gap)
        ordered, gaps = tuple(each[:2] for each in fixed), tuple(each[2] for each in fixed)
        return cls(-math.inf if settings.negative else 0.0, ordered, gaps)

    def entered(self, weights: Floats) -> Floats:
        """Return the weights, each raised as far as it must be."""
        weights, settled = np.maximum(weights, self.floor), False
        while not settled:
            settled = True
            for (high, low), gap in zip(self.ordered, self.gaps, strict=True):
                if weights[high] < weights[low] + gap:
                    weights[high], settled = weights[low] + gap, False
        return weights

    def limits(self, weights: Floats) -> tuple[Floats, Floats]:
        """Return `rows` and `room`, such that a step is allowed if rows @ step + room ≥ 0."""
        rows = fixed_rows(self.ordered, len(weights))
        room = rows @ weights - self.gaps
        if np.isfinite(self.floor):
            return np.vstack([rows, np.eye(len(weights))]), np.append(room, weights - self.floor)
        return rows, room

    def pressed(self, weights: Floats) -> list[tuple[int, int]]:
        """Return the pairs that are as close as they may be."""
        return [
            (high, low)
            for (high, low), gap in zip(self.ordered, self.gaps, strict=True)
            if weights[high] - weights[low] - gap <= 1e-7 * abs(weights[[high, low]]).max()
        ]

    def ranked(self, count: int) -> Flags:
        """Tell which weights take part in a fixed ranking."""
        return np.isin(np.arange(count), self.ordered)
