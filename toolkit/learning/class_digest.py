"""The hash of a user's class, by which a record tells whether the class has been edited."""

import hashlib
import re
import sys
from types import CellType, FunctionType, ModuleType
from typing import Any

import numpy as np

from otk.kernel.build import sources


def class_digest(kind: type) -> str:
    """Hash the source of the methods, and of the helpers, classes and constants that they use."""
    seen: dict[int, Any] = {}

    def described(value: Any) -> object:
        if isinstance(value, property):
            value = value.fget
        value = getattr(value, "__wrapped__", value)  # a static method, or one with a cache
        if isinstance(value, np.ndarray):
            return value.tolist()
        if isinstance(value, set | frozenset):
            return sorted(map(repr, map(described, value)))
        if isinstance(value, list | tuple | dict):
            return [*map(described, value.items() if isinstance(value, dict) else value)]
        if not (callable(value) or isinstance(value, ModuleType)):
            return re.sub(r" at 0x\w+", "", repr(value))
        if id(value) in seen or not isinstance(value, type | FunctionType) or _is_library(value):
            return getattr(value, "__name__", "")
        seen[id(value)] = value
        if isinstance(value, type):
            own = [(k, v) for k, v in vars(value).items() if callable(v) or not _is_special(k)]
            return described([value.__bases__, own])
        cells = tuple(CellType(None) for _ in value.__code__.co_freevars)
        source = sources.digest(FunctionType(value.__code__, {}, closure=cells))
        used = sorted(sources.names_used(value).items())
        return source, described([used, value.__defaults__, value.__kwdefaults__])

    return hashlib.sha256(ascii(described(kind)).encode()).hexdigest()


def _is_special(name: str) -> bool:
    """Whether Python made the attribute, as it does for a class's module and first line."""
    return name.startswith("__") and name.endswith("__")


def _is_library(value: Any) -> bool:
    package = str(value.__module__).partition(".")[0]
    file = getattr(sys.modules.get(package), "__file__", None) or ""
    installed = package != "__main__" and "-packages" in file
    return installed or package == "otk" or package in sys.stdlib_module_names
