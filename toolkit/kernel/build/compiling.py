"""How the kernel is compiled and cached."""

import hashlib
import logging
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.extending import register_jitable

from otk.kernel.build.references import by_reference, by_value, signature

Function = TypeVar("Function", bound=Callable[..., Any])

# Without numba's runtime, passing an array costs no reference counting: a gain of ten times.
OPTIONS: dict[str, Any] = {
    "_nrt": False,
    "error_model": "numpy",
    "forceinline": False,  # said outright, or a callee inherits these two from its caller
    "fastmath": False,
}
LOCK = threading.RLock()


def compiled(function: Function) -> Function:
    """For a function that only compiled code may call."""
    return cast(Function, register_jitable(**OPTIONS)(function))


def inlined(function: Function) -> Function:
    """For one that costs less than calling it would."""
    return cast(Function, register_jitable(**OPTIONS | {"forceinline": True})(function))


def reordered(function: Function) -> Function:
    """For one that may reorder its sums, and meets no NaN."""
    liberties = {"reassoc", "contract", "nsz", "nnan"}
    return cast(Function, register_jitable(**OPTIONS | {"fastmath": liberties})(function))


def as_part(function: Any, declared: Callable[..., Any], cache: bool = False) -> Any:
    """Compile a function for the kernel to call by its `address`."""
    return numba.cfunc(signature(declared, by_reference), **OPTIONS, cache=cache)(function)


@cache
def entry(function: Function) -> Function:
    """Compile a function for Python to call, from any number of threads."""
    declared = signature(function, by_value)
    jit = partial(numba.njit, declared, **OPTIONS, nogil=True)
    return cast(Function, stored(lambda copy, cache: jit(cache=cache)(copy), function))


def stored(build: Callable[..., Any], function: Any, variant: str = "", **bound: Any) -> Any:
    """Build a function, with some of its globals `bound`, or fetch it from the disk."""
    copy = FunctionType(function.__code__, function.__globals__ | bound)
    # Numba's cache notices an edit to the function's own file only, so the name covers the rest.
    copy.__qualname__ = "_".join(
        [function.__name__, variant.replace("-", "_"), _source_hash()]
    )
    with compiling(_announce):
        for _ in range(2):
            try:
                return build(copy, cache=True)
            except Exception:  # a damaged cache fails in many ways
                with suppress(OSError, RuntimeError):
                    numba.njit(cache=True)(copy).recompile()  # which only empties it
        return build(copy, cache=False)  # there is nowhere to keep it


@cache
def _source_hash() -> str:
    root = Path(__file__).resolve().parents[2]
    beside = "learning/parsers.py", "learning/updates.py", "model/optima.py"
    files = [*sorted((root / "kernel").rglob("*.py")), *(root / name for name in beside)]
    source = b"".join(path.read_bytes() for path in files) + repr(numba.config.BOUNDSCHECK).encode()
    return hashlib.sha256(source).hexdigest()[:12]


@cache
def _announce() -> None:
    logging.getLogger("otk").warning("Compiling the learner (only this once)...")


@contextmanager
def compiling(on_work: Callable[[], None] = lambda: None) -> Iterator[None]:
    """Put off Ctrl-C until the compiler's next pass: inside LLVM's callbacks it would be lost."""
    heard: list[int] = []

    class Passes(event.Listener):
        def on_start(self, started: Any) -> None:
            if heard:
                raise KeyboardInterrupt
            on_work()

        def on_end(self, ended: Any) -> None:
            pass

    usual = signal.getsignal(signal.SIGINT)
    ours = usual is signal.default_int_handler
    ours &= threading.current_thread() is threading.main_thread()
    with LOCK, event.install_listener("numba:run_pass", Passes()):
        try:
            if ours:
                signal.signal(signal.SIGINT, lambda number, frame: heard.append(number))
            yield
        finally:
            if ours:
                signal.signal(signal.SIGINT, usual)
            if heard:
                raise KeyboardInterrupt
