"""The entries of a theory file, each of which knows what it may be and where it was written."""

import re
import tomllib
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NoReturn, Self

from otk.errors import OtkError, nearest
from otk.model.letters import composed
from otk.options import Kind

KEYS = (
    *("version", "symbols", "inputs", "library", "framework", "ranking", "fixed", "faithfulness"),
    *("classes", "features", "gen", "candidates", "constraints", "values", "attested"),
    *("morphemes", "bases", "heavy", "strings", "levels"),
)
_NOUNS = {"constraints": "constraint", "classes": "class", "features": "feature"}
_MISPLACED = 'move "{}" above the first [heading], or it counts as part of the table before it.'


@dataclass(frozen=True)
class TheoryEntry:
    """A `value`, which is None if it was left out, and the `keys` that lead to it in a `file`."""

    value: Any
    keys: tuple[str, ...] = ()
    file: str = ""
    text: str = ""

    @classmethod
    def parsed(cls, text: str, file: str = "") -> Self:
        try:
            return cls(tomllib.loads(text), (), file, text)
        except RecursionError:
            raise OtkError("has too many brackets within brackets.", file) from None
        except tomllib.TOMLDecodeError as error:
            lines, found = text.rstrip().split("\n"), re.search(r"line (\d+)", str(error))
            line = min(int(found[1]), len(lines)) if found else len(lines)
            raise OtkError(_advice(lines[line - 1], str(error)), file, line) from None

    def __bool__(self) -> bool:
        return self.value is not None

    def __getitem__(self, key: str) -> Self:
        return replace(self, value=self.table().get(key), keys=(*self.keys, key))

    def table(self, allowed: Collection[str] | None = None) -> Mapping[str, Any]:
        if self and not (isinstance(self.value, Mapping) and all(map(_is_text, self.value))):
            self.fail("this must be a table, with a NAME = VALUE on each line.")
        for key in self.value or ():
            if allowed is not None and key not in allowed:
                similar = f"the nearest are {nearest(key.lower(), allowed)}."
                misplaced = key in KEYS and _MISPLACED.format(key)
                replace(self, keys=(*self.keys, key)).fail(misplaced or f"no such key; {similar}")
        return self.value or {}

    def items(self) -> Iterator[tuple[str, Self]]:
        for key, value in self.table().items():
            yield composed(key), replace(self, value=value, keys=(*self.keys, key))

    def each(self) -> list[Self]:
        """Return the members of a list. Anything else is a list of one."""
        several = isinstance(self.value, list | tuple)
        return [
            replace(self, value=v) for v in (self.value if several else [self.value] * bool(self))
        ]

    def texts(self) -> list[str]:
        if not all(_is_text(entry.value) for entry in self.each()):
            dotted = isinstance(self.value, Mapping) and " Put a name with a dot in quotes."
            self.fail(f"this must be text in quotes, or a list of such.{dotted or ''}")
        return [composed(entry.value) for entry in self.each()]

    def joined(self) -> str:
        return " ".join(self.texts())

    def checked(self, kind: Kind, default: Any = None) -> Any:
        with self.blamed():
            return kind.check("it", self.value) if self else default

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Put this entry's name and line on any error that has none."""
        try:
            yield
        except OtkError as error:
            if hasattr(error, "entry"):
                raise
            misplaced = len(self.keys) == 2 and self.keys[1] in KEYS
            self.fail(_MISPLACED.format(self.keys[1]) if misplaced else error.cause)

    def fail(self, cause: str) -> NoReturn:
        error = OtkError(self.about(cause), self.file, self.line)
        vars(error).update(entry=self.keys)
        raise error from None

    def about(self, cause: str) -> str:
        match self.keys:
            case (table, name, *_) if table in _NOUNS:
                return f'{_NOUNS[table]} "{name}": {cause}'
            case (table, name, *_):
                return f'"{name}" in [{table}]: {cause}'
        return ": ".join((*self.keys, cause))

    @property
    def line(self) -> int | None:
        """TOML's reader keeps no lines, so look for the keys in turn."""
        line = 0
        for key in self.keys:
            line = next((n for n in _key_lines(self.text).get(key, ()) if n >= line), line)
        return line or None


@lru_cache(maxsize=1)
def _key_lines(text: str) -> dict[str, list[int]]:
    found: dict[str, list[int]] = {}
    for number, line in enumerate(text.split("\n"), 1):
        for key in re.findall(r"""(?:^|[\[{,])\s*("[^"]*"|'[^']*'|[\w-]+)\s*[]=.]""", line):
            found.setdefault(key.strip("\"'"), []).append(number)
    return found


def _is_text(value: object) -> bool:
    return isinstance(value, str)


def _advice(line: str, error: str) -> str:
    key, equals, value = (part.strip() for part in line.partition("="))
    if set(line) & set("“”„‘’"):
        return 'has curly quotes; retype them as straight ones ("), in a plain text editor.'
    if "overwrite" in error or "twice" in error:
        return f"{key} is given twice; keep one."
    if equals and not re.fullmatch(r"""[\w.-]*|["'].*""", key, re.ASCII):
        return f'a name with signs, spaces or special letters needs quotes: "{key}" = {value}'
    if "\\" in value:
        return "a backslash needs single quotes around its text, as in '\\sw'."
    if equals and value and "Invalid value" in error and not set(value) & set("\"'{"):
        listed = re.sub(r"[^][,\s][^][,]*", r'"\g<0>"', value)
        is_list = value[0] + value[-1] == "[]" and (key in KEYS or "," in value)
        return f"text needs quotes: {key} = " + (listed if is_list else f'"{value}"')
    return f"is not valid TOML: {error}. Check its quotes, commas and brackets."
