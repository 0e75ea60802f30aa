"""The learners, from grammar and data to a result."""

from dataclasses import replace
from typing import Unpack

from otk.learning.recording import Progress, Recorder
from otk.learning.restarting import search
from otk.learning.result import Result
from otk.learning.run import Run
from otk.learning.settings import Learner, Options, Settings
from otk.model.data import Data
from otk.model.grammar import Grammar
from otk.model.language import Language, match


def learn(
    grammar: Grammar,
    data: Data | Grammar | None = None,
    *,
    history: int = 0,
    trace: int = 0,
    progress: Progress | None = None,
    **options: Unpack[Options],
) -> Result:
    """Learn a grammar's values from data, or from its own frequencies.

    `options` are the fields of `Settings`. `history` is a number of moments at which to record
    the values, `trace` a number of errors to record in full, and `progress` is called now and
    then with the data done and their total. None of these three changes the result for a seed.
    """
    settings, language = Settings(**options), match(grammar, data)
    return run(grammar, language, settings, history=history, trace=trace, progress=progress)


def run(
    grammar: Grammar,
    language: Language,
    settings: Settings,
    *,
    history: int = 0,
    trace: int = 0,
    progress: Progress | None = None,
) -> Result:
    """As `learn`, for data that are already matched to the grammar."""
    settings = settings.resolved(grammar, language)
    if settings.learner == Learner.FIT:
        return _fit(grammar, language, settings)
    running = Run(grammar, language, settings)
    recorder = Recorder(running, history, trace, progress)
    if settings.learner == Learner.RESTART:
        search(recorder, running.iterations // 2)
    start = running.data
    for stage in range(settings.stages):
        running.rules["plasticity"] = settings.plasticity * settings.decrement**stage
        recorder.advance(start + (running.iterations - start) * (stage + 1) // settings.stages)
    wrong_words = () if language.varies else running.wrong_words()
    learned = grammar.with_values(running.values, settings.framework)
    first_correct = int(running.tally["first_correct"])
    return Result(
        grammar=replace(learned, leak=settings.leak or 0.0),
        language=language,
        settings=settings,
        wrong_words=wrong_words,
        errors=running.errors,
        changes=int(running.tally["changes"]),
        first_correct=first_correct if first_correct >= 0 else None,
        last_error=int(running.tally["last_error"]),
        history=recorder.history(),
        trace=tuple(recorder.steps),
    )


def _fit(grammar: Grammar, language: Language, settings: Settings) -> Result:
    """Batch MaxEnt sees all the data at once, so it has no errors to count."""
    from otk.learning.maxent.fitting import fit_language

    initial = settings.initial_values(grammar.with_values([1.0] * len(grammar.constraints)))
    bound = grammar if settings.fixed_rankings else replace(grammar, fixed_rankings=())
    fit = fit_language(bound, language, sigma=settings.sigma, initial=initial)
    fitted = replace(fit.grammar, fixed_rankings=grammar.fixed_rankings)
    return Result(
        fitted, language, settings, () if language.varies else fit.wrong_words, 0, 0, None, 0
    )
