"""Running an experiment: handing out its runs, and saving their rows."""

import logging
import time
from collections import deque
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from queue import Empty, SimpleQueue

from otk.experiments import workers
from otk.experiments.design import Design
from otk.experiments.store import Store, opened
from otk.experiments.trials import Finished
from otk.files import AnyPath
from otk.options import Options, option, text, whole
from otk.results import Progress

BATCH = 500  # the most runs that a worker is given at a time
SLICE = 0.5  # the seconds after which it hands back the rest
LONG = 3.0  # the seconds of work that repay starting more processes

_log = logging.getLogger("otk")


@dataclass(frozen=True)
class Computing(Options):
    """Where the runs are made. It never changes their rows."""

    jobs: int | None = option(None, "The number of cores to use. By default all.", whole(1, 1024))
    scheduler: str | None = option(
        None, "Run on the Dask cluster at this address.", text("ADDRESS")
    )


def carry_out(
    design: Design, output: AnyPath, computing: Computing, progress: Progress | None = None
) -> Design:
    """Add to `output` the rows that it lacks, and return the design with its seed."""
    with opened(output, design) as store:
        design, jobs, address = store.design, computing.jobs, computing.scheduler
        unit = "generations" if design.measuring.generations else "runs"
        if store.saved:
            _log.info(f"{output} already has {store.saved:,} of the {len(design):,} {unit}.")
        if left := len(design) - store.saved:
            team = (
                workers.cluster(design, address) if address else workers.cores(design, jobs, left)
            )
            try:
                with team as available:
                    _fill(store, available, progress or (lambda done, total: None))
            except KeyboardInterrupt:
                _log.info(
                    f"Stopped with {store.saved:,} of {len(design):,} {unit} saved "
                    f"in {output}. Repeat the command to carry on."
                )
                raise
        store.sort()
    return design


def _fill(store: Store, team: workers.Workers, progress: Progress) -> None:
    total, missing, waiting = len(store.design), store.missing(), deque[int]()
    began, before = time.monotonic(), store.saved
    given: dict[Future[Finished], list[int]] = {}
    finished = SimpleQueue[Future[Finished]]()
    while left := total - store.saved:
        elapsed = time.monotonic() - began
        if elapsed > 0.1 * LONG and left * elapsed > LONG * (store.saved - before):
            team.reinforce()
        # Batches shrink towards the end, so that all workers finish together.
        size = max(1, min(left // (4 * team.size * store.design.generations), BATCH))
        while len(given) < 2 * team.size:
            waiting.extend(islice(missing, max(size - len(waiting), 0)))
            if not (batch := [waiting.popleft() for _ in range(min(size, len(waiting)))]):
                break
            future = team.submit(batch, min(elapsed, SLICE))
            given[future] = batch
            future.add_done_callback(finished.put)
        progress(store.saved, total)
        with suppress(Empty):  # on Windows, Ctrl-C cannot break into an endless wait
            future = finished.get(timeout=0.2)
            store.add(done := future.result())
            waiting.extendleft(reversed(given.pop(future)[len(done) :]))
    progress(total, total)
