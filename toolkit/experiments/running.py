"""Running an experiment."""

import logging
import tempfile
from collections.abc import Iterable
from concurrent.futures import Future
from contextlib import suppress
from itertools import islice
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, Any

import otk
from otk.experiments import rows, workers
from otk.experiments.design import Design, grid, whole
from otk.experiments.languages import Languages, Progress, gather
from otk.experiments.store import Store, opened, record_of
from otk.files import AnyPath
from otk.model.grammar import Grammar
from otk.model.language import data_for

if TYPE_CHECKING:
    import pandas

MAX_JOBS = 1024

_log = logging.getLogger("otk")


def experiment(
    grammar: Grammar | AnyPath,
    languages: Languages | None = None,
    *,
    runs: int | None = None,
    seed: int | Iterable[int] | None = None,
    jobs: int | None = None,
    output: AnyPath | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> "pandas.DataFrame":
    """Learn every language `runs` times (by default 10) with every combination of the settings.

    `languages` are files, folders, `Data`, a dict of `Data` by name, or a `Typology`. Each
    setting of `otk.learn` takes one value or a list. Returns one row per run. With `output`, rows
    are also saved there as they finish, and the same call carries on after an interruption. `jobs`
    is the number of cores (by default all), and `scheduler` the address of a Dask cluster.
    """
    learners = grid(settings)
    if not isinstance(grammar, Grammar):
        grammar = otk.read(grammar, Grammar)
    design = Design.checked(
        grammar, languages_for(grammar, languages, output), learners, runs, seed
    )
    with tempfile.TemporaryDirectory() as scratch:
        path = output or Path(scratch, "runs.csv")
        carry_out(design, path, jobs=jobs, scheduler=scheduler, progress=progress)
        return rows.frame(path)


def languages_for(
    grammar: Grammar,
    languages: Languages | None,
    output: AnyPath | None,
    progress: Progress | None = None,
) -> "Iterable[tuple[str, otk.Data]]":
    """Gather the languages, or else the grammar's own data. A folder may hold our other files."""
    ours = [output, record_of(output)] if output else []
    if grammar.source and grammar.data is None:
        ours.append(grammar.source)
    return gather(data_for(grammar, None) if languages is None else languages, ours, progress)


def carry_out(
    design: Design,
    output: AnyPath,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Design:
    """Add to `output` the rows that it lacks, and return the design with its seed."""
    if jobs is not None:
        whole("jobs", jobs, MAX_JOBS)
    with opened(output, design) as store:
        design = store.design
        if store.saved:
            _log.info(f"{output} already has {store.saved:,} of the {len(design):,} runs.")
        if store.saved < len(design):
            team = (
                workers.cluster(design, scheduler) if scheduler else workers.threads(design, jobs)
            )
            try:
                with team as available:
                    _fill(store, available, progress)
            except KeyboardInterrupt:
                _log.info(
                    f"Stopped with {store.saved:,} of {len(design):,} runs saved in {output}. "
                    "Repeat the command to carry on."
                )
                raise
        store.sort()
    return design


def _fill(store: Store, team: workers.Workers, progress: Progress | None) -> None:
    missing = store.missing()
    batches = iter(lambda: list(islice(missing, team.batch)), [])
    finished: SimpleQueue[Future[workers.Finished]] = SimpleQueue()
    waiting = 0
    while store.saved < len(store.design):
        for batch in islice(batches, team.queue - waiting):
            team.submit(batch).add_done_callback(finished.put)
            waiting += 1
        if progress:
            progress(store.saved, len(store.design))
        with suppress(Empty):  # on Windows, Ctrl-C cannot break into an endless wait
            store.add(finished.get(timeout=0.5).result())
            waiting -= 1
    if progress:
        progress(store.saved, len(store.design))
