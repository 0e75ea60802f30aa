"""The function that batch MaxEnt minimises, and its exact derivatives."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from otk.model.grammar import Floats
from otk.statistics.maxent.observations import Observations

_BLOCK = 16_384  # candidates at a time, as there may be too many to copy often


class Prior(NamedTuple):
    """A Gaussian prior on a weight w, which costs (w − mu)² / 2 sigma²."""

    mu: float = 0.0
    sigma: float = math.inf


class Expectations(NamedTuple):
    """What some weights make of the data. `predicted` and `heard` are shares of all tokens."""

    logs: Floats  # of each word's probability
    chances: Floats  # of each candidate, given its input
    posteriors: Floats  # of each parse, given its word
    predicted: Floats  # for each candidate
    heard: Floats  # as each candidate


class Objective:
    """Σ (w − mu)² / 2 sigma² − Σ count · log P(word), per token.

    A word with a hidden input is equally likely to come from each tableau that has a parse of it.
    """

    def __init__(self, seen: Observations, priors: Sequence[Prior] | None = None) -> None:
        self.seen = seen
        self.means, sigmas = np.array(priors or [Prior()] * seen.marks.shape[1], dtype=float).T
        self.tokens = float(seen.counts.sum())
        self.precisions = sigmas**-2.0 / self.tokens
        self.shares = seen.counts / self.tokens

    def __call__(self, weights: Floats) -> tuple[float, Floats]:
        """Return the value and the gradient: the data's violations less those predicted."""
        expected = self.expectations(weights)
        value = self.penalty(weights) / self.tokens - self.shares @ expected.logs
        pull = self.precisions * (weights - self.means)
        return float(value), pull + self.seen.packed[1] @ (expected.heard - expected.predicted)

    def log_likelihood(self, weights: Floats) -> float:
        return float(self.seen.counts @ self.expectations(weights).logs)

    def penalty(self, weights: Floats) -> float:
        return float(self.tokens * self.precisions @ (weights - self.means) ** 2 / 2)

    def expectations(self, weights: Floats) -> Expectations:
        seen = self.seen
        harmonies = -(seen.packed[0] @ weights)
        pooled = harmonies if seen.log_copies is None else harmonies + seen.log_copies
        totals, chances = seen.tableaux.normalised(pooled)
        logs, posteriors = seen.words.normalised(
            harmonies[seen.parses] - totals[seen.parse_tableaux]
        )
        explained = posteriors * seen.words.spread(self.shares)
        inputs = np.bincount(seen.parse_tableaux, explained, len(totals))
        heard = np.asarray(np.bincount(seen.parses, explained, len(chances)), float)
        predicted = chances * seen.tableaux.spread(inputs)
        return Expectations(logs - np.log(seen.inputs), chances, posteriors, predicted, heard)

    def information(self, weights: Floats) -> tuple[Floats, Floats]:
        """Return the marks' covariance among the candidates, and among each word's parses.

        The first is what full structures would tell of the weights, and the second is the part of
        it that is lost because they are hidden.
        """
        seen, expected = self.seen, self.expectations(weights)
        among_all = seen.tableaux.centred(seen.marks, expected.chances)
        complete = np.zeros((len(weights), len(weights)))
        for k in range(0, len(among_all), _BLOCK):
            rows = among_all[k : k + _BLOCK]
            complete += (rows.T * expected.predicted[k : k + _BLOCK]) @ rows
        if not seen.hidden:
            return complete, np.zeros_like(complete)
        among_parses = seen.words.centred(among_all[seen.parses], expected.posteriors)
        explained = expected.posteriors * seen.words.spread(self.shares)
        return complete, (among_parses.T * explained) @ among_parses

    def hessian(self, weights: Floats) -> Floats:
        complete, lost = self.information(weights)
        return np.asarray(complete - lost + np.diag(self.precisions))
