"""Learning a grammar, and evaluating one."""

from typing import Any

from otk.api.loading import DataLike, GrammarLike, load_to_learn
from otk.learning.learners import run
from otk.learning.learners.protocol import Progress
from otk.learning.prediction import Evaluation, evaluate
from otk.learning.result import History, Mistake, Result, Step
from otk.learning.settings import Settings
from otk.model.language import match

__all__ = ["Evaluation", "History", "Mistake", "Result", "Settings", "Step", "evaluate", "learn"]


def learn(
    grammar: GrammarLike,
    data: DataLike = None,
    *,
    history: int = 0,
    trace: int = 0,
    progress: Progress | None = None,
    **options: Any,
) -> Result:
    """Learn a grammar's values from data, or from its own frequencies.

    `options` are the fields of `Settings`. `history` is a number of moments at which to record
    the values, `trace` a number of errors to record in full, and `progress` is called now and
    then with the data done and their total. None of these three changes the result for a seed.
    """
    loaded, attested, rest = load_to_learn(grammar, data, **options)
    settings, language = Settings.for_one_run(rest), match(loaded, attested)
    return run(loaded, language, settings, history=history, trace=trace, progress=progress)
