"""Faithfulness to another string: of a copy to its base (BR), or of an output to another (OO).

A relation rewrites each candidate as a row whose input is that other string. Any constraint can
then be counted on the new rows.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import combinations, groupby

from otk.errors import OtkError, nearest
from otk.theory.alignment import Aligner
from otk.theory.entries import TheoryEntry
from otk.theory.gen import Gen
from otk.theory.inventory import Inventory
from otk.theory.matching import Matcher, WholeMatcher
from otk.theory.patterns import BOUNDARY
from otk.theory.transcriptions import RED, Reader, read_input
from otk.theory.units import (
    COPY,
    IN,
    PADDING,
    Row,
    Rows,
    Unit,
    as_input,
    indexed,
    plain,
    prosody_in,
)

_MOST_MORPHEMES = 12

# Each unit of a new row comes with the place in the candidate at which its marks are shown.
Placed = list[tuple[int, Unit]]
_Key = tuple[tuple[str, int, frozenset[str]], ...]  # what a candidate tells of its input
_Spot = tuple[int, int]  # a place in the input, and which insertion after it, or else 0


class Relation:
    """It keeps the last rows that it rewrote, since one constraint after another asks for them."""

    def __init__(self, rewritten: Callable[[Row], Placed]) -> None:
        self.rewritten = rewritten
        self.last: tuple[Rows, Rows, list[list[int]]] | None = None

    def of(self, rows: Rows) -> tuple[Rows, list[list[int]]]:
        if not self.last or self.last[0] is not rows:
            placed = [self.rewritten(rows.row(number)) for number in range(len(rows))]
            related = Rows.of([tuple(unit for _, unit in own) for own in placed])
            self.last = rows, related, [[place for place, _ in own] for own in placed]
        return self.last[1:]


class RelatedMatcher(WholeMatcher):
    def __init__(self, inner: Matcher, name: str, relation: Relation) -> None:
        super().__init__(
            f"{inner.pattern.text} ({name})", inner.pattern.names | {">", BOUNDARY, name}
        )
        self.inner, self.relation = inner, relation

    def stretches(self, rows: Rows) -> Iterator[tuple[int, int, int]]:
        related, placed = self.relation.of(rows)
        for row, start, end in self.inner.stretches(related):
            places = placed[row][min(start, max(end - 1, 0)) : end or 1]
            if places:
                yield row, min(places), max(places) + 1


def reduplicant(row: Row) -> Placed:
    """The base is the rest of the output. A word with no reduplicant has no such relation."""
    copies = [(place, unit) for place, unit in enumerate(row) if COPY in unit.labels]
    base = {place: u for place, u in enumerate(row) if u.output and COPY not in u.labels}
    return _compared(as_input(tuple(base.values())), list(base), copies) if copies else []


def bases(theory: TheoryEntry, inventory: Inventory) -> Callable[[Row], Placed]:
    """Read `[bases]`. An output and its base correspond by way of the input's segments.

    Segments that both insert at one place correspond too. An input with no base gets no marks.
    """
    copy = theory["gen"]["copy"].joined() or RED

    def read(text: str) -> Row:
        return tuple(unit for unit in read_input(text, inventory, copy) if unit.input != copy)

    listed = [e.value for e in theory["inputs"].each() if isinstance(e.value, str)]
    for table in (theory["candidates"], theory["attested"]):
        listed += table.value if isinstance(table.value, Mapping) else ()
    described = any(isinstance(entry.value, Mapping) for entry in theory["inputs"].each())
    found: dict[_Key, tuple[Row, dict[_Spot, int]]] = {}
    for name, entry in theory["bases"].items():
        with entry.blamed():
            input = read(name)
            alike = {own for own in map(read, listed) if _key(own) == _key(input)}
            if not alike and not described:
                raise OtkError(f"this is no input; the nearest are {nearest(name, listed)}.")
            if alike - {input} or _key(input) in found:
                raise OtkError("put its homophones in different classes under [morphemes].")
            if len(entry.texts()) != 1:
                raise OtkError('give the one output that is its base, as in "pat-a" = "pat".')
            found[_key(input)] = _base(entry.joined(), input, inventory)

    def related(row: Row) -> Placed:
        row = indexed(row)
        if not (own := found.get(_key(row))):
            return []
        base, numbers = own
        said, shown = [], [0] * len(base)
        for place, spots in enumerate(_spots(row)):
            sources = tuple(numbers[spot] for spot in spots if spot in numbers)
            said.append((place, row[place]._replace(sources=sources)))
            for source in sources:
                shown[source - 1] = place
        return _compared(base, shown, said)

    return related


def _base(text: str, input: Row, inventory: Inventory) -> tuple[Row, dict[_Spot, int]]:
    """Align a base with the run of the input's morphemes from which it differs least."""
    typed, spelled = Reader(inventory).read(text) if ">" in text else ((), False)
    base = as_input(typed) if spelled else read_input(text, inventory)
    word, cuts = [unit.input for unit in input], [0]
    for _, units in groupby(input, lambda unit: unit.morpheme):
        cuts.append(cuts[-1] + len(list(units)))
    if len(cuts) - 1 > _MOST_MORPHEMES:
        raise OtkError(f"an input with a base may have at most {_MOST_MORPHEMES} morphemes.")
    options: dict[int, list[tuple[int, Row]]] = {}
    aligner = Aligner(Gen())
    for start, end in combinations(cuts, 2):
        for row in [typed] if spelled else aligner.shortest(plain(tuple(word[start:end])), base):
            if [unit.input for unit in row if unit.input] == word[start:end]:
                options.setdefault(sum(u.input != u.output for u in row), []).append((start, row))
    if not options or len(options[min(options)]) > 1:
        raise OtkError(
            f'it is not clear how "{text}" comes from this input; divide the input into morphemes, '
            'or spell out what becomes of those in the base, as in "p a d>t 0>i".'
        )
    [(start, row)] = options[min(options)]
    row = tuple(u._replace(sources=tuple(s + start for s in u.sources)) for u in indexed(row))
    spots = [own[0] for own, unit in zip(_spots(row, start), row, strict=True) if unit.output]
    classes = [frozenset() if nth else _key(input)[place - 1][2] for place, nth in spots]
    base = tuple(u._replace(labels=u.labels | c) for u, c in zip(base, classes, strict=True))
    return base, {spot: number for number, spot in enumerate(spots, 1)}


def _key(row: Row) -> _Key:
    pairs = {pair.sources: pair for unit in indexed(row) if unit.input for pair in unit.pairs}
    return tuple(
        (pair.input, pair.morpheme, frozenset(c for c in pair.labels if c.startswith(IN)))
        for _, pair in sorted(pairs.items())
    )


def _spots(row: Row, last: int = 0) -> Iterator[Sequence[_Spot]]:
    inserted = Counter[int]()
    for unit in row:
        if COPY in unit.labels:
            yield []
        elif unit.input:
            last = unit.sources[-1]
            yield [(source, 0) for source in unit.sources]
        else:
            inserted[last] += 1
            yield [(last, inserted[last])]


def _compared(base: Row, shown: Sequence[int], said: Placed) -> Placed:
    """Return the units that are `said`, whose sources are in the `base`, and those left out."""
    placed = [
        (place, _paired(unit, *(base[source - 1] for source in unit.sources)))
        for place, unit in said
        if unit.output
    ]
    after = {source: k for k, (_, unit) in enumerate(placed) for source in unit.sources}
    keys: list[float] = list(range(len(placed)))
    key = -0.5  # What is left out stands after the segment before it.
    for source, unit in enumerate(base, 1):
        if source in after:
            key = after[source] + 0.5
        else:
            keys.append(key)
            placed.append((shown[source - 1], Unit(unit.input, "", unit.labels, 0, (source,))))
    return [placed[k] for k in sorted(range(len(keys)), key=keys.__getitem__)]


@lru_cache(maxsize=4096)
def _paired(unit: Unit, first: Unit = PADDING, *others: Unit) -> Unit:
    fused = tuple(u.input for u in others), tuple((0, u.labels) for u in others)
    labels = first.labels | prosody_in(unit.labels)
    return Unit(first.input, unit.output, labels, 0, unit.sources, *fused)
