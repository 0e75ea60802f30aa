"""How often a grammar says what: exactly if it has no noise, and otherwise by trying."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from otk.model import evaluation
from otk.model.grammar import Floats, Grammar
from otk.model.language import Language, Word

if TYPE_CHECKING:
    from otk.learning.learners.protocol import Progress
    from otk.learning.run import Run


def probabilities(
    grammar: Grammar, noise: float, trials: int, seed: int, progress: "Progress | None" = None
) -> Floats:
    """Return each candidate's chance for its input, numbered through the whole grammar."""
    if not noise:
        values, framework = grammar.rankings, grammar.framework
        return np.concatenate(
            [evaluation.probabilities(t.marks, values, framework) for t in grammar.tableaux]
        )
    count = len(grammar.tableaux)
    inputs = Language(
        tuple(Word(None, "", 1.0, (), (t,)) for t in range(count)),
        tuple((t, 1.0) for t in range(count)),
    )
    run = _frozen(grammar, inputs, noise, seed)
    run.advance(trials * count, pause=lambda: progress and progress(run.data, trials * count))
    return run.state.mistakes / trials


def chances(
    grammar: Grammar, language: Language, states: Floats, noise: float, trials: int, seed: int
) -> Floats:
    """Return each word's chance of being produced under each row of values, as (rows, words)."""
    found = np.zeros((len(states), len(language.words)))
    if not noise and all(len(word.tableaux) == 1 for word in language.words):
        for m, state in enumerate(states):
            shares = probabilities(grammar.with_values(state), 0, 1, 0)
            found[m] = [shares[list(word.parses)].sum() for word in language.words]
        return found
    for w, word in enumerate(language.words):
        run = _frozen(grammar, Language((word,), ((0, 1.0),)), noise, seed + w)
        for m, state in enumerate(states):
            before = run.errors
            run.reset(state)
            run.advance(run.data + trials)
            found[m, w] = 1 - (run.errors - before) / trials
    return found


def _frozen(grammar: Grammar, language: Language, noise: float, seed: int) -> "Run":
    from otk.learning.run import Run
    from otk.learning.settings import Settings

    settings = Settings(noise=noise, seed=seed % 2**64, order="file", parser="rip")
    settings = replace(settings.resolved(grammar, language), iterations=10**12)
    return Run(grammar, language, settings, frozen=True)
