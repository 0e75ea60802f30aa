"""One run: learn, test for success now and then, and record the history."""

from dataclasses import replace

import numpy as np

from otk.kernel.edl.engine import Beliefs, Engine
from otk.learning.edl.result import TEST_DRAWS, EdlResult
from otk.learning.history import History
from otk.learning.learners.protocol import Task
from otk.model.framework import Framework
from otk.model.grammar import Floats
from otk.model.values import STRATUM_GAP


def run(task: Task, online: bool) -> EdlResult:
    grammar, language, settings = task.grammar, task.language, task.settings
    bound = grammar if settings.fixed_rankings else replace(grammar, fixed_rankings=())
    engine = Engine(bound, language.words, settings.seed or 0, settings.samples)
    engine.given(Beliefs.of(grammar, _start(task)))
    engine.clock["phonotactic"] = settings.phonotactic
    if online:
        engine.clock["online"], engine.clock["rate"] = True, settings.rate
    learned_after, past = _learn(engine, task)
    values = engine.likeliest()
    learned = engine.with_lexicon().with_values(values, Framework.OT)
    return EdlResult(
        grammar=replace(
            learned,
            pairs=engine.beliefs.pairs.tolist(),
            fixed_rankings=grammar.fixed_rankings,
            a_priori=grammar.a_priori,
        ),
        language=language,
        settings=settings,
        wrong_words=() if language.varies else engine.wrong_words(values),
        statistics={"learned_after": learned_after},
        history=_history(task, past) if past else None,
    )


def _start(task: Task) -> Floats | None:
    """Return the first probabilities, or None to go on from the grammar's own."""
    if task.settings.bias is None:
        return None
    values = np.array(task.settings.initial_values(task.grammar))
    return np.asarray(0.5 + (task.settings.bias - 0.5) * np.sign(values[:, None] - values))


def _learn(engine: Engine, task: Task) -> tuple[int | None, list[Beliefs]]:
    """Return when the test was passed, if it was, and the beliefs at each of the task's moments."""
    limit, every = task.settings.iterations or 1, task.settings.test_every
    due, past, done = list(reversed(task.moments)), [], 0

    def report() -> None:
        if task.progress:
            task.progress(int(engine.clock["iterations"]), limit)

    while done < limit:
        done = limit if task.language.varies else min(done + every, limit)
        while due and due[-1] <= done:
            engine.advance(due.pop(), report)
            past.append(engine.beliefs)
        engine.advance(done, report)
        if not task.language.varies and engine.passes(TEST_DRAWS):
            return done, past + [engine.beliefs] * len(due)
    return None, past


def _history(task: Task, past: list[Beliefs]) -> History:
    """A constraint's value is as in the likeliest ranking, but counts probable dominations."""
    heights = np.array([beliefs.pairs.sum(axis=1) - beliefs.pairs.diagonal() for beliefs in past])
    states = np.array([beliefs.row for beliefs in past])
    moments = np.array(task.moments)
    return History(task.grammar.names, moments, None, STRATUM_GAP * (1 + heights), states=states)
