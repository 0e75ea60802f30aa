"""Working out what a grammar predicts, exactly or by simulation."""

import math
import secrets
from dataclasses import dataclass
from typing import Any

import numpy as np

from otk.learning import curves
from otk.learning.evaluation import Evaluation, heated
from otk.learning.learners.shared import Shared, default_noise
from otk.learning.likelihood import maxent_logs
from otk.model import optima
from otk.model.framework import Framework
from otk.model.grammar import Floats, Grammar
from otk.model.language import Language
from otk.options import Options, number, option, whole
from otk.results import Progress

TRIALS = 100_000


def _as_in_learning(name: str, help: str = "") -> Any:
    declared = Shared.declared()[name]
    return option(None, help or declared.help, declared.kind)


@dataclass(frozen=True)
class Predicting(Options):
    framework: str | None = _as_in_learning("framework")
    noise: float | None = _as_in_learning(
        "noise", "The standard deviation of the evaluation noise. By default 2; 0 for MaxEnt."
    )
    temperature: float = option(
        1.0,
        "Divides the harmonies in MaxEnt, and otherwise multiplies the noise. "
        "Above 1, the predictions are less extreme.",
        number(1e-6, 1e6),
    )
    trials: int = option(TRIALS, "Noisy evaluations of each input.", whole(1, 10**8))
    seed: int | None = _as_in_learning("seed")


def predict(
    grammar: Grammar, language: Language | None, progress: Progress | None = None, **options: Any
) -> Evaluation:
    """As `otk.evaluate`, for data that are already matched. The `options` are `Predicting`."""
    given = Predicting.of(options)
    grammar = grammar.with_values(grammar.rankings, given.framework)
    noise = default_noise(grammar.framework) if given.noise is None else given.noise
    seed = secrets.randbelow(2**31) if given.seed is None else given.seed
    adjusted, spread = heated(grammar, noise, given.temperature)
    if grammar.framework.is_maxent:
        grammar.require_every_candidate("MaxEnt")
    elif (
        grammar.framework in (Framework.HG, Framework.LINEAR_OT)
        and grammar.rankings.min() <= 6 * spread
    ):
        grammar.require_every_candidate("a weight that may be 0 or less")
    probabilities = _probabilities(adjusted, spread, given.trials, seed, progress)
    accuracy = None
    if language:
        chances = np.array([probabilities[list(word.parses)].sum() for word in language.words])
        if any(len(word.tableaux) > 1 for word in language.words):  # the input is a guess too
            from otk.learning import simulation

            trials, values = math.ceil(given.trials / len(chances)), adjusted.rankings[None]
            chances = simulation.chances(adjusted, language, values, spread, trials, seed)[0]
        accuracy = min(float(curves.accuracy(chances, language)), 1.0)
    return Evaluation(
        grammar, language, noise, given.temperature, given.trials, seed, probabilities, accuracy
    )


def _probabilities(
    grammar: Grammar, noise: float, trials: int, seed: int, progress: Progress | None
) -> Floats:
    if noise:
        from otk.learning import simulation  # only now, since it loads numba

        return simulation.outputs(grammar, noise, trials, seed, progress) / trials
    values, framework = grammar.rankings, grammar.framework
    if framework.is_maxent:
        return np.exp(maxent_logs(grammar))
    shares = [optima.probabilities(t.marks, values, framework) for t in grammar.tableaux]
    return np.concatenate(shares)
