"""Finding the temperature at which a grammar fits best."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from otk.errors import OtkError

DECADES = 3  # the search reaches from 0.001 to 1,000


@dataclass(frozen=True)
class Best:
    """The `temperature` with the highest `criterion`, which may be only a `limit` of the search."""

    temperature: float
    criterion: str
    limit: bool

    def __str__(self) -> str:
        if not self.limit:
            return f"The temperature {self.temperature:.4g} gives the highest {self.criterion}."
        end, way = ("upper", "higher") if self.temperature > 1 else ("lower", "lower")
        return (
            f"No best temperature was found: the search ran to its {end} limit, "
            f"{self.temperature:g}, and a {way} one may give as high a {self.criterion}."
        )


def best(fit: Callable[[float], float], criterion: str, simulated: bool) -> Best:
    """Search a grid first, as there may be several peaks. Where `fit` has no value it is -inf."""
    from scipy.optimize import minimize_scalar  # slow to load

    @cache
    def cost(exponent: float) -> float:
        return min(-fit(10.0**exponent), 1e100)

    grid = np.linspace(-DECADES, DECADES, 4 * DECADES + 1).tolist()
    start, precision = min(grid, key=cost), 1e-3 if simulated else 1e-10

    def as_good(a: float, b: float) -> bool:
        return math.isclose(cost(a), cost(b), rel_tol=precision, abs_tol=1e-12)

    if all(as_good(exponent, start) for exponent in grid):
        how = "the same" if cost(start) < 1e100 else "undefined or minus infinity"
        raise OtkError(
            f"the {criterion} is {how} at every temperature, so none is best; "
            "leave out --temperature, or give other values or data."
        )
    around = max(start - 0.5, -DECADES), min(start + 0.5, DECADES)
    found = minimize_scalar(cost, bounds=around, options={"xatol": precision}).x
    peak = min(float(found), start, key=cost)
    # A peak that no output could tell from a distant temperature, or from a limit, is none.
    distant = (e for e in grid if abs(e) == DECADES or abs(e - peak) >= 0.5)
    flat = [e for e in distant if as_good(e, peak) or cost(e) - cost(peak) < 5e-4]
    return Best(10.0 ** max(flat, key=abs, default=peak), criterion, bool(flat))
