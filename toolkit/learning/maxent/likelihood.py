"""The function that batch MaxEnt minimises, its derivatives, and the search for its minimum."""

import threading
from collections.abc import Sequence
from typing import Any

import numpy as np

from otk.model.grammar import Floats, Grammar, Ints
from otk.model.language import Language

MAX_STEPS = 10_000
_NEWTON_STEPS = 50
_BLAS = threading.Lock()  # its number of threads is one setting for the whole process


class Objective:
    """Σ (w − mean)² / 2 sigma² − Σ count · log P(word), per token.

    A word with a hidden input is equally likely to come from each tableau that has a parse of it.
    """

    def __init__(self, grammar: Grammar, language: Language, means: Floats, sigmas: Floats) -> None:
        words = language.words
        self.means, self.precisions = means, sigmas**-2.0
        self.marks = grammar.marks
        self.starts, self.sizes = grammar.starts[:-1], np.diff(grammar.starts)
        counts = np.array([word.weight for word in words])
        self.tokens = float(counts.sum())
        self.shares = counts / self.tokens
        self.parses = np.array([parse for word in words for parse in word.parses])
        self.parse_sizes = np.array([len(word.parses) for word in words])
        self.parse_starts = np.cumsum(self.parse_sizes) - self.parse_sizes
        self.parse_tableaux = grammar.starts.searchsorted(self.parses, side="right") - 1
        self.guesses = np.log([len(word.tableaux) for word in words])

    def log_likelihood(self, weights: Floats) -> float:
        return self.tokens * self._expectations(weights)[0]

    def penalty(self, weights: Floats) -> float:
        return float(self.precisions @ (weights - self.means) ** 2 / 2)

    def __call__(self, weights: Floats) -> tuple[float, Floats]:
        """Return the value and the gradient: the data's violations less those predicted."""
        fit, _, predicted, heard = self._expectations(weights)
        pull = self.precisions * (weights - self.means) / self.tokens
        return self.penalty(weights) / self.tokens - fit, pull + (heard - predicted) @ self.marks

    def _expectations(self, weights: Floats) -> tuple[float, Floats, Floats, Floats]:
        """Return the mean log-likelihood, and per candidate: its probability given its input, and
        the share of all tokens that the model predicts for it and that it explains as a parse.
        """
        harmonies = -(self.marks @ weights)
        totals, chances = _normalised(harmonies, self.starts, self.sizes)
        logs = harmonies[self.parses] - totals[self.parse_tableaux]
        words, posteriors = _normalised(logs, self.parse_starts, self.parse_sizes)
        explained = posteriors * np.repeat(self.shares, self.parse_sizes)
        inputs = np.bincount(self.parse_tableaux, explained, len(self.sizes))
        heard = np.asarray(np.bincount(self.parses, explained, len(chances)), dtype=np.float64)
        fit = float(self.shares @ (words - self.guesses))
        return fit, chances, chances * np.repeat(inputs, self.sizes), heard

    def _curvature(self, weights: Floats) -> Floats:
        """Return the Hessian; with hidden structure, an upper bound on it."""
        _, chances, predicted, _ = self._expectations(weights)
        typical = np.add.reduceat(chances[:, None] * self.marks, self.starts)
        centred = self.marks - np.repeat(typical, self.sizes, axis=0)
        return np.asarray(
            (centred.T * predicted) @ centred + np.diag(self.precisions / self.tokens)
        )

    def minimum(
        self, start: Floats, floor: float, ordered: Sequence[tuple[int, int]]
    ) -> tuple[Floats, bool]:
        """Return the best weights of `floor` or more, and whether the search converged.

        In each `ordered` pair of constraints, the first weighs at least as much as the second.
        """
        from scipy.optimize import Bounds, LinearConstraint, minimize
        from threadpoolctl import threadpool_limits

        search: dict[str, Any] = {
            "method": "L-BFGS-B",
            "options": {"maxiter": MAX_STEPS, "maxfun": 5 * MAX_STEPS, "ftol": 1e-15, "gtol": 1e-9},
        }
        if ordered:
            higher, lower = np.array(ordered).T
            each = np.eye(len(start))
            search = {
                "method": "SLSQP",
                "constraints": LinearConstraint(each[higher] - each[lower], 0),
                "options": {"maxiter": MAX_STEPS, "ftol": 1e-14},
            }
        # On matrices this small, BLAS's threads only wait for each other: up to 100 times slower.
        with _BLAS, threadpool_limits(1, "blas"):
            found = minimize(self, start, jac=True, bounds=Bounds(floor), **search)
            weights = self._refined(found.x, floor, ordered) if self.precisions.all() else found.x
        slope = self(weights)[1]
        level = abs(slope[(weights > floor) | (slope < 0)]).max(initial=0) < 1e-5
        return weights, bool(level or (ordered and found.success))

    def _refined(self, weights: Floats, floor: float, ordered: Sequence[tuple[int, int]]) -> Floats:
        """Go on by Newton's method, since weak priors leave valleys too flat for the search."""
        for _ in range(_NEWTON_STEPS):
            value, slope = self(weights)
            free = (weights > floor) | (slope < 0)
            step = np.zeros(len(weights))
            step[free] = np.linalg.lstsq(self._curvature(weights)[free][:, free], slope[free])[0]
            while abs(step).max() > 1e-7:
                trial = np.maximum(weights - step, floor)
                allowed = all(trial[high] >= trial[low] for high, low in ordered)
                if allowed and self(trial)[0] <= value + 1e-14 * (1 + value):  # within rounding
                    weights = trial
                    break
                step /= 2
            else:
                break
        return weights


def _normalised(logs: Floats, starts: Ints, sizes: Ints) -> tuple[Floats, Floats]:
    """Return log Σ exp for each stretch of `logs`, and each entry's share of its stretch."""
    peaks = np.maximum.reduceat(logs, starts)
    odds = np.exp(logs - np.repeat(peaks, sizes))
    sums = np.add.reduceat(odds, starts)
    return peaks + np.log(sums), odds / np.repeat(sums, sizes)
