"""The standard constraints, by name."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from otk.errors import OtkError, nearest

_ON_SYLLABLES = ("feet", "grid")
_CALL = re.compile(r"(.*?)(?:[(\[](.*)[)\]])?", re.DOTALL)


class Standard(NamedTuple):
    """`over` are the names in its patterns that a theory may replace."""

    name: str
    family: str
    patterns: tuple[str, ...]
    over: tuple[str, ...]
    says: str
    source: str

    @property
    def tier(self) -> str | None:
        return "syllable" if self.family in _ON_SYLLABLES else None


@cache
def library() -> tuple[Standard, ...]:
    families = tomllib.loads(files(__package__).joinpath("library.toml").read_text("utf-8"))
    return tuple(
        Standard(
            name,
            family,
            (entry["count"],) if isinstance(entry["count"], str) else tuple(entry["count"]),
            tuple(entry.get("over", "").split()),
            entry["says"],
            entry["source"],
        )
        for family, entries in families.items()
        for name, entry in entries.items()
    )


def standard(name: str) -> Standard:
    """Return a constraint such as `Onset`, `Max(V)` or `Ident(voice)`, with its classes put in."""
    stem, given = _call(name)
    for entry in library():
        if _call(entry.name)[0] == stem and len(given) <= len(entry.over):
            if not given and "F" in entry.over:
                raise OtkError(f'"{name}" needs a feature, as in {name}(voice).')
            classes = dict(zip(entry.over, given, strict=False))
            patterns = (re.split(r"\b([A-Z])\b", pattern) for pattern in entry.patterns)
            filled = ("".join(classes.get(piece, piece) for piece in p) for p in patterns)
            return entry._replace(patterns=tuple(filled))
    names = nearest(name, (entry.name for entry in library()))
    raise OtkError(f'the library has no "{name}"; the nearest are {names}. See otk examples.')


def _call(name: str) -> tuple[str, list[str]]:
    found = _CALL.fullmatch(name.strip())
    assert found
    return found[1], [part.strip() for part in found[2].split(",")] if found[2] else []
