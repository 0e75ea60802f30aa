"""Information criteria, from a log-likelihood, the number of free values, and the tokens."""

import math
from collections import defaultdict

from otk.model.data import Data
from otk.model.language import Language
from otk.statistics.maxent import speakers

FRACTIONS = (
    "Some frequencies are not whole numbers. Standard errors, tests, AIC and BIC take them for "
    "counts of observations, and mean nothing if they are not."
)
SHARES = "The frequencies are shares. Standard errors, tests, AIC and BIC need counts."
DEPENDENT = "There is no AIC or BIC, as they take every response to be independent."


def aic(log_likelihood: float, parameters: int, tokens: float) -> float:
    return 2 * parameters - 2 * log_likelihood if tokens > 0 else math.nan


def aicc(log_likelihood: float, parameters: int, tokens: float) -> float:
    """AIC corrected for a small sample (Hurvich & Tsai 1989); NaN if that is too small."""
    spare = tokens - parameters - 1
    correction = 2 * parameters * (parameters + 1) / spare if spare > 0 else math.nan
    return aic(log_likelihood, parameters, tokens) + correction


def bic(log_likelihood: float, parameters: int, tokens: float) -> float:
    return parameters * math.log(tokens) - 2 * log_likelihood


def tokens(language: Language, data: Data | None) -> float:
    """Return the number of observations, or NaN if the frequencies are only shares of them."""
    totals: dict[tuple[int, ...], float] = defaultdict(float)
    for word in language.words:
        totals[word.tableaux] += word.weight
    shares = max(totals.values()) < 1.02 or all(abs(n - 100) < 0.5 for n in totals.values())
    titled = data is not None and data.shares
    return math.nan if titled or (shares and _fractional(language)) else sum(totals.values())


def independent(language: Language, tokens: float) -> float:
    """Return the n of AIC and BIC. There is none if the tokens come from several speakers."""
    return math.nan if speakers.count(language) else tokens


def cautions(language: Language, tokens: float) -> list[str]:
    return [SHARES] if math.isnan(tokens) else [FRACTIONS] * _fractional(language)


def _fractional(language: Language) -> bool:
    return any(abs(word.weight - round(word.weight)) > 1e-6 for word in language.words)
