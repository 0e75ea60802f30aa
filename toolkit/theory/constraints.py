"""CON: each constraint is a list of patterns whose marks add up, a function, or a hand count."""

import math
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Real

import numpy as np

from otk.errors import OtkError, nearest
from otk.model.grammar import Floats
from otk.model.lexicon import NOTHING
from otk.options import SWITCH, choice, number
from otk.theory.conjunction import Domain, Stretch, conjoined
from otk.theory.correspondence import RuleMatcher
from otk.theory.entries import TheoryEntry
from otk.theory.inventory import Inventory
from otk.theory.library import standard
from otk.theory.matching import Matcher, WholeMatcher
from otk.theory.patterns import BOUNDARY, parse
from otk.theory.relations import RelatedMatcher, Relation, bases, reduplicant
from otk.theory.transcriptions import bare
from otk.theory.units import Pair, Rows
from otk.theory.variables import expanded

Function = Callable[[str, str], float]  # from an input and a candidate to its marks
VALUE = number(-1e12, 1e12)

_KEYS = ("count", "library", "tier", "between")
_OPTIONS = ("value", "faithfulness", "direction")
_DIRECTIONS = {"LR": ("LR",), "RL": ("RL",), "both": ("LR", "RL")}


@dataclass(frozen=True)
class Definition:
    name: str
    matchers: tuple[Matcher, ...] = ()
    function: Function | None = None
    value: float | None = None
    faithfulness: bool | None = None
    by_hand: Mapping[Pair, float] | None = None  # for each candidate as it was typed
    direction: str = ""  # LR or RL, if its marks are compared by their positions
    operations: tuple[str, ...] = ()  # it marks the candidates that these make
    order: tuple[str, ...] = ()  # two constraints, of which the first should be reduced first

    @property
    def names(self) -> frozenset[str]:
        """What its patterns mention."""
        return frozenset(name for matcher in self.matchers for name in matcher.pattern.names)

    @property
    def is_local(self) -> bool:
        return bool(self.matchers) and all(matcher.pattern.is_local for matcher in self.matchers)

    def marks(self, rows: Rows, pairs: Callable[[], Sequence[Pair]]) -> Floats:
        """Return each row's marks. The `pairs` name the rows, for a constraint that needs that."""
        return self.count(rows) if self.matchers else np.array([self.call(*p) for p in pairs()])

    def stretches(self, rows: Rows) -> Iterator[Stretch]:
        return (stretch for matcher in self.matchers for stretch in matcher.stretches(rows))

    def count(self, rows: Rows) -> Floats:
        """Return the marks that its patterns give."""
        return np.zeros(len(rows)) + sum(matcher.count(rows) for matcher in self.matchers)

    def call(self, input: str, candidate: str) -> float:
        if self.by_hand is not None:
            if (bare(input), candidate) not in self.by_hand:
                raise OtkError(
                    f'constraint "{self.name}" is counted by hand, so list "{candidate}" and the '
                    f'other candidates of "{input}" under [candidates].'
                )
            return self.by_hand[bare(input), candidate]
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
    reader = _Reader(theory, inventory)
    for name in theory["library"].texts():
        with theory["library"].blamed():
            yield reader.keep(_defined(name, reader.standard(name)))
    if isinstance(theory["constraints"].value, list):
        theory["constraints"].fail('to take constraints by name, write library = ["Onset", ...].')
    for name, entry in theory["constraints"].items():
        with entry.blamed():
            yield from _directed(reader.keep(reader.definition(name, entry)), entry)
    if theory["bases"] and "OO" not in reader.related:
        theory["bases"].fail('no constraint looks at them; add one such as "Max-OO".')


def _directed(constraint: Definition, entry: TheoryEntry) -> list[Definition]:
    if not isinstance(entry.value, Mapping) or not entry["direction"]:
        return [constraint]
    if not (ways := _DIRECTIONS.get(entry["direction"].joined())):
        raise OtkError('direction is "LR", "RL" or "both".')
    if not constraint.matchers:
        raise OtkError("only the marks of a pattern have positions; remove direction.")
    names = [f"{constraint.name}-{way}" for way in ways] if ways[1:] else [constraint.name]
    return [replace(constraint, name=n, direction=w) for n, w in zip(names, ways, strict=True)]


def check_new(names: Iterable[str], taken: Container[str]) -> None:
    for name in (name for name in names if name in taken):
        raise OtkError(f'there is a constraint "{name}" already; choose another name.')


def matchers(entry: TheoryEntry, inventory: Inventory) -> list[Matcher]:
    """Read patterns for GEN, which meets a candidate one unit at a time."""
    found = _Reader(TheoryEntry({}), inventory).matchers(entry)
    for pattern in (matcher.pattern for matcher in found if matcher.pattern.whole):
        raise OtkError(f'"{pattern.text}" looks at the whole word; make it a constraint instead.')
    return found


class _Conjunction(WholeMatcher):
    def __init__(self, parts: Sequence[Definition], domain: Domain) -> None:
        text = f"{' & '.join(part.name for part in parts)} in one {domain}"
        names = {Domain.SYLLABLE: ".", Domain.FOOT: "(", Domain.MORPHEME: BOUNDARY}.get(domain, "")
        super().__init__(text, set(names).union(*(part.names for part in parts)))
        self.parts, self.domain = parts, domain

    def stretches(self, rows: Rows) -> Iterator[Stretch]:
        return conjoined([part.stretches for part in self.parts], self.domain, rows)


class _Reader:
    def __init__(self, theory: TheoryEntry, inventory: Inventory) -> None:
        self.theory, self.inventory = theory, inventory
        self.known: dict[str, Definition] = {}
        self.related: dict[str, Relation] = {}

    def keep(self, definition: Definition) -> Definition:
        self.known[definition.name] = definition
        return definition

    def definition(self, name: str, entry: TheoryEntry) -> Definition:
        options = entry if isinstance(entry.value, Mapping) else TheoryEntry({})
        for key in (key for key in ("direction", "operation", "order") if options[key]):
            if not self.theory["gen"]["serial"].value:
                raise OtkError(f"{key} is for Harmonic Serialism; add serial = true to [gen].")
        if callable(function := options["count"].value or entry.value):
            options.table(("count", *_OPTIONS))
            plain = Definition(name, function=function)
        elif options["marks"]:
            options.table(("marks", *_OPTIONS))
            plain = Definition(name, by_hand=self._by_hand(options["marks"]))
        elif options["operation"]:
            options.table(("operation", *_OPTIONS))
            plain = Definition(name, faithfulness=True, operations=self._operations(options))
        elif options["order"]:
            options.table(("order", *_OPTIONS))
            plain = Definition(name, faithfulness=False, order=tuple(options["order"].texts()))
            if len(plain.order) != 2:
                raise OtkError('name two constraints, as in order = ["A", "B"].')
        elif options["conjoin"]:
            options.table(("conjoin", "domain", *_OPTIONS))
            plain = _defined(name, [self._conjunction(options)])
        else:
            plain = _defined(name, self.matchers(entry))
        faithfulness = options["faithfulness"].checked(SWITCH, plain.faithfulness)
        return replace(plain, value=options["value"].checked(VALUE), faithfulness=faithfulness)

    def matchers(self, entry: TheoryEntry, tier: str | None = None) -> list[Matcher]:
        """Read a pattern, a table with `count` or `library`, or a list of these."""
        found = []
        for part in entry.each():
            if not isinstance(part.value, Mapping):
                found += self._patterns(part.texts(), tier)
                continue
            part.table(_KEYS + _OPTIONS if part.value is entry.value else _KEYS)
            if bool(part["count"]) == bool(part["library"]):
                raise OtkError('give either count = "PATTERN" or library = "NAME".')
            own = part["tier"].joined() if part["tier"] else tier
            inner = self.matchers(part["count"], own)
            inner += [m for name in part["library"].texts() for m in self.standard(name, own)]
            found += self._between(inner, part["between"].joined() if part["between"] else "IO")
        return found

    def standard(self, name: str, tier: str | None = None) -> list[Matcher]:
        entry = standard(name, self.inventory.weighed)
        if entry.rule and tier:
            raise OtkError(f'"{name}" takes no tier; give it a class, as in Linearity(C).')
        try:
            found = self._patterns(entry.patterns, tier or entry.tier)
            found += [RuleMatcher(entry, self.inventory)] if entry.rule else []
        except OtkError as error:
            stem, over = name.split("(")[0], ", ".join(entry.over)
            hint = f" To use other classes, name them in place of {over} in {stem}({over})."
            hint += ' Or say what is heavy, as in heavy = ["coda"].' * bool({*entry.over} & {*"HL"})
            raise OtkError(f'in "{name}", {error.cause}{hint if over else ""}') from None
        return self._between(found, entry.between or "IO")

    def _patterns(self, texts: Iterable[str], tier: str | None) -> list[Matcher]:
        plain = (own for text in texts for own in expanded(text, self.inventory))
        return [Matcher(parse(text, self.inventory, tier)) for text in plain]

    def _between(self, inner: list[Matcher], name: str) -> list[Matcher]:
        if name == "IO":
            return inner
        if name not in ("BR", "OO") or any(isinstance(m, RelatedMatcher) for m in inner):
            raise OtkError('give one relation: between = "IO", "BR" or "OO".')
        if name == "OO" and not self.theory["bases"]:
            raise OtkError(
                'OO needs a table [bases] in the theory, with lines like "pat-a" = "pat".'
            )
        if name not in self.related:
            own = bases(self.theory, self.inventory) if name == "OO" else reduplicant
            self.related[name] = Relation(own)
        return [RelatedMatcher(matcher, name, self.related[name]) for matcher in inner]

    def _conjunction(self, entry: TheoryEntry) -> Matcher:
        """Its parts are constraints above it, or else the library's."""
        names = entry["conjoin"].texts()
        if len(names) < 2 or not entry["domain"]:
            raise OtkError('write { conjoin = ["A", "B"], domain = "syllable" }.')
        parts = {}
        for name in names:
            if name not in self.known and self.theory["constraints"][name]:
                raise OtkError(f'define "{name}" above the conjunction.')
            parts[name] = part = self.known.get(name) or _defined(name, self.standard(name))
            if not part.matchers or isinstance(part.matchers[0], _Conjunction):
                raise OtkError(f'"{name}" has no pattern of its own; conjoin ones that have.')
        return _Conjunction([parts[n] for n in names], entry["domain"].checked(choice(Domain)))

    def _operations(self, entry: TheoryEntry) -> tuple[str, ...]:
        known = [name for name, _ in self.theory["gen"]["operations"].items()]
        names = entry["operation"].texts()
        for name in (name for name in names or [""] if name not in known):
            similar = f"; the nearest are {nearest(name, known)}" if known else ""
            raise OtkError(f'the operations in [gen] have no "{name}"{similar}.')
        return tuple(names)

    def _by_hand(self, entry: TheoryEntry) -> dict[Pair, float]:
        """A typed candidate that is not mentioned has no marks."""
        typed = {bare(input): own.texts() for input, own in self.theory["candidates"].items()}
        if not typed:
            raise OtkError("marks are counted by hand only for a theory's table [candidates].")
        counts = {(i, form.strip() or NOTHING): 0.0 for i, own in typed.items() for form in own}
        for input, own in entry.items():
            for form, marks in own.items():
                if (pair := (bare(input), form.strip() or NOTHING)) not in counts:
                    similar = nearest(form, typed[pair[0]]) if pair[0] in typed else ""
                    raise OtkError(
                        f'[candidates] has no "{form}" for "{input}"; the nearest are '
                        f"{similar or nearest(input, typed)}."
                    )
                counts[pair] = marks.checked(VALUE)
        return counts


def _defined(name: str, own: Sequence[Matcher]) -> Definition:
    """A constraint that looks at the input is faithfulness, unless the theory says otherwise."""
    if not own or not name.strip():
        raise OtkError("a constraint needs a name and at least one pattern.")
    return Definition(name, tuple(own), faithfulness=any(">" in m.pattern.names for m in own))
