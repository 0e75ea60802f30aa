"""Batch MaxEnt (Goldwater & Johnson 2003): the weights under which the data are likeliest.

An attested form's probability is the sum over its parses, so hidden structure needs nothing more;
but with it the likelihood may have several peaks, and the start decides which is found.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from otk.errors import OtkError
from otk.model.framework import Framework
from otk.model.grammar import Floats, Grammar
from otk.model.values import assigned
from otk.statistics.maxent.freedom import left_open
from otk.statistics.maxent.likelihood import Objective, Prior
from otk.statistics.maxent.observations import Observations
from otk.statistics.maxent.options import STARTS, STARTS_IF_CERTAIN, Fitting
from otk.statistics.maxent.region import Region
from otk.statistics.maxent.search import Peak, best_peak

_LIMIT = 1e12  # of a prior's mean and sigma


@dataclass(frozen=True, eq=False)
class MaxEnt:
    """Everything that decides a fit but the data."""

    priors: tuple[Prior, ...]
    region: Region
    first: Floats
    settings: Fitting
    own: Mapping[str, Any]  # the priors that were given by name

    @classmethod
    def of(
        cls, grammar: Grammar, settings: Fitting, priors: Mapping[str, Any] | None = None
    ) -> Self:
        """Constraints with no (mu, sigma) of their own in `priors` get those of the settings."""
        grammar.require_every_candidate("MaxEnt")
        if settings.mu and settings.sigma is None:
            raise OtkError("a prior's mean has no effect without its sigma; give --sigma too.")
        shared = Prior(settings.mu, settings.sigma or math.inf)
        first = np.ones(len(grammar.names))
        if settings.initial is not None:
            first = np.array(assigned(grammar.with_values(first), settings.initial, 0))
        return cls(
            priors=tuple(_checked(n, (priors or {}).get(n, shared)) for n in grammar.names),
            region=Region.of(grammar, settings),
            first=first,
            settings=settings,
            own=dict(priors or {}),
        )

    @property
    def has_prior(self) -> bool:
        return any(prior.sigma < math.inf for prior in self.priors)

    def tries(self, seen: Observations) -> int:
        """Return the number of starts. Without hidden structure there is only one peak."""
        varies = np.bincount(seen.parse_tableaux[seen.words.starts]).max() > 1
        usual = STARTS if varies else STARTS_IF_CERTAIN
        return (self.settings.starts or usual) if seen.hidden else 1

    def fit(self, seen: Observations) -> Peak:
        """Maximise the log-likelihood of the data, less Σ (w − mu)² / 2 sigma²."""
        return best_peak(Objective(seen, self.priors), self.region, self.first, self.tries(seen))

    def fitted(self, grammar: Grammar, seen: Observations, weights: Floats) -> Grammar:
        """Return the grammar with these weights, and with what neither data nor priors decide."""
        free = np.isinf([prior.sigma for prior in self.priors])
        return grammar.with_values(weights, Framework.MAXENT, left_open(seen, free))


def _checked(name: str, given: Any) -> Prior:
    try:
        prior = Prior(*map(float, [] if isinstance(given, str) else given))
        if len(given) == 2 and abs(prior.mu) <= _LIMIT and prior.sigma >= 1 / _LIMIT:
            return prior
    except (TypeError, ValueError):
        pass
    raise OtkError(f'the prior for "{name}" needs a finite mu and a sigma above 0, in that order.')
