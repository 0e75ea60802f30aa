"""What fixed values produce under noise, by the learner's own compiled productions."""

import numpy as np

from otk.kernel import layout, survey
from otk.kernel.build import assembly
from otk.kernel.build.compiling import entry
from otk.kernel.loop import EFFORT
from otk.kernel.state import State
from otk.model.grammar import Floats, Grammar
from otk.model.language import Language, Word
from otk.results import Progress


def chances(
    grammar: Grammar,
    language: Language,
    states: Floats,
    noise: float,
    trials: int,
    seed: int,
    progress: Progress | None = None,
) -> Floats:
    """Return each word's chance of being produced under each row of values, as (rows, words).

    Each is from `trials` productions of its own. Without noise it is exact, whatever `trials` is.
    """
    return 1 - _survey(grammar, language, states, noise, trials, seed, progress)[1]


def outputs(
    grammar: Grammar, noise: float, trials: int, seed: int, progress: Progress | None = None
) -> Floats:
    """Return how often each candidate wins in `trials` evaluations of its input. Ties share."""
    # A word without parses makes every output an error, and the kernel counts those.
    words = tuple(Word(None, "", 1.0, (), (t,)) for t in range(len(grammar.tableaux)))
    values = grammar.rankings[None]
    state, _ = _survey(grammar, Language(words, ()), values, noise, trials, seed, progress)
    return state.mistakes * (1 if noise else trials)


def _survey(
    grammar: Grammar,
    language: Language,
    states: Floats,
    noise: float,
    trials: int,
    seed: int,
    progress: Progress | None,
) -> tuple[State, Floats]:
    states, trials = np.array(states, np.float64, order="C"), trials if noise else 1
    if states.shape[1:] != (len(grammar.constraints),):
        raise ValueError("each row needs one value for each constraint")
    wrong = np.zeros((len(states), len(language.words)))
    state = layout.state(
        grammar,
        language,
        grammar.framework,
        noise=noise,
        seed=seed,
        length=wrong.size * trials,
        screened=bool(noise),
    )._replace(parts=assembly.addresses(grammar.framework))
    batch = max(8 * EFFORT // state.tableaux.marks.size, 1)  # so that Python gets its turn
    rows = max(batch // trials, 1)
    for row in range(0, len(states), rows):
        for done in range(0, trials, batch):
            count, some = min(batch, trials - done), slice(row, row + rows)
            entry(survey.survey)(state, states[some], count, wrong[some])
            if progress:
                progress(row * trials + done + count, len(states) * trials)
    return state, np.minimum(wrong / trials, 1)
