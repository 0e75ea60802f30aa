"""The four checks, in order."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise, product
from pathlib import Path

import numpy as np

from otk.crosscheck.case import Case, Writer
from otk.crosscheck.contents import check_reading
from otk.crosscheck.options import PRAAT_UPDATES, Checking
from otk.crosscheck.praat import Praat, PraatRefused, PraatStopped
from otk.crosscheck.runs import FALSE_ALARM_RATE, check_runs
from otk.crosscheck.steps import check_steps
from otk.crosscheck.verdicts import Check, Validation
from otk.crosscheck.winners import check_winners
from otk.learning.settings import Settings
from otk.model.data import Data, Datum
from otk.model.framework import Framework
from otk.model.grammar import Grammar, overt_form
from otk.model.language import match
from otk.model.optima import winners
from otk.model.settings import seed_or_new
from otk.results import Progress

_PERCENT = (0, 2, 20, 40, 100)  # of the usual time, before and after each check


@dataclass(frozen=True)
class Files:
    """The user's own, where Praat should find in them just what otk did; and how to make others."""

    grammar: Path | None
    data: Path | None
    write: Writer


def compare(
    grammar: Grammar,
    data: Data | None,
    files: Files,
    checking: Checking,
    base: Settings,
    progress: Progress | None,
) -> Validation:
    """Run every check. `base` holds the settings of the whole runs."""
    seed = seed_or_new(base.seed)
    random, notes = np.random.default_rng(seed), []
    if data is None:
        notes.append("There were no data, so the winners of a random ranking stood in.")
    if grammar.a_priori:
        notes.append("Praat keeps no gap in a fixed ranking, so otk kept none either.")
    rows = _some_language(grammar, random) if data is None else data
    language = match(grammar, rows)
    grammar = replace(grammar, data=None, a_priori=(), pruned=False)
    learners = [
        # The file's values suit its own framework; Jarosz's 10 suits any.
        replace(
            base,
            framework=f,
            update=u,
            plasticity=checking.plasticity,
            iterations=checking.iterations,
            initial=10 if base.initial is None and f != grammar.framework else base.initial,
        )
        for f, u in product(
            checking.framework or dict.fromkeys((grammar.framework, Framework.OT, Framework.HG)),
            checking.update or [base.update],
        )
    ]
    for settings in learners:
        settings.resolved(grammar, language)
    frameworks, updates = checking.framework or tuple(Framework), checking.update or PRAAT_UPDATES
    with tempfile.TemporaryDirectory() as folder, Praat(checking.timeout) as praat:
        case = Case(
            grammar, language, frameworks, updates, praat, files.write, Path(folder), random, notes
        )
        version, checks = _perform(
            case,
            {
                "reading": lambda c: check_reading(case, c, rows, files.grammar, files.data),
                "winners": lambda c: check_winners(case, c),
                "updates": lambda c: check_steps(case, c),
                "runs": lambda c: check_runs(case, c, learners, checking.runs),
            },
            progress,
        )
    return Validation(checks, tuple(notes), version, FALSE_ALARM_RATE, seed)


def _perform(
    case: Case,
    jobs: dict[str, Callable[[Check], None]],
    progress: Progress | None,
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


def _some_language(grammar: Grammar, random: np.random.Generator) -> Data:
    teacher = grammar.with_values(random.random(len(grammar.names)), Framework.OT)
    return Data(
        Datum(tableau.input, overt_form(grammar.candidates[winners(teacher, t)[0]]), tableau=t)
        for t, tableau in enumerate(grammar.tableaux)
    )
