"""The arithmetic of a MaxEnt sheet, on numbers that were rounded when it was saved.

Each quantity is a range, held as two rows: the least and the most that each of its cells can be.
Tableaux begin at the cells `starts`.
"""

from collections.abc import Iterator
from itertools import product

import numpy as np

from otk.model.grammar import Floats, Ints

_SAMPLE = 5000


def unrounded(values: Floats, counts: bool = False) -> Floats:
    """Return the range of each value. Whole numbers are exact, unless they are `counts`."""
    places = next((n for n in range(12) if (values.round(n) == values).all()), 12)
    slack = 0.5 * 10.0**-places + 0.002 * abs(values) if places else 0.5 * counts
    return np.array([values - slack - 1e-9, values + slack + 1e-9])


def by_tableau(values: Floats, starts: Ints, combine: np.ufunc = np.add) -> Floats:
    """Return for each cell the sum over its tableau."""
    sizes = np.diff(starts, append=values.shape[-1])
    return np.repeat(combine.reduceat(values, starts, axis=-1), sizes, axis=-1)


def shares(values: Floats, starts: Ints) -> Floats:
    values = values.clip(0)
    return np.asarray(values / by_tableau(values, starts)[::-1])


def weighted(marks: Floats, weights: Floats) -> Floats:
    low, high = unrounded(weights)
    middle, slack = marks @ weights, abs(marks) @ (high - low) / 2
    return np.array([middle - slack, middle + slack])


def regress(values: Floats, marks: Floats) -> tuple[Floats, int] | None:
    """Return weights under which the marks add up to the values, and how many rows confirm it."""
    slack = np.maximum((values[1] - values[0]) / 2, 1e-6)
    if len(marks) > _SAMPLE:  # a misfit among the first rows is one of the whole
        first = np.column_stack([marks[:_SAMPLE], values[:, :_SAMPLE].mean(axis=0)])
        first /= slack[:_SAMPLE, None]
        if np.linalg.lstsq(first[:, :-1], first[:, -1])[1].sum() > len(marks):
            return None
    scaled, target = marks / slack[:, None], values.mean(axis=0) / slack
    weights, _, rank, _ = np.linalg.lstsq(scaled, target)
    misses, telling = scaled @ weights - target, slack < 1  # the log of a rounded 0 tells little
    if not (
        telling.any() and np.mean(misses[telling] ** 2) <= 1 and (abs(misses[~telling]) <= 1).all()
    ):
        return None
    return weights, len({row.tobytes() for row in marks[telling & marks.any(axis=1)]}) - int(rank)


def from_frequencies(frequencies: Floats, starts: Ints) -> Iterator[tuple[str, Floats]]:
    """Yield what a sheet may work out from its frequencies, and the name of each."""
    counts, best = unrounded(frequencies), by_tableau(frequencies, starts, np.maximum)
    yield "an observed proportion", shares(counts, starts)
    yield "an observed proportion", shares(counts, starts[:1])
    yield "each tableau's total frequency", by_tableau(counts, starts)
    yield "a copy of the frequencies", counts
    for log, extra in product((np.log, np.log10, np.log2), (0, 1)):
        yield "a log frequency", log(counts + extra)
    yield "a mark on the most frequent", unrounded(1.0 * (frequencies == best) * (best > 0))


def from_scores(scores: Floats, frequencies: Floats, starts: Ints) -> Iterator[tuple[str, Floats]]:
    """Yield what a sheet may work out from exp(harmony), beginning with the first steps."""
    yield "exp(harmony)", scores
    yield "a predicted probability", (chances := shares(scores, starts))
    yield "a log probability", (logs := np.log(chances))
    yield "the sum of exp(harmony)", (z := by_tableau(scores, starts))
    yield "the log of the sum of exp(harmony)", np.log(z)
    counts = unrounded(frequencies).clip(0)
    yield "a predicted frequency", (expected := chances * by_tableau(counts, starts))
    for observed, predicted in (shares(counts, starts), chances), (counts, expected):
        terms = np.where(frequencies > 0, observed[::-1] * logs, 0)
        for values in terms, by_tableau(terms, starts), by_tableau(terms, starts[:1]):
            yield "a log-likelihood", values
        error = observed - predicted[::-1]
        size = np.array([np.maximum(error[0], -error[1]).clip(0), abs(error).max(axis=0)])
        for values in error, size, size**2:
            yield "an error of prediction", values
