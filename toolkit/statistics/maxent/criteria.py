"""Information criteria, from a log-likelihood, the number of free values, and the tokens."""

import math
from collections import defaultdict

from otk.model.language import Language

FRACTIONS = (
    "Some frequencies are not whole numbers. Standard errors, tests, AIC and BIC take them for "
    "counts of observations, and mean nothing if they are not."
)


def aic(log_likelihood: float, parameters: int, tokens: float) -> float:
    return 2 * parameters - 2 * log_likelihood


def aicc(log_likelihood: float, parameters: int, tokens: float) -> float:
    """AIC corrected for a small sample (Hurvich & Tsai 1989); NaN if that is too small."""
    spare = tokens - parameters - 1
    correction = 2 * parameters * (parameters + 1) / spare if spare > 0 else math.nan
    return aic(log_likelihood, parameters, tokens) + correction


def bic(log_likelihood: float, parameters: int, tokens: float) -> float:
    return parameters * math.log(tokens) - 2 * log_likelihood


def are_counts(language: Language) -> bool:
    return all(abs(word.weight - round(word.weight)) < 1e-6 for word in language.words)


def are_proportions(language: Language) -> bool:
    """Whether the frequencies are fractions that add up to no more than 1 for each input."""
    totals: dict[tuple[int, ...], float] = defaultdict(float)
    for word in language.words:
        totals[word.tableaux] += word.weight
    return not are_counts(language) and max(totals.values()) < 1.02  # they may be rounded
