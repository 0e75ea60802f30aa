"""Making an experiment's runs, and measuring each."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

from otk.errors import OtkError
from otk.experiments import earlier, rows
from otk.experiments.chains import Chain, Lesson
from otk.experiments.design import Design, Trial
from otk.experiments.seeds import generation_seed
from otk.learning.measuring import Measuring, held_out
from otk.learning.result import Result
from otk.learning.running import run
from otk.model.framework import Framework
from otk.model.grammar import Grammar
from otk.model.language import Language
from otk.results import Progress

SECONDS_TO_DECIDE = 2.0  # whether any grammar generates a language

Finished = list[tuple[int, list[bytes]]]  # the number of each run's first row, and its rows
Verdicts = dict[object, bool | None]  # of solvability, which is slower to tell than a short run


def perform(
    design: Design, numbers: Sequence[int], seconds: float, progress: Progress | None = None
) -> Finished:
    """Make the first of these runs, and more of them until the `seconds` have passed."""
    finished, end, verdicts = [], time.monotonic() + seconds, Verdicts()
    for number in numbers:
        trial = design[number]
        try:
            finished.append((number, list(_lines(design, number, trial, verdicts, progress))))
        except OtkError as error:
            cause = f'on "{trial.target.name}" with seed {trial.seed}, {error.cause}'
            raise OtkError(cause, error.file, error.line) from None
        if time.monotonic() > end:
            break
    return finished


def warm_up(design: Design) -> None:
    """Have each kind of learner compiled, by letting it hear one datum."""
    target = design.targets[0]
    kinds = {(s.learner, s.framework, s.parser, s.update): s for s in design.settings[0]}
    for settings in kinds.values():
        if settings.algorithm.gradual:
            _ = run(target.grammar, target.language, replace(settings, iterations=1)).accuracy


def _lines(
    design: Design, first: int, trial: Trial, verdicts: Verdicts, progress: Progress | None
) -> Iterator[bytes]:
    """Yield a run's row, or one for each of its generations."""
    chain = Chain(design, trial) if design.measuring.generations else None
    for generation in range(1, design.generations + 1):
        trial = trial._replace(generation=generation)
        lesson = chain.lesson if chain else Lesson(trial.target.language)
        result = _learn(design, trial, lesson, progress)
        outcome = _outcome(design, trial, lesson.language, result, verdicts)
        if chain:
            outcome |= chain.hand_on(result, last=generation == design.generations)
        yield rows.line(design, first + generation - 1, trial, outcome)


def _learn(design: Design, trial: Trial, lesson: Lesson, progress: Progress | None) -> Result:
    measuring = design.measuring
    grammar, language, test = trial.target.grammar, lesson.language, trial.target.test
    if measuring.hold_out:
        weighted = trial.settings.target(grammar, language)
        language, test = held_out(grammar, weighted, measuring.hold_out, trial.seed)
    asking = Measuring(
        history=measuring.history or 0,
        test=test,
        criterion=(trial.settings.algorithm.gradual and measuring.criterion) or None,
        ages=measuring.by_word,
        by_token=design.began <= 2,
        decide=None if lesson.speech else partial(_solvable, design, trial.place),
    )
    settings = replace(trial.settings, seed=generation_seed(trial.seed, trial.generation))
    start = earlier.start(grammar, settings, design.began)
    return run(start, language, settings, asking, progress, lesson.speech)


def _outcome(
    design: Design, trial: Trial, taught: Language, result: Result, verdicts: Verdicts
) -> dict[str, Any]:
    measuring = design.measuring
    outcome = {
        **result.statistics,
        "accuracy": result.accuracy,
        "test_accuracy": result.test_accuracy,
        "test_overlap": result.test.overlap
        if result.test and result.test.language.varies
        else None,
        "criterion": result.measuring.criterion,
        "generation": trial.generation,
        "rankings": trial.target.rankings if trial.generation == 1 else None,
        "qualifications": " ".join(result.qualifications),
        "data_to_criterion": result.data_to_criterion,
        "overgeneration": result.overgeneration,
        "ages": _ages(result) if measuring.by_word else None,
        "history": _history(result, measuring.by_word),
        **{f"value_{each.name}": each.ranking for each in result.grammar.constraints},
    }
    if taught.varies:  # even if the variation happens to be held out
        return outcome | {"overlap": result.prediction.overlap}
    wrong = [word.output for word in result.wrong_words]
    asked = trial.place, trial.settings, measuring.hold_out and trial.seed, trial.generation > 1
    if wrong and asked not in verdicts:
        verdicts[asked] = result.solvable
    return outcome | {
        "success": result.success,
        "words_wrong": len(wrong),
        "wrong_words": "; ".join(wrong),
        "solvable": not wrong or verdicts[asked],
    }


def _solvable(
    design: Design, place: int, grammar: Grammar, heard: Language, negative: bool | None
) -> bool | None:
    """Tell whether some grammar like this generates the words heard, if that can be told."""
    kind = design, place, grammar.framework, grammar.fixed_rankings, negative
    whole = _exists(*kind)
    return whole if whole or heard is design.targets[place].language else _exists(*kind, heard)


@lru_cache(maxsize=64)
def _exists(
    design: Design,
    place: int,
    framework: Framework,
    fixed: tuple[tuple[int, int], ...],
    negative: bool | None,
    part: Language | None = None,
) -> bool | None:
    from otk.analysis.search.deciding import exists

    target = design.targets[place]
    grammar = replace(target.grammar, framework=framework, fixed_rankings=fixed)
    return exists(grammar, part or target.language, SECONDS_TO_DECIDE, negative)


def _ages(result: Result) -> list[list[object]] | None:
    if result.checkpoints is None:
        return None
    aged = zip(result.language.words, result.ages, strict=True)
    return [[word.input or "", word.output, age] for word, age in aged]


def _history(result: Result, by_word: bool) -> dict[str, Any] | None:
    if (history := result.history) is None:
        return None
    series = {name: getattr(history, name) for name in ("data", "accuracy", "test_accuracy")}
    found = {name: each.round(4).tolist() for name, each in series.items() if each is not None}
    if by_word:
        curves = zip(result.language.words, history.by_word.T.round(3).tolist(), strict=True)
        found["words"] = [[word.input or "", word.output, curve] for word, curve in curves]
    return found
