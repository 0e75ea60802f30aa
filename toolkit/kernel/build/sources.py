"""A function together with the helpers and constants that it uses: loading, copying, hashing."""

import hashlib
import inspect
import math
import runpy
import traceback
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from otk.errors import OtkError, nearest

_LIBRARIES = ("numpy", "numba", "random", "scipy", "otk.kernel")  # not ours to compile


def load(path: str, name: str) -> Any:
    """Run a user's Python file, and return what it calls `name`."""
    try:
        content = Path(path).expanduser().read_bytes()
    except OSError as error:
        raise OtkError(f"cannot read the file: {error.strerror}.", path) from None
    defined = _run(str(Path(path).expanduser().resolve()), content)
    if name not in defined:
        similar = nearest(name, (each for each in defined if callable(defined[each]))) or "none"
        raise OtkError(f'there is no function "{name}"; the nearest are {similar}.', path)
    return defined[name]


@lru_cache(maxsize=16)
def _run(path: str, content: bytes) -> dict[str, Any]:
    try:
        return runpy.run_path(path)
    except OtkError:
        raise
    except SyntaxError as error:
        raise OtkError(f"this is not valid Python: {error.msg}.", path, error.lineno) from None
    except (Exception, SystemExit) as error:
        cause = f"the file stopped with {type(error).__name__}: {error}"
        raise OtkError(cause, path, line_of(error, path)) from None


def line_of(error: BaseException, path: str) -> int | None:
    """Return the line of this file at which an exception arose."""
    frames = traceback.extract_tb(error.__traceback__)
    return next((frame.lineno for frame in reversed(frames) if frame.filename == path), None)


def place(function: FunctionType) -> tuple[str, int]:
    return function.__code__.co_filename, function.__code__.co_firstlineno


def frozen(
    function: FunctionType,
    convert: Callable[[FunctionType], Any] = lambda helper: helper,
    callers: tuple[FunctionType, ...] = (),
) -> Any:
    """Return a copy that no later edit can reach, with it and its helpers passed to `convert`."""
    if function in callers:
        cause = f"{function.__name__} calls itself, which otk cannot compile; use a loop."
        raise OtkError(cause, *place(function))

    def copy(value: Any) -> Any:
        if _is_helper(value):
            return frozen(getattr(value, "py_func", value), convert, (*callers, function))
        return value.copy() if isinstance(value, np.ndarray) else value

    code, used = function.__code__, {name: copy(value) for name, value in names_used(function).items()}
    cells = tuple(CellType(used[name]) for name in code.co_freevars)
    # Numba imports the module that is named, and a user's file is none.
    used["__name__"] = (
        module if (module := str(function.__module__)).startswith("otk.") else "__main__"
    )
    return convert(FunctionType(code, used, function.__name__, function.__defaults__, cells))


def digest(function: Any) -> str:
    """Hash the source of a function and its helpers, and the constants that they use."""
    try:
        parts = [inspect.getsource(function)]
    except OSError:  # typed at a prompt
        parts = [
            repr(
                (code.co_code, code.co_names, [c for c in code.co_consts if not inspect.iscode(c)])
            )
            for code in _codes(function.__code__)
        ]
    for name, value in [*sorted(names_used(function).items()), ("", function.__defaults__)]:
        if _is_helper(value):
            value = digest(value)
        elif isinstance(value, ModuleType) or callable(value):
            value = getattr(value, "__name__", "")
        parts.append(f"{name}={value.tolist() if isinstance(value, np.ndarray) else value!r}")
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()


def may_draw(function: Any) -> bool:
    """Whether it could draw random numbers: it could, unless all that it uses is known not to."""
    if any("random" in code.co_names for code in _codes(function.__code__)):
        return True
    values = [*names_used(getattr(function, "py_func", function)).values(), function.__defaults__]
    return not all(map(_is_certain, values))


def _is_certain(value: Any) -> bool:
    if _is_helper(value):
        return not may_draw(value)
    if isinstance(value, tuple):
        return all(map(_is_certain, value))
    if isinstance(value, ModuleType) or callable(value):
        name = getattr(value, "__name__", "")
        return any(value is home or value is vars(home).get(name) for home in (math, np))
    return True


def _is_helper(value: Any) -> bool:
    value = getattr(value, "py_func", value) if callable(value) else value
    if not isinstance(value, FunctionType):
        return False
    return not f"{value.__module__}.".startswith(tuple(f"{name}." for name in _LIBRARIES))


def names_used(function: FunctionType) -> dict[str, Any]:
    names = {name for code in _codes(function.__code__) for name in code.co_names}
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    outer = {name: function.__globals__[name] for name in names & function.__globals__.keys()}
    return outer | {name: cell.cell_contents for name, cell in cells}


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for inner in filter(inspect.iscode, code.co_consts):
        yield from _codes(inner)
