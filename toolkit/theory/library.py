"""The standard constraints, by name."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from otk.errors import OtkError, nearest

_ON_SYLLABLES = ("feet", "grid")
_CALL = re.compile(r"(.*?)(?:[(\[](.*)[)\]])?", re.DOTALL)
_SUFFIX = re.compile(r"-(IO|BR|OO)(?=[(\[]|\s*$)")
_NEEDED = {"F": "a feature, as in {}(voice)", "M": "a class of morphemes, as in {}(affix)"}


class Standard(NamedTuple):
    """`over` are the names in its patterns that a theory may replace, by those that are `given`.

    One with no patterns has a `rule`. `between` is the relation that its name ends in, if any.
    """

    name: str
    family: str
    patterns: tuple[str, ...]
    over: tuple[str, ...]
    says: str
    source: str
    rule: str = ""
    given: tuple[str, ...] = ()
    between: str | None = None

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
            (count,) if isinstance(count := entry.get("count", ()), str) else tuple(count),
            tuple(entry.get("over", "").split()),
            entry["says"],
            entry["source"],
            entry.get("rule", ""),
        )
        for family, entries in families.items()
        for name, entry in entries.items()
    )


def standard(name: str, weighed: bool = False) -> Standard:
    """Return a constraint such as `Onset`, `Max(V)` or `Ident-BR(voice)`, with its classes put in.

    If syllables are `weighed`, H and L are `heavy` and `light`.
    """
    suffix = _SUFFIX.search(name)
    stem, given = _call(_SUFFIX.sub("", name, count=1))
    if stem == "Ident" and len(given) == 1 and given[0].startswith(("+", "-", "−")):
        sign, given = given[0][0].replace("−", "-"), [given[0][1:]]
        entries = [entry for entry in library() if entry.name == f"Ident({sign}F)"]
    else:
        entries = [entry for entry in library() if _call(entry.name)[0] == stem]
    for entry in (entry for entry in entries if len(given) <= len(entry.over)):
        for needed in (_NEEDED[key] for key in entry.over if key in _NEEDED and not given):
            raise OtkError(f'"{name}" needs {needed.format(name)}.')
        if suffix and entry.family != "faithfulness":
            raise OtkError(f'only faithfulness takes "{suffix[0]}"; remove it from "{name}".')
        classes = {"H": "heavy", "L": "light"} if weighed else {}
        classes |= zip(entry.over, given, strict=False)
        patterns = (re.split(r"(?<![A-Za-z])([A-Z])\b", pattern) for pattern in entry.patterns)
        return entry._replace(
            patterns=tuple("".join(classes.get(piece, piece) for piece in p) for p in patterns),
            given=tuple(given),
            between=suffix[1] if suffix else None,
        )
    names = nearest(name, (entry.name for entry in library()))
    raise OtkError(f'the library has no "{name}"; the nearest are {names}. See otk examples.')


def _call(name: str) -> tuple[str, list[str]]:
    found = _CALL.fullmatch(name.strip())
    assert found
    return found[1], [part.strip() for part in found[2].split(",")] if found[2] else []
