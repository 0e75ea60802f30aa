"""Grids of runs, their reports, the papers' designs, and languages to try them on."""

import logging
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias, TypedDict, TypeVar, Unpack

import pandas

from otk import distributions, grammars
from otk.api.designs import Grammars, design_of
from otk.api.keywords import keywords
from otk.api.languages import Languages, noting_once
from otk.api.loading import GrammarLike, Reading, ReadingKeywords, Values
from otk.api.recorded import design_from, targets_of
from otk.api.values import Initial
from otk.errors import OtkError
from otk.experiments import record, rows
from otk.experiments.agreement import compare
from otk.experiments.design import Design, Recording
from otk.experiments.failures import explain
from otk.experiments.papers import Study, study_named
from otk.experiments.replication import Replication, read_successes
from otk.experiments.report import Report, summarise
from otk.experiments.running import Computing, carry_out
from otk.files import AnyPath, check_outputs
from otk.learning.settings import Settings
from otk.model.data import Data
from otk.options import SWITCH, whole
from otk.results import Progress

_CASES = {"Lang 55": distributions.lang55, "Lang 3": distributions.lang3}


T = TypeVar("T")
Several: TypeAlias = T | Iterable[T | None] | None


class ComputingKeywords(TypedDict, total=False):
    jobs: int | None
    scheduler: str | None


class ExperimentKeywords(ComputingKeywords, ReadingKeywords, total=False):
    learner: "Several[str | type]"
    framework: "Several[str]"
    parser: "Several[Any]"
    update: "Several[Any]"
    plasticity: "Several[float]"
    noise: "Several[float]"
    initial: "Several[Initial]"
    ranking: "Several[str]"
    iterations: "Several[int]"
    order: "Several[str]"
    stages: "Several[int]"
    decrement: "Several[float]"
    frequencies: Any
    speech_errors: "Several[float]"
    cooling: "Several[float]"
    plasticity_noise: "Several[float]"
    chews: "Several[int]"
    leak: "Several[float]"
    fixed_rankings: "Several[bool]"
    gap: "Several[float]"
    samples: "Several[int]"
    bias: "Several[float]"
    phonotactic: "Several[int]"
    test_every: "Several[int]"
    rate: "Several[float]"
    sigma: "Several[float]"
    mu: "Several[float]"
    negative: "Several[bool]"
    starts: "Several[int]"
    test: Languages
    hold_out: float | None
    criterion: float | None
    history: int | None
    by_word: bool
    generations: int | None


@keywords(Settings, Values, Recording, Computing, Reading)
def experiment(
    grammar: Grammars,
    languages: Languages = None,
    *,
    runs: int | None = None,
    seed: Several[int] = None,
    output: AnyPath | None = None,
    progress: Progress | None = None,
    **options: Unpack[ExperimentKeywords],
) -> pandas.DataFrame:
    """Learn every language with every combination of the settings, and return a row for each run.

    `languages` are files, folders, `Data` or data frames, a dict of these by name, or a
    `Typology`. `grammar` may be a list or a dict too. Each setting of the learner is one value or
    a list. With `output`, rows are also saved there as they finish, and the same call carries on
    after an interruption. The frame's `attrs["seed"]` repeats the experiment.

    An experiment's record, in the place of `grammar`, runs that experiment again. The frame's
    `attrs["agreement"]` then says whether the rows agree, and where they do not.

    A long experiment starts a process for each further core, also in a notebook, and a script needs
    no guard for that. In saved rows, an apostrophe precedes text that looks like a formula.
    """
    computing, original = Computing.among(options), record.rows_of(grammar)
    asked: dict[str, Any] = {**options, "runs": runs, "seed": seed}
    if original:
        design = design_from(original, asked | {"languages": languages}, output)
    else:
        design = design_of(grammar, languages, asked, output=output)
    with _conducted(design, output, computing, progress) as (design, path):
        found = rows.frame(path)
        if original:
            found.attrs["agreement"] = compare(original, path, len(design)).to_dict()
    found.attrs["seed"] = list(design.seeds) if len(design.seeds) > 1 else design.seeds[0]
    return found


def report(
    *runs: AnyPath | pandas.DataFrame,
    hardest: int = 10,
    all_pairs: bool = False,
    why: str | None = None,
) -> Report:
    """Compare the learners of one or more experiments, given as CSV files or data frames.

    The report lists the `hardest` languages. Of more than six learners it compares only those that
    differ in one setting, unless it is asked for `all_pairs`. With `why`, the name of a language,
    it explains that language's failed runs instead; this needs files with their records.
    """
    if not runs:
        raise OtkError("name the runs to report on.")
    listed, every = whole(0, 10**9).check("hardest", hardest), SWITCH.check("all_pairs", all_pairs)
    learners = summarise(runs)
    failures = None if why is None else explain(str(why), runs, learners, targets_of)
    return Report(learners, listed, every, failures)


@keywords(Computing)
def replicate(
    paper: str,
    languages: Languages = None,
    *,
    successes: AnyPath | None = None,
    runs: int | None = None,
    iterations: int | None = None,
    seed: int | None = None,
    output: AnyPath | None = None,
    progress: Progress | None = None,
    **options: Unpack[ComputingKeywords],
) -> Replication:
    """Rerun the design of "jarosz-2013", "jarosz-2015" or "jou-2023" beside its figures.

    Without the paper's `languages`, random ones stand in. `runs` and `iterations` change the size
    of the design. `successes` is a file of Jou's counts for each language, to correlate with ours.
    `output` is as for `experiment`.
    """
    paper, study = study_named(paper)
    computing, generated = Computing(**options), languages is None
    if successes and (generated or not study.cases):
        raise OtkError("--successes goes with jou-2023 and her --languages.")
    check_outputs([output], successes)
    length = {} if iterations is None else {"iterations": iterations}
    design = design_of(
        grammars.metrical(study.trochaic),
        _stand_ins(study) if generated else languages,
        # The grammar is the paper's, whatever tableaux the files have.
        {"runs": study.runs if runs is None else runs, "seed": seed, "words_only": True},
        learners=[Settings(**{**cell.settings, **length}) for cell in study.cells],
        output=output,
    )
    names: dict[frozenset[str], str] = {}
    for target in design.targets:
        if target.language.varies:
            raise OtkError(f'"{target.name}" has free variation, so it is not one of the paper\'s.')
        names.setdefault(frozenset(word.output for word in target.language.words), target.name)
    # The paper's case studies are known by their words, whatever their files are called.
    words = {case: frozenset(datum.output for datum in _CASES[case]()) for case in study.cases}
    cases = {case: names[forms] for case, forms in words.items() if forms in names}
    theirs = (
        read_successes(successes, study, [t.name for t in design.targets]) if successes else None
    )
    with _conducted(design, output, computing, progress) as (design, path):
        saved = str(output) if output else None
        return Replication(paper, study, design, report(path), saved, generated, cases, theirs)


@keywords(Reading)
def generate(
    grammar: GrammarLike,
    count: int = 10,
    *,
    framework: str | None = None,
    full: bool = False,
    seed: int | None = None,
    progress: Progress | None = None,
    **options: Unpack[ReadingKeywords],
) -> dict[str, Data]:
    """Return `count` different languages by name, each the winners of a random grammar.

    They are overt forms, or the `full` candidates.
    """
    loaded, _ = Reading.among(options).load(grammar)
    return distributions.generate(
        loaded, count, framework=framework, full=full, seed=seed, progress=progress
    )


@contextmanager
def _conducted(
    design: Design, output: AnyPath | None, computing: Computing, progress: Progress | None
) -> Iterator[tuple[Design, AnyPath]]:
    """Make the runs, and yield the design with its seed, and the file that has the rows."""
    with tempfile.TemporaryDirectory() as scratch:
        path = output or Path(scratch, "runs.csv")
        with noting_once():
            design = carry_out(design, path, computing, progress)
        yield design, path


def _stand_ins(study: Study) -> dict[str, Data]:
    """Return the same random languages every time, and those that the paper prints."""
    known = {case.lower().replace(" ", ""): _CASES[case]() for case in study.cases}
    count = study.languages - len(known)
    logging.getLogger("otk").info(
        f"Without --languages, these are not the paper's languages: {count} are generated from "
        f"random rankings, as by otk generate --count {count} --seed {study.year}."
    )
    return known | distributions.generate(grammars.metrical(study.trochaic), count, seed=study.year)
