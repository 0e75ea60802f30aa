"""Options that are declared once, each with its default, its help and what it may be.

A frozen dataclass of `option` fields checks itself, and the commands derive their flags from it.
"""

import numbers
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any, Self

from otk.choices import Choice
from otk.errors import OtkError, nearest

_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}


@dataclass(frozen=True)
class Kind:
    """What an option may be. `check` takes its name and a value, and returns the value to keep.

    `typed` is the type that a command line gives, and `metavar` stands for it in the help.
    """

    check: Callable[[str, Any], Any]
    typed: Any = str
    metavar: str | None = None

    def parse(self, name: str, text: str) -> Any:
        """Check a value that is still text, as in a list of values or a row of a file."""
        value: Any = _TRUTHS.get(text.lower(), text) if self.typed is bool else text
        for convert in (float, int) if self.typed in (float, int) else ():
            with suppress(ValueError):
                value = convert(text)
        return self.check(name, value)


@dataclass(frozen=True)
class Option:
    default: Any
    help: str
    kind: Kind
    panel: str | None = None  # its heading in a command's help

    def field(self, **changes: Any) -> Any:
        """Return it as a field of `Options`, perhaps with its own `default`, `help` or `panel`."""
        own = replace(self, **changes)
        return field(default=own.default, metadata={"option": own})


def option(default: Any, help: str, kind: Kind, panel: str | None = None) -> Any:
    """Declare a field of `Options`. It may be None only if that is its default."""
    return Option(default, help, kind, panel).field()


@dataclass(frozen=True)
class Options:
    def __post_init__(self) -> None:
        for name, declared in self.declared().items():
            if (value := getattr(self, name)) is not declared.default:
                vars(self)[name] = declared.kind.check(name.replace("_", " "), value)

    @classmethod
    @cache
    def declared(cls) -> dict[str, Option]:
        return {each.name: each.metadata["option"] for each in fields(cls)}

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        """As the constructor, but an unknown name is bad input."""
        for name in given:
            if name not in cls.declared():
                similar = nearest(name, cls.declared())
                raise OtkError(f'there is no setting "{name}"; the nearest are {similar}.')
        return cls(**given)

    @classmethod
    def among(cls, given: Mapping[str, Any]) -> Self:
        """Take these options from keyword arguments, and pass over the others."""
        return cls(**{name: value for name, value in given.items() if name in cls.declared()})


def number(low: float, high: float) -> Kind:
    def check(name: str, value: Any) -> float:
        if not (_is_number(value) and low <= value <= high):
            raise OtkError(f"{name} must be a number from {low:g} to {high:g}, not {value!r}.")
        return float(value)

    return Kind(check, float, "NUMBER")


def whole(low: int, high: int) -> Kind:
    def check(name: str, value: Any) -> int:
        if not (_is_number(value) and low <= value <= high and value == int(value)):
            cause = f"{name} must be a whole number from {low:,} to {high:,}, not {value!r}."
            raise OtkError(cause)
        return int(value)

    return Kind(check, int, "N")


def choice(members: type[Choice]) -> Kind:
    return Kind(lambda _, value: members.named(value), str, "NAME")


def text(metavar: str) -> Kind:
    return Kind(_text, str, metavar)


def texts(metavar: str) -> Kind:
    """One text or several, kept as a tuple. On a command line, the option may be repeated."""

    def check(name: str, value: Any) -> tuple[str, ...]:
        several = isinstance(value, Iterable) and not isinstance(value, str)
        return tuple(_text(name, each) for each in (value if several else [value]))

    return Kind(check, list[str], metavar)


def anything(typed: Any, metavar: str) -> Kind:
    """A value that can be checked only later, against a grammar."""
    return Kind(lambda _, value: value, typed, metavar)


def _is_number(value: object) -> bool:
    return isinstance(value, numbers.Real) and not isinstance(value, bool)


def _text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise OtkError(f"{name} must be text, not {value!r}.")
    return value


def _switch(name: str, value: Any) -> bool:
    if not any(value == truth for truth in (True, False)):
        raise OtkError(f"{name} must be true or false, not {value!r}.")
    return bool(value)


def _file(name: str, value: object) -> Path:
    if not isinstance(value, str | PathLike):
        raise OtkError(f"{name} must name a file, not {value!r}.")
    return Path(value)


SWITCH = Kind(_switch, bool)
FILE = Kind(_file, Path, "FILE")
