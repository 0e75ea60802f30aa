"""Who does the runs: this machine's cores, or a Dask cluster."""

import logging
import os
import pickle
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, partial
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple

from otk.errors import OtkError
from otk.experiments import trials
from otk.experiments.design import Design
from otk.experiments.record import versions
from otk.experiments.trials import Finished

MANY = 2000  # so many runs are sure to repay starting more processes
PATIENCE = 10  # seconds to wait for a scheduler
_ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")

_log = logging.getLogger("otk")


class Workers(NamedTuple):
    """`submit` takes trials by number, and seconds to spend on them; `size` work at once.

    `reinforce` is called when the work turns out to be long.
    """

    submit: Callable[[Sequence[int], float], Future[Finished]]
    size: int
    reinforce: Callable[[], None] = lambda: None


@contextmanager
def cores(design: Design, jobs: int | None, runs: int) -> Iterator[Workers]:
    """Work in threads, which start at once but can run only the compiled loop side by side.

    A process takes a second to start. When one is ready, a thread hands its work to it.
    """
    import loky

    jobs = jobs or loky.cpu_count()
    packed = pickle.dumps(design, protocol=5) if jobs > 1 else b""
    stopped, idle = threading.Event(), SimpleQueue[Any]()

    def check(done: int, total: int) -> None:
        if stopped.is_set():
            raise CancelledError

    def work(numbers: Sequence[int], seconds: float) -> Finished:
        try:
            process = idle.get_nowait()
        except Empty:
            return trials.perform(design, numbers, seconds, check)
        try:
            return list(process.submit(_perform, numbers, seconds).result())
        except BrokenExecutor:
            cause = "a worker died, perhaps for lack of memory; carry on with fewer --jobs."
            raise OtkError(cause) from None
        finally:
            idle.put(process)

    def ready(process: Any, future: Future[None]) -> None:
        if not future.cancelled() and not future.exception():
            idle.put(process)

    @cache
    def reinforce() -> None:
        # Unlike multiprocessing, loky never runs the user's script again in a new process.
        deaf = {"initializer": signal.signal, "initargs": (signal.SIGINT, signal.SIG_IGN)}
        try:
            for _ in range(jobs - 1):
                process = loky.ProcessPoolExecutor(1, env=_ONE_THREAD, **deaf)
                stack.callback(process.shutdown, kill_workers=True)
                adopted = process.submit(_adopt, packed, os.getpid())
                adopted.add_done_callback(partial(ready, process))
        except (OSError, NotImplementedError, AssertionError) as error:
            _log.info(f"Cannot start worker processes ({error}), so short runs will share a core.")

    with ExitStack() as stack:
        pool = stack.enter_context(ThreadPoolExecutor(jobs))
        stack.callback(pool.shutdown, wait=False, cancel_futures=True)
        stack.callback(stopped.set)
        if runs >= MANY:
            reinforce()
        trials.warm_up(design)  # in this thread, where Ctrl-C is heard
        yield Workers(lambda *batch: pool.submit(work, *batch), jobs, reinforce)


_adopted: list[Design] = []  # in a worker process


def _adopt(packed: bytes, parent: int) -> None:
    import psutil

    def follow(parent: Any) -> None:
        """End with the parent, even if it is killed."""
        with suppress(psutil.Error):
            while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=follow, args=[psutil.Process(parent)], daemon=True).start()
    _adopted.append(pickle.loads(packed))
    trials.warm_up(_adopted[0])


def _perform(numbers: Sequence[int], seconds: float) -> Finished:
    return trials.perform(_adopted[0], numbers, seconds)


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
            _log.info("The cluster has no workers yet; waiting for them.")
        # A task rather than scattered data, so that it is rebuilt if its worker dies.
        remote = client.submit(pickle.loads, pickle.dumps(design, protocol=5), pure=False)
        submit = partial(client.get_executor(pure=False).submit, _remotely, versions(), remote)
        try:
            yield Workers(submit, max(256, sum(client.nthreads().values())))  # more may join
        except (CancelledError, KilledWorker, ImportError, ClosedClientError) as error:
            raise OtkError(
                f"the cluster failed ({error!r}); check that it is up and "
                "has otk installed, then repeat the command to carry on."
            ) from None


def _remotely(
    wanted: dict[str, str], design: Design, numbers: Sequence[int], seconds: float
) -> Finished:
    if versions() != wanted:
        raise OtkError(f"a worker has {versions()}, but this machine {wanted}; install the same.")
    return trials.perform(design, numbers, seconds)
