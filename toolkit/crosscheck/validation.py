"""`otk.validate`: the four checks, in order."""

import tempfile
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from itertools import pairwise, product
from pathlib import Path
from typing import TypeVar

import numpy as np

import otk
from otk.choices import Choice
from otk.crosscheck.case import Case
from otk.crosscheck.praat import Praat, PraatRefused, PraatStopped
from otk.crosscheck.reading import check_reading
from otk.crosscheck.runs import FALSE_ALARM_RATE, check_runs
from otk.crosscheck.steps import check_steps
from otk.crosscheck.verdicts import Check, Validation
from otk.crosscheck.winners import check_winners
from otk.errors import OtkError
from otk.files import AnyPath
from otk.learning.settings import Settings, Update
from otk.model.data import Data, Datum
from otk.model.evaluation import winners
from otk.model.framework import Framework
from otk.model.grammar import Grammar, overt_form
from otk.model.language import data_for, match

PRAAT_UPDATES = tuple(update for update in Update if update.praat)
_PERCENT = (0, 2, 20, 40, 100)  # of the usual time, before and after each check

Content = TypeVar("Content", Grammar, Data)
Chosen = TypeVar("Chosen", bound=Choice)


def validate(
    grammar: Grammar | AnyPath,
    data: Data | AnyPath | None = None,
    *,
    framework: str | Iterable[str] | None = None,
    update: str | Iterable[str] | None = None,
    plasticity: float = 0.02,
    noise: float | None = None,
    initial: float | str | None = None,
    iterations: int | None = None,
    stages: int = 1,
    decrement: float = 0.1,
    plasticity_noise: float = 0.0,
    chews: int = 1,
    runs: int = 60,
    timeout: float = 60,
    seed: int | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Validation:
    """Compare otk with the real Praat. Given paths, Praat reads the files themselves.

    Winners and single steps are compared under every framework and update rule, and whole runs
    under OT, HG and the grammar's own framework with symmetric-all. `framework` and `update`
    (names, or "all") choose others for all three. The settings from `plasticity` to `runs` are
    those of the whole runs, whose length by default fits the time that Praat needs. `timeout` is
    the seconds allowed for any one of Praat's commands.
    """
    if not (20 <= runs <= 100_000 and 0 < timeout <= 1e6):
        raise OtkError("runs must be from 20 to 100000, and the time-out from 0 to 1e+06 seconds.")
    frameworks, updates = _choose(framework, tuple(Framework)), _choose(update, PRAAT_UPDATES)
    base = Settings(
        plasticity=plasticity,
        noise=noise,
        initial=initial,
        iterations=iterations,
        stages=stages,
        decrement=decrement,
        plasticity_noise=plasticity_noise,
        chews=chews,
        seed=seed,
    )
    seed = np.random.default_rng().integers(2**31).item() if base.seed is None else base.seed
    random = np.random.default_rng(seed)

    notes = []
    model, grammar_file = _open(grammar, Grammar)
    rows, data_file = (None, grammar_file) if data is None else _open(data, Data)
    if rows is None and isinstance(model, Grammar) and model.data is None:
        rows, data_file = _some_language(model, random), None
        notes.append("There were no data, so the winners of a random ranking stood in.")
    rows = data_for(model, rows)
    language = match(model, rows)
    model = replace(model, data=None)
    learners = [
        # The file's values suit its own framework; Jarosz's 10 suits any.
        replace(
            base,
            framework=f,
            update=u,
            initial=10 if initial is None and f != model.framework else initial,
        )
        for f, u in product(
            frameworks or dict.fromkeys((model.framework, Framework.OT, Framework.HG)),
            updates or [Update.SYMMETRIC_ALL],
        )
    ]
    for settings in learners:
        settings.resolved(model, language)

    with tempfile.TemporaryDirectory() as folder, Praat(timeout) as praat:
        case = Case(
            model,
            language,
            frameworks or tuple(Framework),
            updates or PRAAT_UPDATES,
            praat,
            _write,
            Path(folder),
            random,
            notes,
        )
        version, checks = _perform(
            case,
            {
                "reading": lambda c: check_reading(case, c, rows, grammar_file, data_file),
                "winners": lambda c: check_winners(case, c),
                "updates": lambda c: check_steps(case, c),
                "runs": lambda c: check_runs(case, c, learners, runs),
            },
            progress,
        )
    return Validation(checks, tuple(notes), version, FALSE_ALARM_RATE, seed)


def _perform(
    case: Case,
    jobs: dict[str, Callable[[Check], None]],
    progress: Callable[[int, int], None] | None,
) -> tuple[str, tuple[Check, ...]]:
    """Run the jobs for as long as Praat lasts. Return its version, and a check for each."""
    version, checks = "unknown", tuple(map(Check, jobs))

    def report(start: int, stop: int, share: float) -> None:
        if progress:
            progress(int(start + (stop - start) * share), 100)

    try:
        version = case.praat.version()
        for check, (start, stop) in zip(checks, pairwise(_PERCENT), strict=True):
            case.progress = partial(report, start, stop)
            case.praat.seed(case.random.integers(1, 2**31).item())
            jobs[check.name](check)
            check.finished = True
    except (PraatStopped, PraatRefused) as stop:
        for check in (check for check in checks if not check.finished):
            check.summary = str(stop)
    return version, checks


def _choose(names: str | Iterable[str] | None, options: tuple[Chosen, ...]) -> list[Chosen]:
    if names == "all":
        return list(options)
    chosen = [
        options[0].named(name) for name in ([names] if isinstance(names, str) else names or ())
    ]
    for choice in chosen:
        if choice not in options:
            raise OtkError(f"Praat does not have {choice}; choose from {', '.join(options)}.")
    return list(dict.fromkeys(chosen))


# Files are reached through the public `otk.read` and `otk.write`, so this package knows no format.
def _open(given: Content | AnyPath, kind: type[Content]) -> tuple[Content, Path | None]:
    if isinstance(given, Grammar | Data):
        return given, None
    return otk.read(given, kind), Path(given)


def _write(content: Grammar | Data, path: Path) -> None:
    try:
        otk.write(content, path)
    except OtkError as error:
        cause = f"Praat cannot be given this, so it cannot be validated: {error.cause}"
        raise OtkError(cause, content.source) from None


def _some_language(grammar: Grammar, random: np.random.Generator) -> Data:
    teacher = grammar.with_values(random.random(len(grammar.names)), Framework.OT)
    return Data(
        Datum(tableau.input, overt_form(grammar.candidates[winners(teacher, t)[0]]), tableau=t)
        for t, tableau in enumerate(grammar.tableaux)
    )
