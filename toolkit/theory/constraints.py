"""CON: each constraint is a list of patterns whose marks add up, or a Python function."""

import math
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Real

import numpy as np

from otk.errors import OtkError
from otk.model.grammar import Floats
from otk.options import SWITCH, number
from otk.theory.entries import TheoryEntry
from otk.theory.inventory import Inventory
from otk.theory.library import standard
from otk.theory.matching import Matcher
from otk.theory.patterns import parse
from otk.theory.units import Pair, Rows

Function = Callable[[str, str], float]  # from an input and a candidate to its marks
VALUE = number(-1e12, 1e12)

_KEYS = ("count", "library", "tier", "value", "faithfulness")


@dataclass(frozen=True)
class Definition:
    name: str
    matchers: tuple[Matcher, ...] = ()
    function: Function | None = None
    value: float | None = None
    faithfulness: bool | None = None

    @property
    def names(self) -> frozenset[str]:
        """What its patterns mention."""
        return frozenset(name for matcher in self.matchers for name in matcher.pattern.names)

    @property
    def is_local(self) -> bool:
        return not self.function and all(matcher.pattern.is_local for matcher in self.matchers)

    def marks(self, rows: Rows, pairs: Callable[[], Sequence[Pair]]) -> Floats:
        """Return each row's marks. The `pairs` name the rows, for a constraint that needs that."""
        return (
            np.array([self.call(*pair) for pair in pairs()]) if self.function else self.count(rows)
        )

    def count(self, rows: Rows) -> Floats:
        """Return the marks that its patterns give."""
        return np.zeros(len(rows)) + sum(matcher.count(rows) for matcher in self.matchers)

    def call(self, input: str, candidate: str) -> float:
        assert self.function
        try:
            marks = self.function(input, candidate)
        except Exception as error:
            raise OtkError(
                f'constraint "{self.name}" is called with an input and a candidate, and failed on '
                f'"{input}" and "{candidate}" with {type(error).__name__}: {error}'
            ) from error
        if not (isinstance(marks, Real | np.bool_) and math.isfinite(marks)):
            cause = f'constraint "{self.name}" gave {marks!r} for "{candidate}"; return a number.'
            raise OtkError(cause)
        return float(marks)


def definitions(theory: TheoryEntry, inventory: Inventory) -> Iterator[Definition]:
    """Yield the constraints that a theory takes from the library, and then its own."""
    for name in theory["library"].texts():
        with theory["library"].blamed():
            yield _defined(name, _standard(name, inventory))
    if isinstance(theory["constraints"].value, list):
        theory["constraints"].fail('to take constraints by name, write library = ["Onset", ...].')
    for name, entry in theory["constraints"].items():
        with entry.blamed():
            yield _definition(name, entry, inventory)


def check_new(names: Iterable[str], taken: Container[str]) -> None:
    for name in (name for name in names if name in taken):
        raise OtkError(f'there is a constraint "{name}" already; choose another name.')


def matchers(entry: TheoryEntry, inventory: Inventory, tier: str | None = None) -> list[Matcher]:
    """Read a pattern, a table with `count` or `library`, or a list of these."""
    found = []
    for part in entry.each():
        if not isinstance(part.value, Mapping):
            found += [Matcher(parse(text, inventory, tier)) for text in part.texts()]
            continue
        part.table(_KEYS if part.value is entry.value else _KEYS[:3])
        if bool(part["count"]) == bool(part["library"]):
            raise OtkError('give either count = "PATTERN" or library = "NAME".')
        own = part["tier"].joined() if part["tier"] else tier
        found += matchers(part["count"], inventory, own)
        found += [m for name in part["library"].texts() for m in _standard(name, inventory, own)]
    return found


def _standard(name: str, inventory: Inventory, tier: str | None = None) -> list[Matcher]:
    entry = standard(name)
    try:
        return [Matcher(parse(text, inventory, tier or entry.tier)) for text in entry.patterns]
    except OtkError as error:
        stem, over = name.split("(")[0], ", ".join(entry.over)
        hint = f" To use other classes, name them in place of {over} in {stem}({over})."
        raise OtkError(f'in "{name}", {error.cause}{hint if over else ""}') from None


def _definition(name: str, entry: TheoryEntry, inventory: Inventory) -> Definition:
    options = entry if isinstance(entry.value, Mapping) else TheoryEntry({})
    if callable(function := options["count"].value or entry.value):
        options.table(("count", "value", "faithfulness"))
        plain = Definition(name, function=function)
    else:
        plain = _defined(name, matchers(entry, inventory))
    faithfulness = options["faithfulness"].checked(SWITCH, plain.faithfulness)
    return replace(plain, value=options["value"].checked(VALUE), faithfulness=faithfulness)


def _defined(name: str, own: Sequence[Matcher]) -> Definition:
    """A constraint that looks at the input is faithfulness, unless the theory says otherwise."""
    if not own or not name.strip():
        raise OtkError("a constraint needs a name and at least one pattern.")
    return Definition(name, tuple(own), faithfulness=any(">" in m.pattern.names for m in own))
