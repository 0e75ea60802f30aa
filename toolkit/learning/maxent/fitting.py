"""Batch MaxEnt (Goldwater & Johnson 2003): the weights under which the data are likeliest.

An attested form's probability is the sum over its parses, so hidden structure needs nothing more;
but with it the likelihood may have several peaks, and the start decides which is found.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from otk.errors import OtkError, nearest
from otk.learning.maxent.likelihood import Objective
from otk.learning.settings import Settings
from otk.model.data import Data
from otk.model.evaluation import probabilities, wrong_outputs
from otk.model.framework import Framework
from otk.model.frequencies import Frequency, frequencies
from otk.model.grammar import Floats, Grammar
from otk.model.language import Language, Word, match
from otk.results import Displayable

if TYPE_CHECKING:
    import pandas

_LIMIT = 1e12  # of a prior's mean and sigma


class Prior(NamedTuple):
    """A Gaussian prior on a weight w, which costs (w − mu)² / 2 sigma²."""

    mu: float = 0.0
    sigma: float = math.inf


@dataclass(frozen=True, eq=False, repr=False)
class Fit(Displayable):
    """Fitted weights. `log_likelihood` (natural) leaves out the `penalty` of the `priors`."""

    grammar: Grammar
    language: Language
    priors: tuple[Prior, ...]
    log_likelihood: float
    penalty: float
    converged: bool

    @property
    def values(self) -> dict[str, float]:
        """Each constraint's weight, from the highest down."""
        return self.grammar.values

    @property
    def tokens(self) -> float:
        """The sum of the frequencies, which BIC takes for the sample size."""
        return sum(word.weight for word in self.language.words)

    @property
    def aic(self) -> float:
        return 2 * len(self.priors) - 2 * self.log_likelihood

    @property
    def bic(self) -> float:
        return len(self.priors) * math.log(self.tokens) - 2 * self.log_likelihood

    @cached_property
    def probabilities(self) -> Floats:
        """Each candidate's probability given its input, numbered through the whole grammar."""
        values, tableaux = self.grammar.rankings, self.grammar.tableaux
        return np.concatenate([probabilities(t.marks, values, Framework.MAXENT) for t in tableaux])

    @cached_property
    def frequencies(self) -> tuple[Frequency, ...]:
        return frequencies(self.grammar, self.language, self.probabilities)

    @cached_property
    def wrong_words(self) -> tuple[Word, ...]:
        """The words whose input's likeliest candidate is not one of their parses."""
        return tuple(word for word in self.language.words if wrong_outputs(self.grammar, word))

    @property
    def success(self) -> bool | None:
        """Whether no word is wrong; None if the data have free variation."""
        return None if self.language.varies else not self.wrong_words

    @cached_property
    def undetermined(self) -> tuple[str, ...]:
        """The constraints with no prior whose marks cancel out, alone or together."""
        free = [c for c, prior in enumerate(self.priors) if prior.sigma == math.inf]
        attested = {t for word in self.language.words for t in word.tableaux}
        tables = (self.grammar.tableaux[t].marks[:, free] for t in attested)
        contrasts = np.concatenate([marks - marks[0] for marks in tables])
        contrasts /= np.maximum(np.linalg.norm(contrasts, axis=0), 1e-300)
        spreads, directions = np.linalg.eigh(contrasts.T @ contrasts)
        idle = np.linalg.norm(directions[:, spreads < 1e-12], axis=1) > 1e-6
        return tuple(self.grammar.names[c] for c, flag in zip(free, idle, strict=True) if flag)

    def to_dict(self) -> dict[str, Any]:
        priors = zip(self.grammar.names, self.priors, strict=True)
        return {
            "values": self.values,
            "log_likelihood": self.log_likelihood,
            "penalty": self.penalty,
            "aic": self.aic,
            "bic": self.bic,
            "tokens": self.tokens,
            "converged": self.converged,
            "undetermined": list(self.undetermined),
            "success": self.success,
            "priors": {name: prior._asdict() for name, prior in priors if prior.sigma < math.inf},
            "frequencies": [asdict(row) for row in self.frequencies],
        }

    def to_frame(self) -> "pandas.DataFrame":
        """Return the weights, one row per constraint."""
        import pandas

        return pandas.DataFrame(list(self.values.items()), columns=["constraint", "value"])

    def __repr__(self) -> str:
        return f"<Fit: log-likelihood {self.log_likelihood:.4f}, AIC {self.aic:.2f}>"


def fit(
    grammar: Grammar,
    data: Data | Grammar | None = None,
    *,
    sigma: float | None = None,
    mu: float = 0.0,
    priors: Mapping[str, tuple[float, float]] | None = None,
    initial: float | str | Mapping[str, float] | None = None,
    negative: bool = False,
    fixed_rankings: bool = True,
) -> Fit:
    """Maximise the log-likelihood of the data, less Σ (w − mu)² / 2 sigma².

    `mu` and `sigma` are the prior of each constraint that has no (mu, sigma) of its own in
    `priors`; by default there is none. Weights start at 1 unless `initial` says otherwise, as in
    `Settings`, and stay at 0 or more unless they may be `negative`. A fixed ranking keeps the
    higher constraint's weight at least that of the lower.
    """
    language = match(grammar, data)
    settings = Settings(sigma=sigma, initial=initial)
    if mu and sigma is None:
        raise OtkError("a prior's mean has no effect without its sigma; give --sigma too.")
    own = dict(priors or {})
    if unknown := own.keys() - grammar.names:
        name = min(unknown)
        similar = nearest(name, grammar.names)
        raise OtkError(f'the prior for "{name}" matches no constraint; the nearest are {similar}.')
    shared = Prior(mu, settings.sigma or math.inf)
    start = settings.initial_values(grammar.with_values(np.ones(len(grammar.names))))
    return _fit(
        grammar if fixed_rankings else replace(grammar, fixed_rankings=()),
        language,
        tuple(_checked(name, Prior(*own.get(name, shared))) for name in grammar.names),
        start,
        -math.inf if negative else 0.0,
    )


def fit_language(
    grammar: Grammar,
    language: Language,
    *,
    sigma: float | None = None,
    initial: Sequence[float] | None = None,
) -> Fit:
    """Fit data that are already matched, with one prior of mean 0 for all constraints."""
    count = len(grammar.names)
    start = [1.0] * count if initial is None else initial
    return _fit(grammar, language, (Prior(0.0, sigma or math.inf),) * count, start, 0.0)


def _checked(name: str, prior: Prior) -> Prior:
    if not (abs(prior.mu) <= _LIMIT and prior.sigma >= 1 / _LIMIT):
        raise OtkError(f'the prior for "{name}" needs a finite mu and a sigma above 0.')
    return prior


def _fit(
    grammar: Grammar,
    language: Language,
    priors: tuple[Prior, ...],
    start: Sequence[float],
    floor: float,
) -> Fit:
    means, sigmas = np.array(priors, dtype=float).T
    objective = Objective(grammar, language, means, sigmas)
    weights, converged = objective.minimum(np.maximum(start, floor), floor, grammar.fixed_rankings)
    return Fit(
        grammar=grammar.with_values(weights, Framework.MAXENT),
        language=language,
        priors=priors,
        log_likelihood=objective.log_likelihood(weights),
        penalty=objective.penalty(weights),
        converged=converged,
    )
