"""Learning a grammar, and evaluating one."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

from otk.api.loading import DataLike, GrammarLike, Reading, load, load_to_learn
from otk.errors import OtkError
from otk.learning import curves
from otk.learning.evaluation import Evaluation, Interpretation, Output, Unattested
from otk.learning.history import History
from otk.learning.learners import default_for, run
from otk.learning.prediction import Predicting, predict
from otk.learning.result import Mistake, Result
from otk.learning.settings import Settings
from otk.learning.trace import Step, Trace
from otk.model.frequencies import Frequency
from otk.model.grammar import Grammar
from otk.model.language import Language, match
from otk.options import Options, anything, option
from otk.results import Progress

__all__ = [
    "Evaluation",
    "Frequency",
    "History",
    "Interpretation",
    "Mistake",
    "Output",
    "Result",
    "Settings",
    "Step",
    "Trace",
    "Unattested",
    "evaluate",
    "learn",
]

DRAWS = 100_000  # one run can afford a closer measure of its accuracy than an experiment's many
SECONDS_TO_DECIDE = 0.5
_PANEL = "Measuring"


@dataclass(frozen=True)
class Measures(Options):
    test: Any = option(
        None,
        "Words to test the learned grammar on, with or without tableaux of their own.",
        anything(str, "FILE"),
        _PANEL,
    )
    hold_out: float | None = option(
        None, "Test on this share of the inputs, and learn from the rest.", curves.SHARE, _PANEL
    )
    criterion: float | None = option(
        None, "Count the data needed to reach and keep this accuracy.", curves.CRITERION, _PANEL
    )


class Plan(NamedTuple):
    """A run whose input has been read and checked."""

    grammar: Grammar
    language: Language
    settings: Settings
    test: curves.Test | None
    criterion: float | None

    @classmethod
    def of(cls, grammar: GrammarLike, data: DataLike, **options: Any) -> Self:
        measures, options = Measures.split(options)
        loaded, attested, rest = load_to_learn(grammar, data, **options)
        settings = Settings.for_one_run({"learner": default_for(loaded)} | rest)
        learner = settings.algorithm
        language, test = match(loaded, attested, learner.lexical), None
        if measures.test is not None and measures.hold_out:
            raise OtkError("--test and --hold-out both name the test words; give only one.")
        if measures.criterion and not learner.gradual:
            cause = f"the learner {learner.name} takes all the data at once; leave out --criterion."
            raise OtkError(cause)
        if settings.gap is not None and not (loaded.fixed_rankings and settings.fixed_rankings):
            logging.getLogger("otk").info("No ranking is fixed, so --gap makes no difference.")
        if measures.test is not None:
            test = test_words(loaded, measures.test, Reading.split(options)[0])
        elif measures.hold_out:
            settings = replace(settings, seed=settings.resolved(loaded, language).seed)
            language, test = curves.held_out(
                loaded, language, measures.hold_out, settings.seed or 0
            )
        return cls(loaded, language, settings, test, measures.criterion)

    def run(self, history: int, trace: int, progress: Progress | None) -> Result:
        return run(
            **self._asdict(),
            history=history,
            trace=trace,
            progress=progress,
            draws=DRAWS,
            decide=_solvable,
        )


def learn(
    grammar: GrammarLike,
    data: DataLike = None,
    *,
    history: int = 0,
    trace: int = 0,
    progress: Progress | None = None,
    **options: Any,
) -> Result:
    """Learn a grammar's ranking or weights from data, or from its own frequencies.

    The `options` are those of `otk learn`: the fields of `Settings`; `test`, `hold_out` and
    `criterion`; and those for reading. `history` is a number of moments at which to record the
    values, `trace` a number of errors to record in full, and `progress` is called now and then
    with the data done and their total. None of these three changes the result for a seed.
    """
    return Plan.of(grammar, data, **options).run(history, trace, progress)


def evaluate(
    grammar: GrammarLike, data: DataLike = None, *, progress: Progress | None = None, **options: Any
) -> Evaluation:
    """Work out how often a grammar says what, and compare that with the data, if there are any.

    If `data` has tableaux of its own, as a wug test does, the grammar's values are applied to
    those. The `options` are those of `otk evaluate`: `framework`, `noise`, `temperature`, `trials`
    and `seed`; `initial` or `ranking` for other values; and those for reading.
    """
    given, rest = Predicting.split(options)
    loaded, attested = load(grammar, data, **rest)
    predicting: Callable[..., Evaluation] = predict
    if loaded.pairs is not None or loaded.lexicon:
        from otk.learning.edl import prediction

        predicting = prediction.predict
    if attested is None or not any(datum.weight for datum in attested):
        return predicting(loaded, None, progress, **vars(given))
    result = predicting(loaded, match(loaded, attested, lexical=True), progress, **vars(given))
    return replace(result, bare=any(datum.input is None for datum in attested))


def test_words(grammar: Grammar, source: DataLike, reading: Reading) -> curves.Test:
    """Open the words on which to test a grammar that `reading` has loaded."""
    content = reading.open(source)
    if reading.words_only or not isinstance(content, Grammar):
        reading = replace(reading, without=())  # the grammar has lost them already
    tableaux, attested = reading.join(replace(grammar, data=None), content)
    if attested is None:
        raise OtkError("the test file has no attested forms; to see predictions, use otk evaluate.")
    return curves.Test(tableaux, match(tableaux, attested, lexical=True))


def _solvable(grammar: Grammar, language: Language, negative: bool | None) -> bool | None:
    from otk.analysis.search.deciding import exists

    return exists(grammar, language, SECONDS_TO_DECIDE, negative)
