"""The one way to run any learner, and to measure what it has learned."""

import math
from dataclasses import replace

from otk.errors import OtkError
from otk.learning import measuring as measures
from otk.learning.history import DRAWS
from otk.learning.learners.protocol import Task
from otk.learning.measuring import Measuring
from otk.learning.result import Result
from otk.learning.settings import Settings
from otk.model.grammar import Grammar
from otk.model.language import Language
from otk.options import whole
from otk.prediction.inputs import terms
from otk.prediction.prediction import Prediction
from otk.prediction.sources import chances_of
from otk.results import Progress

_RECORDS = whole(0, 100_000)
_VARIABLE_TRIALS = 1000  # of each input at least, where frequencies are to be matched


def run(
    grammar: Grammar,
    language: Language,
    settings: Settings,
    measuring: Measuring = Measuring(),  # noqa: B008
    progress: Progress | None = None,
    heard: Language | None = None,
) -> Result:
    """As `otk.learn`, for data that are already matched to the grammar.

    The learner is judged on the `language`, which also decides its defaults, even if what it has
    `heard` is something else.
    """
    language = settings.target(grammar, language)
    learner, own = settings.algorithm, settings.own(grammar, language)
    settings = settings.filled(own)
    history = _RECORDS.check("history", measuring.history)
    trace = _RECORDS.check("trace", measuring.trace)
    if trace and not learner.traced:
        raise OtkError(f"the learner {learner.name} does not learn from errors, so has no trace.")
    shown = measures.moments(own.iterations, history) if history and learner.gradual else ()
    timed = (measuring.criterion or measuring.ages) and learner.gradual
    checked = measures.checkpoints(own.iterations) if timed else ()
    moments = tuple(sorted({*shown, *checked}))
    heard = settings.heard(grammar, heard or language)
    target = None if heard is language else language
    learned = learner.learn(Task(grammar, heard, own, moments, trace, progress, target))

    def predicted(tableaux: Grammar, words: Language) -> Prediction:
        rule, values = learner.hidden_inputs, learned.grammar
        if tableaux.tableaux is not grammar.tableaux:
            values = replace(values, tableaux=tableaux.tableaux, data=None)
        trials = math.ceil(measuring.draws / (terms(values, words, rule).groups.max() + 1))
        trials = max(trials, _VARIABLE_TRIALS * words.varies)
        if values.pairs:  # whose rankings all the inputs share
            trials = max(trials, min(measuring.draws, DRAWS))
        chances = chances_of(values, learned.noise, trials, learned.seed, quick=learner.gradual)
        return Prediction(chances, words, rule)

    prediction, test = predicted(grammar, language), measuring.test and predicted(*measuring.test)
    past = learned.history and replace(
        learned.history, unit=learner.unit, prediction=prediction, test=test, draws=measuring.draws
    )
    return (Result if learned.grammar.pairs is None else _edl_result())(
        prediction=prediction,
        test=test,
        settings=settings,
        statistics=learned.statistics,
        history=past.at(shown) if past and shown else None,
        trace=learned.trace,
        checkpoints=(past.at(checked) if shown else past) if past and checked else None,
        measuring=measuring,
        heard=heard,
        notes=learned.notes,
    )


def _edl_result() -> type[Result]:
    from otk.learning.edl_result import EdlResult  # it loads numba

    return EdlResult
