"""What a typed candidate may mean, given its input, its indices, its boundaries and its tildes."""

from itertools import islice, pairwise, product

from otk.errors import OtkError
from otk.model.letters import BOUNDARY, TILDE
from otk.theory.alignment import MOST_ALIGNMENTS, Aligner, merged, paired
from otk.theory.gen import Gen
from otk.theory.inventory import Inventory
from otk.theory.transcriptions import RED
from otk.theory.units import COPY, IN, PADDING, Row, Unit, indexed, plain


class Readings:
    """The cause of each error here goes on from the name of the candidate."""

    def __init__(self, inventory: Inventory, gen: Gen) -> None:
        self.inventory, self.red = inventory, gen.copy or RED
        self.aligner, self.copier = Aligner(gen), Aligner(Gen())

    def of(self, input: Row, typed: Row, text: str, spelled: bool) -> list[Row]:
        """Return the candidate as it is `spelled` out, or else in all its shortest alignments."""
        reds = [unit for unit in input if unit.input == self.red and unit.morpheme]
        typed = self._with_copy(typed, text, input, reds)
        input = tuple(unit for unit in input if unit not in reds)
        base = tuple(unit for unit in typed if COPY not in unit.labels)
        _check_indices(base, len(input), "the input")
        rows = [_spelled(indexed(input), base)] if spelled else self.aligner.shortest(input, base)
        if base != typed:
            ways = islice(product(rows, self._copies(typed, reds[0])), MOST_ALIGNMENTS + 1)
            rows = [_interleaved(typed, *way) for way in ways]
        elif reds:  # An empty reduplicant still owes its base a copy.
            rows = [(*row, Unit("", "", frozenset({COPY}), reds[0].morpheme)) for row in rows]
        fitting = [row for row in rows if _fits(row, typed)]
        if not fitting and self.inventory.morphemes:
            raise OtkError("has a boundary inside one of the input's morphemes; move or remove it.")
        return fitting or rows

    def doubt(self, row: Row, typed: Row) -> str:
        """Say what else the edits may be, unless GEN makes them or indices vouch for them."""
        pins = {unit.sources for unit in typed if unit.sources and COPY not in unit.labels}
        pairs = [
            ("", "") if u.sources in pins or u.fused or COPY in u.labels else (u.input, u.output)
            for u in row
        ]
        edits = {pair for pair in pairs if pair[0] != pair[1]}
        unmade = {pair for pair in edits if not self.aligner.makes(*pair)}
        if any(pair[::-1] in edits for pair in unmade):
            return "a reordering"
        for (a, x), (b, y) in pairwise(pairs):
            if a and b and bool(x) != bool(y) and {(a, x), (b, y)} & unmade:
                first, second, one = map(self._features, (a, b, x or y))
                if first & second <= one <= first | second and one not in (first, second):
                    return "a coalescence"
        return ""

    def _features(self, symbol: str) -> set[str]:
        return {name for name in self.inventory.features if symbol in self.inventory.classes[name]}

    def _with_copy(self, typed: Row, text: str, input: Row, reds: list[Unit]) -> Row:
        """A lone tilde has the copy on the side where the input has it."""
        tildes = text.count(TILDE) * (TILDE not in self.inventory.symbols)
        if not (reds or tildes):
            return typed
        if len(reds) != 1:
            raise OtkError(f"can be read only if its input has one morpheme {self.red}.")
        if tildes:
            flips = [tildes % 2 == reds[0].morpheme == 1] * len(typed)
        elif len(BOUNDARY.split(text)) == input[-1].morpheme:
            flips = [unit.morpheme == reds[0].morpheme for unit in typed]
        else:
            raise OtkError("does not show its reduplicant; part it from the base, as in ta~takun.")
        return tuple(
            unit._replace(labels=unit.labels ^ {COPY}) if flip and unit.output else unit
            for unit, flip in zip(typed, flips, strict=True)
        )

    def _copies(self, typed: Row, red: Unit) -> list[Row]:
        base = indexed(plain(tuple(u.output for u in typed if u.output and COPY not in u.labels)))
        copy = tuple(unit for unit in typed if COPY in unit.labels)
        _check_indices(copy, len(base), "the base")
        if any(unit.input != unit.output or unit.sources[1:] for unit in copy):
            raise OtkError("has an edit in its reduplicant; give each segment one index at most.")
        classes = {label for label in red.labels if label.startswith(IN)}
        ways = (
            tuple(
                Unit("", u.output, u.labels | classes, red.morpheme, u.sources)
                for u in row
                if u.output
            )
            for row in self.copier.shortest(base, copy)
        )
        return list(dict.fromkeys(ways))


def _check_indices(row: Row, length: int, string: str) -> None:
    for own in (unit.sources for unit in row if unit.sources):
        if not 1 <= min(own) <= max(own) <= length or own != tuple(sorted({*own})):
            raise OtkError(
                f"has the index {','.join(map(str, own))}; count the segments of {string} from 1 "
                f"to {length}, and list them in that order."
            )


def _spelled(input: Row, typed: Row) -> Row:
    if any(u.sources and u.input != u.output for u in typed):
        raise OtkError("has an index on an edit; write just the output and its index, as in e{2}.")
    taken = {place for unit in typed for place in unit.sources}
    free = {place: unit for place, unit in enumerate(input, 1) if place not in taken}
    row, last = [], 0
    for unit in typed:
        if unit.sources:
            last = unit.sources[-1]
        elif unit.input:
            # A deletion follows the segment before it in the input, wherever that has moved.
            last = last + 1 if not unit.output and last + 1 in free else min(free, default=0)
            if (own := free.pop(last, PADDING)).input != unit.input:
                break
            row.append(paired(own, unit))
        else:
            row.append(paired(PADDING, unit))
    else:
        if not free:
            return merged(input, typed, tuple(row)) if taken else tuple(row)
    said = "".join(unit.input for unit in typed)
    raise OtkError(
        f'spells out the input "{said}", not "{"".join(unit.input for unit in input)}"; '
        "write every edit, as in p a t>0 z>s 0>i."
    )


def _interleaved(typed: Row, base: Row, copy: Row) -> Row:
    """Put the copy's units where they were typed, after any deletion."""
    row = list(base)
    places = (k for k, u in enumerate(u for u in typed if u.output) if COPY in u.labels)
    for place, unit in zip(places, copy, strict=True):
        heard = [k for k, u in enumerate(row) if u.output] + [len(row)]
        row.insert(heard[place], unit)
    return tuple(row)


def _fits(row: Row, typed: Row) -> bool:
    """Each boundary that was typed must fall between two morphemes."""
    heard = zip((u for u in row if u.output), (u for u in typed if u.output), strict=True)
    pieces = [(u.morpheme, own.morpheme) for u, own in heard if u.morpheme and not u.fused]
    return all(a != b or first == second for (a, first), (b, second) in pairwise(pieces))
