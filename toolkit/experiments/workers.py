"""Who does the runs: this machine's threads, or a Dask cluster.

Threads suffice here, because the compiled loop releases the interpreter's lock.
"""

import logging
import os
import pickle
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from otk.errors import OtkError
from otk.experiments import rows
from otk.experiments.design import Design
from otk.experiments.languages import Progress
from otk.experiments.store import versions
from otk.learning.learners import run
from otk.learning.settings import Learner

PATIENCE = 10  # seconds to wait for a scheduler

Finished = list[tuple[int, bytes]]  # each trial's number and its row


class Workers(NamedTuple):
    """`submit` takes `batch` trials by number; up to `queue` batches may be under way."""

    submit: Callable[[Sequence[int]], Future[Finished]]
    batch: int
    queue: int


def perform(design: Design, numbers: Sequence[int], progress: Progress | None = None) -> Finished:
    finished = []
    for number in numbers:
        trial = design[number]
        settings = replace(trial.settings, seed=trial.seed)
        try:
            result = run(design.grammar, trial.language, settings, progress=progress)
        except OtkError as error:
            raise OtkError(f'on "{trial.name}" with seed {trial.seed}, {error.cause}') from None
        finished.append((number, rows.opening(number, trial) + rows.outcome(result)))
    return finished


@contextmanager
def threads(design: Design, jobs: int | None) -> Iterator[Workers]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    jobs = jobs or cores or 1
    stopped = threading.Event()

    def check(done: int, total: int) -> None:
        if stopped.is_set():
            raise CancelledError

    # Compile in this thread, where Ctrl-C is heard.
    for settings in [each for each in design.settings[0] if each.learner != Learner.FIT][:1]:
        run(design.grammar, design.languages[0], replace(settings, iterations=1, stages=1))
    pool = ThreadPoolExecutor(jobs)
    try:
        yield Workers(lambda numbers: pool.submit(perform, design, numbers, check), 1, 4 * jobs)
    finally:
        stopped.set()
        pool.shutdown(cancel_futures=True)


@contextmanager
def cluster(design: Design, address: str) -> Iterator[Workers]:
    try:
        from distributed import Client, KilledWorker
        from distributed.client import ClosedClientError
        from distributed.utils import silence_logging_cmgr
    except ImportError:
        raise OtkError("--scheduler needs Dask; install otk with its extra [cluster].") from None
    try:
        client: Any = Client(address, timeout=PATIENCE, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise OtkError(f"no Dask scheduler answers at {address}: {error}") from None
    with silence_logging_cmgr(logging.CRITICAL), client:  # Dask logs tracebacks as it fails
        if not client.nthreads():
            logging.getLogger("otk").info("The cluster has no workers yet; waiting for them.")
        # A task rather than scattered data, so that it is rebuilt if its worker dies.
        remote = client.submit(pickle.loads, pickle.dumps(design), pure=False)
        submit = client.get_executor(pure=False).submit
        longest = max(each.iterations or 1 for each in design.settings[0])
        # About a second's work hides Dask's cost per task, unless that would leave workers idle.
        batch = max(1, min(50_000_000 // longest, 50, len(design) // 256))
        try:
            yield Workers(partial(submit, _remotely, versions(), remote), batch, queue=1024)
        except (CancelledError, KilledWorker, ImportError, ClosedClientError) as error:
            raise OtkError(
                f"the cluster failed ({error!r}); check that it is up and "
                "has otk installed, then repeat the command to carry on."
            ) from None


def _remotely(wanted: dict[str, str], design: Design, numbers: Sequence[int]) -> Finished:
    if versions() != wanted:
        raise OtkError(f"a worker has {versions()}, but this machine {wanted}; install the same.")
    return perform(design, numbers)
