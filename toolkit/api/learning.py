"""Learning a grammar, and evaluating one."""

import logging
from dataclasses import replace
from typing import Any, Unpack

from otk.api.files import check_savable
from otk.api.keywords import keywords
from otk.api.loading import (
    DataLike,
    GrammarLike,
    LoadingKeywords,
    Reading,
    Values,
    load,
    load_to_learn,
)
from otk.api.reading import require_words
from otk.errors import OtkError
from otk.files import AnyPath, check_outputs
from otk.formats import write
from otk.formats.source import Source, is_readable
from otk.formats.tables import inputs as input_files
from otk.learning.hearing import InputFrequencies
from otk.learning.learners import default_for
from otk.learning.measuring import Measures, Measuring, Test, held_out
from otk.learning.result import Result
from otk.learning.running import run
from otk.learning.settings import Settings
from otk.model.grammar import Grammar
from otk.model.language import Language, match, varies_across_inputs
from otk.model.settings import seed_or_new
from otk.prediction.evaluation import Evaluation
from otk.prediction.scores import Scoring
from otk.prediction.sources import TRIALS, Predicting
from otk.results import Progress
from otk.serial.learning import to_evaluate, to_learn

SECONDS_TO_DECIDE = 0.5


class LearnKeywords(LoadingKeywords, total=False):
    learner: str | type
    framework: str | None
    parser: Any
    update: Any
    plasticity: float | None
    noise: float | None
    iterations: int | None
    order: str
    stages: int | None
    decrement: float
    plasticity_noise: float
    chews: int
    leak: float | None
    fixed_rankings: bool
    gap: float | None
    cooling: float | None
    frequencies: Any
    speech_errors: float
    seed: int | None
    samples: int
    bias: float | None
    phonotactic: int | None
    test_every: int | None
    rate: float
    sigma: float | None
    mu: float
    negative: bool
    starts: int | None
    test: DataLike
    hold_out: float | None
    criterion: float | None


class EvaluateKeywords(LoadingKeywords, total=False):
    framework: str | None
    noise: float | None
    temperature: float | str
    trials: int
    hidden_inputs: str | None
    seed: int | None


@keywords(Values, Settings, Measures, Reading)
def learn(
    grammar: GrammarLike,
    data: DataLike = None,
    *,
    history: int = 0,
    trace: int = 0,
    output: AnyPath | None = None,
    progress: Progress | None = None,
    **options: Unpack[LearnKeywords],
) -> Result:
    """Learn a grammar's ranking or weights from data, or from its own frequencies.

    `history` is a number of moments at which to record the values, `trace` a number of errors to
    record in full, and `progress` is called now and then with the data done and their total. None
    of these three changes the result for a seed. The learned grammar is saved in `output`.

    Each accuracy in a history comes from about 5,000 productions. With the same version of otk,
    `learn(grammar, data, **asdict(result.settings))` repeats a run.
    """
    result = unsaved(grammar, data, history, trace, output, progress, dict(options))
    if output:
        write(replace(result.grammar.without_strings(), data=None), output)
    return result


def unsaved(
    grammar: GrammarLike,
    data: DataLike,
    history: int,
    trace: int,
    output: AnyPath | None,
    progress: Progress | None,
    options: dict[str, Any],
) -> Result:
    """As `learn`, but only check that `output` can be saved, so that a command can print first."""
    check_outputs([output])
    measures = Measures.among(options)
    loaded, attested, rest = load_to_learn(grammar, data, serial=True, **options)
    loaded = to_learn(loaded)
    asked = {name: value for name, value in rest.items() if name in Settings.declared()}
    asked["frequencies"] = input_frequencies(asked.get("frequencies"), Reading.among(options))
    settings = Settings.for_one_run({"learner": default_for(loaded)} | asked)
    learner = settings.algorithm
    language, test = match(loaded, attested, learner.lexical), None
    if measures.criterion and not learner.gradual:
        cause = f"the learner {learner.name} takes all the data at once; leave out --criterion."
        raise OtkError(cause)
    if settings.gap is not None and not (loaded.fixed_rankings and settings.fixed_rankings):
        logging.getLogger("otk").info("No ranking is fixed, so --gap makes no difference.")
    check_savable(loaded, output)
    if measures.test is not None:
        test = test_words(loaded, measures.test, Reading.among(options))
    elif measures.hold_out:
        settings = replace(settings, seed=(seed := seed_or_new(settings.seed)))
        language, test = held_out(
            loaded, settings.target(loaded, language), measures.hold_out, seed
        )
    measuring = Measuring(
        history=history,
        trace=trace,
        test=test,
        criterion=measures.criterion,
        ages=True,
        draws=_draws(loaded, language),
        decide=_solvable,
    )
    return run(loaded, language, settings, measuring, progress)


@keywords(Predicting, Values, Reading)
def evaluate(
    grammar: GrammarLike,
    data: DataLike = None,
    *,
    progress: Progress | None = None,
    **options: Unpack[EvaluateKeywords],
) -> Evaluation:
    """Work out how often a grammar says what, and compare that with the data, if there are any.

    If `data` has tableaux of its own, as a wug test does, the grammar's values apply to those.
    """
    loaded, attested = load(grammar, data, serial=True, **options)
    loaded, given = to_evaluate(loaded, attested, Predicting.among(options))
    require_words(loaded)
    scoring, attested = Scoring.of(loaded, attested) if attested else (None, None)
    if attested is None or attested.are_ratings or not any(datum.weight for datum in attested):
        return Evaluation.of(loaded, None, given, progress, scoring=scoring)
    bare = any(datum.input is None for datum in attested)
    language = match(loaded, attested, lexical=True)
    return Evaluation.of(loaded, language, given, progress, bare, scoring)


def test_words(grammar: Grammar, source: DataLike, reading: Reading) -> Test:
    """Open the words on which to test a grammar that `reading` has loaded."""
    content = reading.open(source)
    if reading.words_only or not isinstance(content, Grammar):
        reading = replace(reading, without=())  # the grammar has lost them already
    tableaux, attested = reading.join(replace(grammar, data=None), content)
    if attested is None:
        raise OtkError("the test file has no attested forms; to see predictions, use otk evaluate.")
    tableaux = to_learn(tableaux)
    return Test(tableaux, match(tableaux, attested, lexical=True))


def input_frequencies(given: Any, reading: Reading) -> InputFrequencies | None:
    """Open the table that `frequencies` names."""
    if given is None or isinstance(given, InputFrequencies):
        return given
    if not is_readable(given):
        raise OtkError(f"frequencies must be a file or a data frame, not {given!r}.")
    return input_files.read(Source.open(given, reading))


def _draws(grammar: Grammar, language: Language) -> int:
    """One run can afford a closer measure than an experiment's many, and frequencies need one."""
    if not (language.varies or varies_across_inputs(grammar, language)):
        return TRIALS
    noises = 200_000_000  # one for each constraint in each draw, so a wide table gets fewer
    return min(TRIALS * len(grammar.tableaux), 5_000_000, noises // len(grammar.names))


def _solvable(grammar: Grammar, language: Language, negative: bool | None) -> bool | None:
    from otk.analysis.search.deciding import exists

    return exists(grammar, language, SECONDS_TO_DECIDE, negative)
